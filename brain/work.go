package brain

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"hearth/brain/internal/crew"
	"hearth/guard"
	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/extend"
	"hearth/planner"
)

// work is one turn under way.
type work struct {
	*Agent
	planner.Run
	turn   Turn
	crew   *crew.Crew
	meter  *meter
	loaded extend.Loaded

	mu sync.Mutex
	// unrun are the hooks that could not be started.
	unrun []error
}

// prepare returns work whose gate has no log.
func (a *Agent) prepare(ctx context.Context, turn Turn) (*work, error) {
	saved, err := a.config.Store.Permissions(ctx)
	if err != nil {
		return nil, err
	}
	w := &work{Agent: a, turn: turn, Run: planner.Run{Settings: turn.Settings, Seed: turn.Seed, Fix: a.config.Memory.Fix}}
	w.Gate = &planner.Gate{
		Tools: a.config.Tools, Workspace: a.config.Workspace, Journal: a.config.Journal,
		Permissions: map[string]guard.Permission{}, Approve: turn.Approve, Hook: w.hook, Refresh: w.extend,
	}
	for tool, rule := range saved {
		w.Gate.Permissions[tool] = guard.Permission(rule)
	}
	w.crew = &crew.Crew{Store: a.config.Store, Run: &w.Run}
	w.describe(turn.Info)
	return w, nil
}

func (w *work) describe(info inference.Info) {
	info.Window = cmp.Or(info.Window, defaultWindow)
	// A byte for each token of the window: a quarter of it in English, and within the whole of it for text that tokenises badly.
	w.Info, w.Gate.Budget = info, max(cmp.Or(w.turn.Output, info.Window), 512)
}

// begin returns work on the session's log, which the caller must close.
func (a *Agent) begin(ctx context.Context, turn Turn, emit func(event.Event)) (*work, error) {
	w, err := a.prepare(ctx, turn)
	if err == nil {
		w.Gate.Log, err = a.config.Store.OpenLog(ctx, turn.Session, emit)
	}
	return w, err
}

// equip readies the model, the rules and the extensions.
func (w *work) equip(ctx context.Context) (err error) {
	model, info := w.turn.Model, w.turn.Info
	if w.turn.Summon != nil {
		if model, info, err = w.turn.Summon(ctx); err != nil {
			return err
		}
	}
	w.describe(info)
	w.meter = &meter{Model: model}
	w.Model = w.meter
	w.crew.Batcher, _ = model.(inference.Batcher)
	var notice string
	if w.Run.Rules, notice = w.rules(ctx, w.Info.Window/2); notice != "" {
		w.Gate.Log.Add(event.Event{Type: event.Notice, Text: notice})
	}
	w.extend(ctx)
	w.tell(w.loaded.Problems)
	return nil
}

// answer goes from the cache, through recall and the planner, to remembering.
func (w *work) answer(ctx context.Context) (event.Outcome, error) {
	log, memories := w.Gate.Log, w.config.Memory
	earlier := log.Events()[:len(log.Events())-1]
	if err := w.equip(ctx); err != nil {
		return event.Outcome{}, err
	}
	chosen, found := w.config.Extensions.Match(ctx, w.loaded, w.config.Tools, w.turn.Prompt)
	w.turn.Info = w.Info
	question, cacheable := w.cacheable(w.turn, w.Run.Rules, earlier)
	if cacheable = cacheable && chosen == nil && found == nil; cacheable && !w.turn.Fresh {
		if answer, ok := memories.Answer(ctx, question); ok {
			return event.Outcome{Status: event.Done, Answer: answer, Cached: true}, nil
		}
	}
	w.recall(ctx, log, w.turn.Prompt, w.Info.Window/2)
	outcome, err := w.follow(ctx, chosen, found)
	if ctx.Err() != nil {
		return outcome, err
	}
	w.learn(ctx, log, w.turn.Prompt)
	// An answer that drew on memories would come back without their label.
	if cacheable && lasting(outcome, time.Now()) && len(event.Recalled(log.Events())) == 0 {
		_ = memories.Keep(ctx, question, outcome.Answer) // then it is only answered again
	}
	return outcome, err
}

// conclude completes an outcome, and logs its answer unless the planner has.
func (w *work) conclude(outcome event.Outcome, err error) event.Outcome {
	if errors.Is(err, context.Canceled) {
		outcome = event.Outcome{Status: event.Cancelled, Problem: "Stopped."}
	} else if err != nil {
		outcome = event.Outcome{Status: event.Failed, Problem: err.Error()}
	}
	log := w.Gate.Log
	if outcome.Answer != "" && !slices.ContainsFunc(event.OpenTurn(log.Events()), func(e event.Event) bool { return e.Type == event.Reply && e.Text == outcome.Answer }) {
		log.Add(event.Event{Type: event.Reply, Text: outcome.Answer})
	}
	if outcome.Receipt = w.Receipt(); w.meter != nil {
		w.meter.report(&outcome, w.Info.Window)
	}
	outcome.Usage.Add(w.crew.Usage)
	return outcome
}

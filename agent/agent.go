// Package agent embeds Hearth in a Go program: the same loop, guard, undo and memory, with tools of the program's own.
package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"

	"hearth/brain"
	"hearth/inference"
	"hearth/inference/remote"
	"hearth/internal/event"
	"hearth/internal/provider"
	"hearth/internal/sandbox"
	"hearth/internal/store"
	"hearth/internal/toolbox"
	"hearth/memory"
	"hearth/tools"
)

// Confined code runs in this same program, started again, which must not reach its main function.
func init() { sandbox.Serve() }

// Event is one entry of a turn, with the fields that docs/commands.md lists. The last has the Type "result", and an Outcome.
type Event = event.Event

// Config says what an Agent works with.
type Config struct {
	// Server is an OpenAI-compatible address, such as that of `hearth serve`, or a provider's name. Model is its name for the model.
	Server, Model string
	// Custom, if set, is used in place of a server.
	Custom inference.Model
	// Workspace is the folder to work in; by default, the current one.
	Workspace string
	// Home holds conversations, memory and extensions. By default it is a temporary folder that Close removes.
	Home string
	// Tools join Hearth's own.
	Tools []tools.Tool
	// Offline leaves out the tools that reach the internet.
	Offline bool
	// Approve answers the guard's asks. Without it, each is refused.
	Approve func(ctx context.Context, ask Event) bool
}

// Func makes a tool of a function. Args is a struct, whose json and jsonschema tags name and describe
// the arguments. The result is shown to the model as JSON, or as it is if it is a string.
// The guard lets it run unasked; use [tools.New] for a tool that declares effects.
func Func[Args, Result any](name, doc string, f func(context.Context, Args) (Result, error)) tools.Tool {
	return tools.New(name, doc, func(_ context.Context, args Args) (tools.Action, error) {
		return tools.Action{Summary: "Call " + name, Run: func(ctx context.Context, _ int) (tools.Result, error) {
			result, err := f(ctx, args)
			if text, ok := any(result).(string); ok || err != nil {
				return tools.Result{Text: text}, err
			}
			data, err := json.Marshal(result)
			return tools.Result{Text: string(data)}, err
		}}, nil
	})
}

// Agent holds one conversation. Its turns must not overlap.
type Agent struct {
	brain *brain.Agent
	turn  brain.Turn
	// undo releases what has been opened, the last first.
	undo []func() error
}

// New returns an Agent, which must be closed.
func New(ctx context.Context, config Config) (_ *Agent, err error) {
	a := &Agent{turn: brain.Turn{Session: brain.NewSession(), Model: config.Custom}}
	defer func() {
		if err != nil {
			a.Close()
		}
	}()
	if config.Custom == nil {
		model, err := provider.Connect(ctx, "", remote.Config{BaseURL: config.Server, Model: config.Model})
		if err != nil {
			return nil, err
		}
		a.turn.Model, a.turn.Info = model, model.Info()
	}
	if config.Approve != nil {
		a.turn.Approve = func(ctx context.Context, ask Event) event.Consent {
			return map[bool]event.Consent{true: event.Once, false: event.Refused}[config.Approve(ctx, ask)]
		}
	}
	if config.Home == "" {
		if config.Home, err = os.MkdirTemp("", "hearth-"); err != nil {
			return nil, err
		}
		a.undo = append(a.undo, func() error { return os.RemoveAll(config.Home) })
	}
	home, err := filepath.Abs(config.Home)
	if err != nil {
		return nil, err
	}
	db, err := store.Open(home)
	if err != nil {
		return nil, err
	}
	a.undo = append(a.undo, db.Close)
	box := toolbox.Config{Home: home, Cache: filepath.Join(home, "cache"), Offline: config.Offline, Extra: config.Tools}
	if a.brain, err = brain.Open(cmp.Or(config.Workspace, "."), box, memory.Config{Store: db}); err != nil {
		return nil, err
	}
	a.undo = append(a.undo, a.brain.Close)
	names := map[string]bool{}
	for _, tool := range a.brain.Parts().Tools {
		if names[tool.Name()] {
			return nil, fmt.Errorf("there are two tools called %s; rename yours", tool.Name())
		}
		names[tool.Name()] = true
	}
	return a, nil
}

// Run does a job while its events are ranged over. Leaving the loop stops it. An
// error comes last, and only if the turn could not start or be saved; any other failure is in the result.
func (a *Agent) Run(ctx context.Context, prompt string) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		turn, events, wanted := a.turn, make(chan Event), true
		turn.Prompt = prompt
		var err error
		go func() { // helpers emit from goroutines of their own, and yield must be called from this one
			defer close(events)
			_, err = a.brain.Run(ctx, turn, func(e Event) { events <- e })
		}()
		for e := range events {
			if wanted = wanted && yield(e, nil); !wanted {
				stop()
			}
		}
		if wanted && err != nil {
			yield(Event{}, err)
		}
	}
}

// Close releases the agent's files and servers.
func (a *Agent) Close() (err error) {
	for len(a.undo) > 0 {
		last := len(a.undo) - 1
		err, a.undo = errors.Join(err, a.undo[last]()), a.undo[:last]
	}
	return err
}

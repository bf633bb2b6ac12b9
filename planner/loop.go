package planner

import (
	"cmp"
	"context"
	"errors"
	"regexp"

	"hearth/inference"
	"hearth/internal/event"
	"hearth/planner/internal/finish"
)

// task is the state of one run of the loop.
type task struct {
	goal finish.Goal
	// sub is set for a step of a plan, whose answer is not the turn's.
	sub bool
	progress
	reviews
}

// loop is the ReAct loop. A tool's failure is data for the next step; a failure
// of the model or the log ends the run.
func (r *Run) loop(ctx context.Context, t *task) event.Outcome {
	next, stop := r.leader(ctx)
	defer stop()
	log := r.Gate.Log
	for {
		if reason := t.spent(r.Settings); reason != "" {
			return r.halted(t, reason)
		}
		reply, err := next()
		if err := cmp.Or(err, log.Err()); err != nil {
			return r.interrupted(reply, err)
		}
		switch correction, err := r.review(ctx, t, &reply); {
		case err != nil:
			return r.interrupted(inference.Reply{}, err)
		case correction != nil:
			log.Add(*correction)
			continue
		case len(reply.Calls) == 0:
			return r.answered(ctx, t, reply)
		}
		log.Add(event.Event{Type: event.Reply, Text: reply.Text, Thinking: reply.Thinking})
		for _, call := range reply.Calls {
			r.act(ctx, t, call)
		}
		if err := cmp.Or(ctx.Err(), log.Err()); err != nil {
			return r.interrupted(inference.Reply{}, err)
		}
	}
}

// echoedClock is the first line of a turn's prompt, which a small model may copy to the start of its answer.
var echoedClock = regexp.MustCompile(`^\[\w+day [\d-]{10} [\d:]{5}\] *\n+`)

// answered logs the answer, with what the program knows to be missing from it.
func (r *Run) answered(ctx context.Context, t *task, reply inference.Reply) event.Outcome {
	outcome := event.Outcome{Status: event.Done, Answer: echoedClock.ReplaceAllString(reply.Text, "")}
	lacks := r.lacks(ctx, t.goal, reply.Text)
	if len(lacks) > 0 && reply.Finish != inference.GaveUp {
		outcome.Answer += "\n\n" + prompts.Fill("not_finished", lacks)
	}
	if unread := partlyRead(event.Calls(r.turn())); len(unread) > 0 && !t.sub {
		outcome.Answer += "\n\n" + prompts.Fill("partly_read", unread)
	}
	switch {
	case reply.Finish == inference.CutOff:
		outcome.Problem = "The answer was cut off at the model's limit; ask for the rest, or raise --ctx."
	case t.exhausted != "" && !t.recovered:
		outcome.Problem = "The code still failed after two rewrites."
	}
	if len(lacks) > 0 || reply.Finish == inference.GaveUp || outcome.Problem != "" {
		outcome.Status = event.Incomplete
	}
	r.Gate.Log.Add(event.Event{Type: event.Reply, Text: outcome.Answer, Thinking: reply.Thinking})
	return outcome
}

// halted ends a run that is going nowhere, with the program's account in place of an answer.
func (r *Run) halted(t *task, reason string) event.Outcome {
	if t.sub {
		return event.Outcome{Status: event.Incomplete, Problem: reason}
	}
	account := prompts.Fill("account", receiptOf(event.Calls(r.turn())))
	r.Gate.Log.Add(event.Event{Type: event.Reply, Text: account})
	return event.Outcome{Status: event.Incomplete, Answer: account, Problem: reason}
}

// interrupted keeps what the user has seen of a reply that err cut short.
func (r *Run) interrupted(partial inference.Reply, err error) event.Outcome {
	if partial.Text != "" {
		r.Gate.Log.Add(event.Event{Type: event.Reply, Text: partial.Text, Thinking: partial.Thinking})
	}
	if errors.Is(err, context.Canceled) {
		return event.Outcome{Status: event.Cancelled, Answer: partial.Text, Problem: "Stopped."}
	}
	return event.Outcome{Status: event.Failed, Answer: partial.Text, Problem: err.Error()}
}

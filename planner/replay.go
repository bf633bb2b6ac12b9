package planner

import (
	"context"

	"hearth/inference"
	"hearth/internal/event"
	"hearth/planner/internal/finish"
	"hearth/tools"
)

// Replay makes calls with no model. It reports false if the model must go on from there: when one
// of them fails, when they are not the whole job, or when the finish check finds a lack.
func (r *Run) Replay(ctx context.Context, calls []inference.Call, whole bool) (event.Outcome, bool) {
	t := &task{goal: finish.NewGoal(ctx, r.Gate.Workspace, r.turn()[0].Text)}
	var last tools.Result
	for _, call := range calls {
		r.Gate.Log.Add(event.Event{Type: event.Reply})
		if last = r.Gate.Pass(ctx, call); last.Fault != "" {
			break
		}
	}
	var outcome event.Outcome
	switch {
	case ctx.Err() != nil:
		outcome = r.interrupted(inference.Reply{}, ctx.Err())
	case last.Fault == tools.Denied: // the model has no better right
		outcome = r.halted(t, last.Text)
	case last.Fault != "" || !whole || len(r.lacks(ctx, t.goal, "")) > 0:
		return outcome, false
	default:
		outcome = r.answered(ctx, t, inference.Reply{Text: prompts.Fill("replayed", last.Text)})
	}
	outcome.Receipt = r.Receipt()
	return outcome, true
}

// Receipt accounts for the open turn. It is nil if that has called no tool.
func (r *Run) Receipt() *event.Receipt { return receiptOf(event.Calls(r.turn())) }

package planner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/request"
	"hearth/planner/internal/finish"
	"hearth/planner/internal/plan"
)

const (
	maxReplans = 2
	// allDone is what a subtask says when the whole request is met.
	allDone = "[ALL DONE]"
)

// plan splits the job, runs each step with a fresh context, and then has the
// loop answer from their results. A job that does not split is left to the loop.
func (r *Run) plan(ctx context.Context, goal finish.Goal) event.Outcome {
	log := r.Gate.Log
	steps := r.propose(ctx)
	if len(steps) < 2 {
		return r.loop(ctx, &task{goal: goal})
	}
	if r.EditPlan != nil {
		proposal := event.Event{Type: event.Plan, CallID: fmt.Sprint("plan", len(log.Events())), Text: steps.String(), Steps: steps}
		if steps = edited(r.EditPlan(ctx, log.Add(proposal))); len(steps) == 0 {
			return event.Outcome{Status: event.Cancelled, Problem: "The plan was not approved, so nothing was done."}
		}
	}
	steps, ended := r.work(ctx, goal, steps)
	for step := steps.Next(); step != nil; step = steps.Next() {
		step.State = event.Skipped
	}
	log.Add(event.Event{Type: event.Plan, Steps: steps})
	if ended.Status == event.Cancelled || ended.Status == event.Failed {
		return ended
	}
	log.Add(event.Event{Type: event.Brief, Text: prompts.Fill("conclude", r.fitted(steps))})
	outcome := r.loop(ctx, &task{goal: goal})
	if ended.Status != event.Done && outcome.Status == event.Done {
		outcome.Status, outcome.Problem = event.Incomplete, ended.Problem
	}
	return outcome
}

// propose has the model split the request.
func (r *Run) propose(ctx context.Context) plan.Plan {
	if r.Info.Guided {
		r.Gate.Log.Add(event.Event{Type: event.Notice, Text: "This model is too small to plan, so Hearth leads it through the job as in Lv4."})
	}
	if r.Info.Guided || request.SmallTalk(r.turn()[0].Text) {
		return nil
	}
	reply := r.list(ctx, prompts.Fill("plan", plan.MaxSteps/2))
	if len(reply.Calls) > 0 && r.EditPlan == nil { // it has set to work at once
		r.held = &reply
	}
	return plan.Plan{}.Merge(reply.Text)
}

// list asks for a numbered list. After a failure it is empty, and the loop will meet the cause again.
func (r *Run) list(ctx context.Context, question string) inference.Reply {
	const opening = "1."
	seen, cuts := r.fit(ctx)
	reply, err := r.aside(ctx, seen, inference.Request{MaxTokens: 400, Prefill: opening, Greedy: true}, inference.Message{Role: inference.User, Text: question})
	if err != nil {
		return inference.Reply{}
	}
	for _, cut := range cuts {
		r.Gate.Log.Add(cut)
	}
	if !r.Info.Remote && len(reply.Calls) == 0 && !strings.HasPrefix(reply.Text, opening) {
		reply.Text = opening + " " + reply.Text
	}
	if len(reply.Calls) > 0 {
		reply.Text = ""
	}
	return reply
}

// edited reads the user's list, in which any line is a step.
func edited(text string) plan.Plan {
	var list strings.Builder
	for line := range strings.Lines(text) {
		if len(plan.Plan{}.Merge(line)) == 0 {
			list.WriteString("- ")
		}
		list.WriteString(line)
	}
	return plan.Plan{}.Merge(list.String())
}

// work runs steps until none is left or the goal is met, planning again after a failure.
func (r *Run) work(ctx context.Context, goal finish.Goal, steps plan.Plan) (plan.Plan, event.Outcome) {
	log, replans := r.Gate.Log, 0
	for step := steps.Next(); step != nil; step = steps.Next() {
		step.State = event.Running
		log.Add(event.Event{Type: event.Plan, Steps: slices.Clone(steps)})
		outcome := r.subtask(ctx, steps, step)
		if outcome.Status == event.Done {
			if step.State = event.StepDone; r.met(ctx, goal, *step) {
				break
			}
			continue
		}
		step.State = event.StepFailed
		log.Add(event.Event{Type: event.Plan, Steps: slices.Clone(steps)})
		if outcome.Status != event.Incomplete {
			return steps, outcome
		}
		outcome.Problem = fmt.Sprintf("Step %d failed, and no other way was found: %s", step.ID, step.Text)
		if replans++; replans > maxReplans {
			return steps, outcome
		}
		merged := steps.Merge(r.list(ctx, prompts.Fill("replan", r.fitted(steps))).Text)
		if merged.Next() == nil {
			return steps, outcome
		}
		steps = merged
	}
	return steps, event.Outcome{Status: event.Done}
}

// subtask runs one step, and leaves its result in it.
func (r *Run) subtask(ctx context.Context, steps plan.Plan, step *event.Step) event.Outcome {
	log := r.Gate.Log
	start := len(log.Events())
	log.Add(event.Event{Type: event.Subtask, Text: prompts.Fill("subtask", map[string]any{
		"Turn": r.turn()[0], "Recalled": event.Recalled(r.turn()), "Advice": event.Offered(r.turn()).Advice,
		"Step": step, "Inputs": r.fitted(steps.Inputs(*step)), "AllDone": allDone,
	})})
	r.repeats.forgetReads()
	defer r.repeats.forgetReads()
	outcome := r.loop(ctx, &task{goal: finish.NewGoal(ctx, r.Gate.Workspace, step.Text), sub: true})
	step.Result = strings.TrimSpace(outcome.Answer + " " + outcome.Problem)
	calls := slices.DeleteFunc(event.Calls(log.Events()[start:]), func(c event.Call) bool { return c.Rule == repeatRule })
	if len(calls) > 0 {
		last := calls[len(calls)-1]
		step.Last = &last.Result // a small model's answer leaves out the figures and addresses that the next step needs
		if outcome.Status == event.Done && (last.Fault != "" || obstructed(calls)) {
			outcome.Status = event.Incomplete
		}
	}
	return outcome
}

// met reports whether the rest of the plan is needless after step: the finish
// check passes, and the model says so or has run ahead and written every output.
func (r *Run) met(ctx context.Context, goal finish.Goal, step event.Step) bool {
	outputs := goal.Outputs()
	ranAhead := len(outputs) > 0 && step.Last != nil && len(step.Last.Changed) > 0 && !strings.Contains(step.Text, outputs[len(outputs)-1])
	return (ranAhead || strings.Contains(step.Result, allDone)) && len(r.lacks(ctx, goal, "")) == 0
}

// fitted returns steps with what they found, cut to share the room of one result.
func (r *Run) fitted(steps plan.Plan) plan.Plan {
	steps = slices.Clone(steps)
	room := r.Gate.Budget
	for i, s := range slices.Backward(steps) { // the newest gets the most
		if s.Result == "" {
			continue
		}
		share := max(room*2/3, 300)
		s.Result = clip(strings.ReplaceAll(s.Result, allDone, ""), share/2)
		if s.Last != nil {
			last := *s.Last
			last.Text = excerpt(last.Text, r.turn()[0].Text, max(share-len(s.Result), 100))
			s.Result += "\n" + Observation(last)
		}
		steps[i], room = s, room-len(s.Result)
	}
	return steps
}

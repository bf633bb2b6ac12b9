// Package planner carries a turn to its end. One ReAct loop gets the next step,
// passes its calls through the gate, and goes round until there is an answer
// that bears checking. A plan is a list of runs of that loop.
package planner

import (
	"cmp"
	"context"
	"slices"

	"hearth/inference"
	"hearth/internal/event"
	"hearth/planner/internal/finish"
)

// Mode says how a turn is worked.
type Mode string

// The modes.
const (
	// React, or Lv4, is one run of the loop.
	React Mode = "react"
	// Plan, or Lv5, first splits the job into subtasks.
	Plan Mode = "plan"
)

// Aid is something that Hearth does for a model.
type Aid string

// The aids, which can be turned off to measure what they add.
const (
	// Grammar holds calls to the tools' schemas, and reads to the files that exist.
	Grammar Aid = "grammar"
	// Healer repairs calls, and advises on those that fail.
	Healer Aid = "healer"
	// Finish checks an answer against the disk.
	Finish Aid = "finish"
	// Hints are what the model is told unasked: a known fix, or that small talk needs no tool.
	Hints Aid = "hints"
	// Look reads what a request names before a small model's first step.
	Look Aid = "look"
	// Doubt sends a small model back for a needless call, one that it only speaks of, or a figure from nowhere.
	Doubt Aid = "doubt"
	// Guide leads a model that is too weak to lead.
	Guide Aid = "guide"
)

// Aids lists them all.
var Aids = []Aid{Grammar, Healer, Finish, Hints, Look, Doubt, Guide}

// Settings are the user's choices for a turn. Each zero value is the default.
type Settings struct {
	Mode Mode
	// Steps and Calls, the latter for each tool, bound what a run may do that
	// makes no progress. They default to 20 and 5.
	Steps, Calls int
	// Refine has the answer criticised and rewritten.
	Refine bool
	// Without lists the aids that are off.
	Without []Aid
	// EditPlan, if set, is given a new plan's Plan event, and returns the list of
	// steps to run, or "" to run nothing.
	EditPlan func(ctx context.Context, proposal event.Event) string
}

// Run works the turn that is open in the gate's log.
type Run struct {
	Settings
	Gate  *Gate
	Model inference.Model
	// Info.Guided has the program lead, asking Model only narrow questions.
	Info inference.Info
	// Rules are the workspace's own.
	Rules string
	Seed  *int64
	// Fix, if set, returns the arguments that worked when a call last failed, or "".
	Fix func(context.Context, event.Call) string

	usage   inference.Usage
	repeats repeats
	gauge   gauge
	// held is a reply that the model has given already, and that is the next step.
	held *inference.Reply
}

// Do works until the turn ends, and says how it did.
func (r *Run) Do(ctx context.Context) event.Outcome {
	if r.Info.Guided = r.Info.Guided && r.has(Guide); r.Info.Guided { // the guide bounds its own retries
		r.Calls = cmp.Or(r.Calls, 20)
	}
	r.Steps, r.Calls = cmp.Or(r.Steps, 20), cmp.Or(r.Calls, 5)
	goal := finish.NewGoal(ctx, r.Gate.Workspace, r.turn()[0].Text)
	var outcome event.Outcome
	if r.Mode == Plan {
		outcome = r.plan(ctx, goal)
	} else {
		if r.Info.Small && !r.Info.Guided && r.has(Look) {
			r.held = r.firstLook(ctx)
		}
		outcome = r.loop(ctx, &task{goal: goal})
	}
	outcome.Usage, outcome.Receipt = r.usage, r.Receipt()
	return outcome
}

func (r *Run) turn() []event.Event { return event.OpenTurn(r.Gate.Log.Events()) }

func (s Settings) has(aid Aid) bool { return !slices.Contains(s.Without, aid) }

package planner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hearth/guard"
	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/store"
	"hearth/internal/undo"
	"hearth/internal/workspace"
	"hearth/tools"
)

// Gate is the one way by which a tool runs.
type Gate struct {
	Tools     []tools.Tool
	Log       *store.Log
	Workspace *workspace.Workspace
	Journal   *undo.Journal
	// Permissions are the user's saved rules, by tool.
	Permissions map[string]guard.Permission
	// Budget is the most bytes of a result that the model is shown.
	Budget  int
	Approve event.Approver
	// Refresh, if set, gives Tools anew after a result has named some.
	Refresh func(context.Context) []tools.Tool
	// Hook, if set, is given each ToolCall before it is judged, and each ToolResult. Its error is a veto.
	Hook func(context.Context, event.Event) error
	// Outer is the log of the turn for which a helper works. The helper's calls are judged and undone as part of that.
	Outer []event.Event
}

// History returns all the events by which a call is judged.
func (g *Gate) History() []event.Event { return slices.Concat(g.Outer, g.events()) }

func (g *Gate) hook(ctx context.Context, call inference.Call, result *tools.Result) error {
	if g.Hook == nil {
		return nil
	}
	e := event.Event{Type: event.ToolCall, CallID: call.ID, Tool: call.Name, Args: call.Args, Output: result}
	if result != nil {
		e.Type = event.ToolResult
	}
	if veto := g.Hook(ctx, e); veto != nil {
		return denial{guard.Decision{Rules: []string{"hook"}, Reason: veto.Error(), Instead: "Do not try it another way; tell the user."}, ""}
	}
	return nil
}

// Pass prepares, judges and runs a call. It logs the call and exactly one
// result, also when the call is malformed, denied or cancelled.
func (g *Gate) Pass(ctx context.Context, call inference.Call) tools.Result {
	return g.pass(ctx, call, "")
}

// pass is Pass for a call that may be made in place of the one with the ID heals.
func (g *Gate) pass(ctx context.Context, call inference.Call, heals string) tools.Result {
	return g.answer(call, heals, func(call inference.Call) tools.Result {
		result, err := g.run(ctx, call)
		if err == nil {
			err = g.hook(ctx, call, &result)
		}
		if err != nil {
			failure := tools.Failure(err)
			result = tools.Result{Text: failure.Text, Fault: failure.Fault, Labels: result.Labels, Changed: result.Changed, Unknown: result.Unknown}
		}
		if denied, ok := errors.AsType[denial](err); ok {
			result.Fault, result.Rule = tools.Denied, denied.Rules[0]
		}
		if len(result.Tools) > 0 && g.Refresh != nil {
			g.Tools = g.Refresh(ctx)
		}
		result.Text = clip(result.Text, g.Budget)
		result.Planted = result.Planted || result.Labels.Untrusted && guard.Planted(result.Text)
		return result
	})
}

// answer logs a call, and then the result that respond gives.
func (g *Gate) answer(call inference.Call, heals string, respond func(inference.Call) tools.Result) tools.Result {
	// Servers leave ids out or repeat them; a place in the log is unique.
	call.ID = fmt.Sprintf("call%05d", len(g.Log.Events())+1)
	g.Log.Add(event.Event{Type: event.ToolCall, CallID: call.ID, Tool: call.Name, Args: call.Args, Heals: heals})
	result := respond(call)
	g.Log.Add(event.Event{Type: event.ToolResult, CallID: call.ID, Tool: call.Name, Output: &result})
	return result
}

func (g *Gate) run(ctx context.Context, call inference.Call) (result tools.Result, err error) {
	action, err := g.prepare(ctx, call)
	if err != nil {
		if len(action.Effects.Writes) > 0 && tools.Failure(err).Fault == tools.BadArguments {
			result.Labels = tools.FromFiles // the error may quote the file
		}
		return result, err
	}
	if err := g.Log.Err(); err != nil {
		return result, err // nothing runs unrecorded
	}
	if err := g.hook(ctx, call, nil); err != nil {
		return result, err
	}
	scope := scopeOf(action.Effects)
	outside := slices.ContainsFunc(scope, workspace.Path.Outside)
	action.Effects.Irreversible = action.Effects.Irreversible || outside
	if ctx, err = g.admit(ctx, call, action, g.caseOf(ctx, call.Name, action.Effects)); err != nil {
		return result, err
	}
	if len(scope) > 0 && !outside {
		if result, err = g.record(ctx, call, action); !errors.Is(err, undo.ErrTooMuch) {
			return result, err
		}
		if ctx, err = g.admit(ctx, call, action, guard.Case{Effects: tools.Effects{Irreversible: true}}); err != nil {
			return result, err
		}
	}
	result, err = attempt(ctx, action, g.Budget)
	for _, path := range action.Effects.Writes {
		if err == nil {
			result.Changed = append(result.Changed, tools.Change{Path: path, How: tools.Altered})
		}
	}
	return result, err
}

func attempt(ctx context.Context, action tools.Action, budget int) (result tools.Result, err error) {
	defer survive(&err)
	result, err = action.Run(ctx, budget)
	for _, path := range action.Effects.Reads {
		result.Sources = append(result.Sources, string(path))
	}
	switch e := action.Effects; {
	case e.Fetch != nil:
		result.Sources = []string{*e.Fetch}
	case e.Search != nil:
		result.Sources = []string{fmt.Sprintf("a search for %q", *e.Search)}
	case e.Code != nil:
		result.Command = fmt.Sprintf("%.100s", strings.Join(strings.Fields(action.Preview.Text), " "))
	case e.Phone != nil || e.Server != "" || e.Extends || e.Desktop || e.Site || e.Keeps || e.Irreversible && len(e.Writes) == 0:
		result.Command = action.Summary
	}
	return result, err
}

// survive turns a tool's panic into its error.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the tool crashed: %v", cause)
	}
}

var errStopped = tools.Errorf(tools.Cancelled, "the user stopped the turn before this call ran")

func (g *Gate) prepare(ctx context.Context, call inference.Call) (_ tools.Action, err error) {
	defer survive(&err)
	if ctx.Err() != nil {
		return tools.Action{}, errStopped
	}
	for _, tool := range g.Tools {
		if tool.Name() == call.Name {
			return tool.Prepare(ctx, call.Args)
		}
	}
	var names []string
	for _, tool := range g.offered() {
		names = append(names, tool.Name)
	}
	return tools.Action{}, tools.Errorf(tools.UnknownTool, "there is no tool %q; the tools are %s", call.Name, strings.Join(names, ", "))
}

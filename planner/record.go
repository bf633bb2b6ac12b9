package planner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"hearth/guard"
	"hearth/inference"
	"hearth/internal/document"
	"hearth/internal/event"
	"hearth/internal/undo"
	"hearth/internal/workspace"
	"hearth/tools"
)

// scopeOf returns what an action may change.
func scopeOf(effects tools.Effects) []workspace.Path {
	if effects.Code != nil {
		return undo.Everything
	}
	return effects.Writes
}

// record runs an action under the undo journal, which tells what it changed.
func (g *Gate) record(ctx context.Context, call inference.Call, action tools.Action) (result tools.Result, err error) {
	var refusal error
	changed, unrecorded := g.Journal.Record(ctx, g.turnKey(), scopeOf(action.Effects),
		func() { result, err = attempt(ctx, action, g.Budget) },
		func(changes []tools.Change) (rejected []tools.Change) {
			if action.Effects.Code != nil {
				rejected, refusal = g.vet(ctx, call, changes)
			}
			return rejected
		})
	result.Changed = changed
	if refusal != nil {
		result.Fault, result.Text = tools.Denied, prompts.Fill("reverted", map[string]any{"Refusal": refusal, "Output": result.Text})
	}
	if action.Effects.Code != nil && len(changed) > 0 {
		result.Text += fmt.Sprintf("\n[%.*s]", tools.NoteBytes, describe(outline(changed), "; "))
	}
	showPictures(&result)
	return result, cmp.Or(err, unrecorded)
}

// turnKey names the open turn, or else the call that the user made.
func (g *Gate) turnKey() string {
	events := slices.DeleteFunc(g.History(), func(e event.Event) bool { return e.Parent != "" })
	start := events[len(events)-1]
	for _, e := range slices.Backward(events) {
		if e.Type == event.Prompt {
			start = e
		}
		if e.Type == event.Prompt || e.Type == event.Result {
			break
		}
	}
	return fmt.Sprint(start.Session, "/", start.Seq)
}

// vet puts what code has changed, which it could not declare, before the guard.
// It returns the changes to take back, and why.
func (g *Gate) vet(ctx context.Context, call inference.Call, changes []tools.Change) ([]tools.Change, error) {
	c := guard.Case{Session: guard.Replay(g.History()), Tool: call.Name}
	for _, change := range changes {
		created := change.How == tools.Created
		if created && !change.Path.Protected() && (change.Folder || document.IsPicture(string(change.Path))) {
			continue // a chart answers a question
		}
		c.Effects.Writes = append(c.Effects.Writes, change.Path)
		if created {
			c.Missing = append(c.Missing, change.Path)
		}
	}
	keep := tools.Action{Summary: "Keep what the code changed", Preview: &tools.Display{Text: describe(changes, "\n")}}
	if _, err := g.admit(ctx, call, keep, c); err != nil {
		return changes, err
	}
	return nil, nil
}

func describe(changes []tools.Change, separator string) string {
	var parts []string
	for _, change := range changes {
		parts = append(parts, change.String())
	}
	return strings.Join(parts, separator)
}

// showPictures adds the pictures that a call saved to its display.
func showPictures(result *tools.Result) {
	const most = 8
	var pictures []string
	for _, change := range result.Changed {
		if change.How != tools.Removed && document.IsPicture(string(change.Path)) && len(pictures) < most {
			pictures = append(pictures, string(change.Path))
		}
	}
	if len(pictures) > 0 {
		result.Display = cmp.Or(result.Display, &tools.Display{Text: result.Text})
		result.Display.Images = pictures
	}
}

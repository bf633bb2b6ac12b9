package planner

import (
	"context"
	"slices"

	"hearth/guard"
	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/workspace"
	"hearth/tools"
)

// denial is why a call did not run.
type denial struct {
	guard.Decision
	// answer says what came of asking, if the verdict was to ask.
	answer string
}

// Error ends in a line that is for the model alone.
func (d denial) Error() string { return "denied: " + d.Reason + d.answer + ".\n" + d.Instead }

// caseOf gathers what the guard needs to judge effects.
func (g *Gate) caseOf(ctx context.Context, tool string, effects tools.Effects) guard.Case {
	c := guard.Case{Session: guard.Replay(g.History()), Tool: tool, Effects: effects, Saved: g.Permissions[tool]}
	for _, path := range slices.Concat(effects.Reads, effects.Writes) {
		if g.Workspace.Missing(ctx, path) {
			c.Missing = append(c.Missing, path)
		}
	}
	if effects.Search != nil {
		c.Files = g.Workspace.Files(ctx)
	}
	return c
}

// admit returns the context in which action may run, or why it may not.
func (g *Gate) admit(ctx context.Context, call inference.Call, action tools.Action, c guard.Case) (context.Context, error) {
	decision := guard.Judge(c)
	switch {
	case decision.Verdict == guard.Allow:
		return ctx, nil
	case decision.Verdict == guard.Deny:
		return nil, denial{decision, ""}
	case g.Approve == nil:
		return nil, denial{decision, ", and nobody is here to approve it"}
	}
	consent := g.Approve(ctx, g.Log.Add(event.Event{
		Type: event.Ask, CallID: call.ID, Tool: call.Name,
		Text: action.Summary, Reason: decision.Reason, Preview: action.Preview, Grantable: decision.Grantable,
	}))
	if ctx.Err() != nil {
		return nil, errStopped
	}
	if consent == event.ForSession && !decision.Grantable {
		consent = event.Once
	}
	g.Log.Add(event.Event{Type: event.Approval, CallID: call.ID, Tool: call.Name, Consent: consent, Rules: decision.Rules})
	if consent != event.Once && consent != event.ForSession {
		return nil, denial{decision, ", and the user said no"}
	}
	return workspace.Grant(ctx, slices.Concat(action.Effects.Reads, action.Effects.Writes)...), g.Log.Err()
}

package planner

import (
	"context"
	"errors"
	"slices"
	"strings"

	"hearth/healer"
	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/request"
	"hearth/planner/internal/finish"
	"hearth/tools"
)

const (
	maxUnusable  = 2 // replies in a row
	maxSendBacks = 2
)

// reviews counts how often a run's replies have been turned down.
type reviews struct {
	unusable, sentBack int
	chided, refined    bool
	doubted            []string
}

var errUnusable = errors.New("the model gave no usable reply in three tries; reword the request or try a larger model")

// review mends a reply, or returns the Correction that sends the model back.
func (r *Run) review(ctx context.Context, t *task, reply *inference.Reply) (*event.Event, error) {
	correction := func(reason string, data any, draft string) (*event.Event, error) {
		return &event.Event{Type: event.Correction, Reason: reason, Text: prompts.Fill(reason, data), Draft: draft}, nil
	}
	if flaw := r.mend(reply); flaw != "" {
		if t.unusable++; t.unusable > maxUnusable {
			return nil, errUnusable
		}
		return correction(flaw, nil, "")
	}
	t.unusable = 0
	smallTalk := request.SmallTalk(r.turn()[0].Text)
	if len(reply.Calls) > 0 && smallTalk && !t.chided && !r.Info.Guided && r.has(Hints) {
		t.chided = true
		return correction("no_tool", nil, "")
	}
	if r.Info.Small && !r.Info.Guided && r.has(Doubt) && !smallTalk {
		switch reason, data := r.doubt(ctx, *reply); {
		case reason != "" && !slices.Contains(t.doubted, reason):
			t.doubted = append(t.doubted, reason)
			return correction(reason, data, reply.Text)
		case reason == "unfounded":
			reply.Text, reply.Finish = reply.Text+"\n\n"+prompts.Fill("caveat", data), inference.GaveUp
		}
	}
	if len(reply.Calls) > 0 || r.Info.Guided || reply.Finish == inference.CutOff {
		return nil, nil
	}
	lacks := r.lacks(ctx, t.goal, reply.Text)
	if len(lacks) > 0 && t.sentBack < maxSendBacks && !obstructed(event.Calls(r.turn())) {
		t.sentBack++
		return correction("unfinished", lacks, reply.Text)
	}
	if r.Refine && !t.refined && !t.sub && !smallTalk && len(lacks) == 0 {
		t.refined = true
		if critique := r.critique(ctx, reply.Text); critique != "" {
			return correction("rewrite", critique, reply.Text)
		}
	}
	return nil, ctx.Err()
}

// mend turns a call that was written as text into a call. It names the flaw of a reply that cannot be used.
func (r *Run) mend(reply *inference.Reply) (flaw string) {
	if len(reply.Calls) > 0 || !r.has(Healer) {
		return ""
	}
	switch call, written := healer.CallInText(reply.Text, r.Gate.offered()); {
	case r.Info.Guided && reply.Text != "":
	case call != nil:
		r.Gate.Log.Add(event.Event{Type: event.Repair, Reason: "CALL_AS_TEXT", Text: "Ran a call that the model wrote as text."})
		reply.Text, reply.Calls = "", []inference.Call{*call}
	case written || reply.Finish == inference.BadCall:
		return "bad_call"
	case strings.TrimSpace(reply.Text) == "":
		return "empty"
	}
	return ""
}

func (r *Run) lacks(ctx context.Context, goal finish.Goal, answer string) []finish.Lack {
	if !r.has(Finish) {
		return nil
	}
	events, turn := r.Gate.Log.Events(), r.turn()
	return goal.Check(ctx, answer, event.Calls(turn), event.Calls(events[:len(events)-len(turn)]))
}

// obstructed reports whether the work ended at something that the model cannot
// get past. Sent back then, it would make up what it could not read.
func obstructed(calls []event.Call) bool {
	final := []tools.Fault{tools.NotFound, tools.PermissionDenied, tools.Unreadable, tools.Ambiguous, tools.Unavailable, tools.Blocked, tools.Denied}
	for _, call := range slices.Backward(calls) {
		if call.Tool != "scan_folder" && call.Rule != repeatRule && call.Rule != blindRule {
			return slices.Contains(final, call.Fault) && call.Rule != "discards"
		}
	}
	return false
}

// critique returns what the model finds wrong with its draft, or "".
func (r *Run) critique(ctx context.Context, draft string) string {
	reply, err := r.aside(ctx, replay(r.Gate.Log.Events()), inference.Request{MaxTokens: 200},
		inference.Message{Role: inference.Assistant, Text: draft}, inference.Message{Role: inference.User, Text: prompts.Fill("critique", nil)})
	if err != nil || strings.EqualFold(strings.Trim(reply.Text, " .!*\n"), "ok") { // without a critique, the draft stands
		return ""
	}
	return reply.Text
}

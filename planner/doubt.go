package planner

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/request"
	"hearth/planner/internal/finish"
)

// Needless asks the model whether the calls of its reply to req are beside the point. A small
// model calls some tool whenever it has one, yet can often tell afterwards that it should not have.
func Needless(ctx context.Context, model inference.Model, req inference.Request, calls []inference.Call) (bool, inference.Usage, error) {
	i := slices.IndexFunc(req.Tools, func(t inference.Tool) bool { return len(calls) > 0 && t.Name == calls[0].Name })
	text := req.Messages[len(req.Messages)-1].Text
	if i < 0 || takenFrom(text, calls) {
		return false, inference.Usage{}, nil
	}
	verdict, usage, err := yesOrNo(ctx, model, prompts.Fill("needless", map[string]any{"Tool": req.Tools[i], "Request": clip(text, 600)}))
	return verdict == "No", usage, err
}

// takenFrom reports whether the calls have several arguments, and text spells out every one.
// A tool that does not fit leaves the model to make some up.
func takenFrom(text string, calls []inference.Call) bool {
	var values []any
	for _, call := range calls {
		var args map[string]any
		_ = json.Unmarshal(call.Args, &args) // what is no object has no arguments
		values = slices.AppendSeq(values, maps.Values(args))
	}
	return len(values) > 1 && !slices.ContainsFunc(values, func(v any) bool { return !request.Holds(text, fmt.Sprint(v)) })
}

func yesOrNo(ctx context.Context, model inference.Model, question string) (string, inference.Usage, error) {
	reply, err := model.Generate(ctx, inference.Request{
		Messages: []inference.Message{{Role: inference.User, Text: question}}, Choices: []string{"Yes", "No"}, Greedy: true, MaxTokens: 1,
	}, func(inference.Delta) {})
	return reply.Text, reply.Usage, err
}

// doubt returns the reason for which a small model's reply is to be sent back, and what to fill its wording with.
func (r *Run) doubt(ctx context.Context, reply inference.Reply) (reason string, data any) {
	calls, text := event.Calls(r.turn()), r.turn()[0].Text
	if len(reply.Calls) > 0 {
		if r.needsNoTool(ctx, text, reply.Calls) {
			return "no_tool", nil
		}
		return "", nil
	}
	for _, tool := range r.Gate.offered() {
		if strings.Contains(reply.Text, tool.Name) && !strings.Contains(text, tool.Name) && !slices.ContainsFunc(calls, func(c event.Call) bool { return c.Tool == tool.Name }) {
			return "not_called", tool.Name
		}
	}
	if len(calls) > 0 && calls[len(calls)-1].Arg("sql") == columnsOnly {
		return "not_queried", nil
	}
	if request.Foreign(text) && !request.Foreign(reply.Text) && !request.Holds(text, "english") && len(request.Words(reply.Text)) > 3 {
		return "language", nil
	}
	var seen strings.Builder
	for _, e := range r.Gate.Log.Events() {
		switch e.Type {
		case event.Prompt, event.Brief, event.Recall:
			fmt.Fprintln(&seen, e.Text, e.Notes, e.Time.Year())
		case event.ToolResult:
			fmt.Fprintln(&seen, e.Output.Text)
		}
	}
	figures := slices.DeleteFunc(finish.Unfounded(reply.Text, seen.String()), func(f string) bool { return len(f) < 3 }) // it can count that far
	if len(calls) > 0 && len(figures) > 0 {
		return "unfounded", figures
	}
	return "", nil
}

// needsNoTool reports whether the first calls for a question that names nothing are needless. The next step meets any failure of the model.
func (r *Run) needsNoTool(ctx context.Context, text string, calls []inference.Call) bool {
	files := r.Gate.Workspace.Files(ctx)
	if request.KindOf(text) != request.Question || event.Offered(r.turn()).Advice != "" || request.Online.In(text) || request.Noted.In(text) || request.Folder(text, files) != "" ||
		len(request.Mentions(text, files))+len(request.Addresses(text, 1)) > 0 || len(event.Calls(r.Gate.Log.Events())) > 0 {
		return false
	}
	needless, usage, _ := Needless(ctx, r.Model, r.request(inference.Request{}, []inference.Message{{Role: inference.User, Text: text}}), calls)
	if r.usage.Add(usage); needless || strings.ContainsAny(text, "0123456789") {
		return needless
	}
	verdict, usage, _ := yesOrNo(ctx, r.Model, prompts.Fill("well_known", clip(text, 600)))
	r.usage.Add(usage)
	return verdict == "Yes"
}

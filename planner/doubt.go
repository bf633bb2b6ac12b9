package planner

import (
	"context"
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
	if i < 0 {
		return false, inference.Usage{}, nil
	}
	question := prompts.Fill("needless", map[string]any{"Tool": req.Tools[i], "Request": clip(req.Messages[len(req.Messages)-1].Text, 600)})
	reply, err := model.Generate(ctx, inference.Request{
		Messages: []inference.Message{{Role: inference.User, Text: question}}, Choices: []string{"Yes", "No"}, Greedy: true, MaxTokens: 1,
	}, func(inference.Delta) {})
	return reply.Text == "No", reply.Usage, err
}

// doubt returns the reason for which a small model's reply is to be sent back, and what to fill its wording with.
func (r *Run) doubt(ctx context.Context, reply inference.Reply) (reason string, data any) {
	calls := event.Calls(r.turn())
	if len(reply.Calls) > 0 {
		if text := r.turn()[0].Text; len(calls) > 0 || request.KindOf(text) != request.Question || len(request.Mentions(text, nil)) > 0 {
			return "", nil
		}
		needless, usage, _ := Needless(ctx, r.Model, r.request(inference.Request{}, replay(r.turn()).messages), reply.Calls) // the next step meets any failure
		if r.usage.Add(usage); needless {
			return "no_tool", nil
		}
		return "", nil
	}
	var seen []string
	for _, m := range replay(r.Gate.Log.Events()).messages {
		if m.Role != inference.Assistant {
			seen = append(seen, m.Text)
		}
	}
	for _, tool := range r.Gate.offered() {
		if strings.Contains(reply.Text, tool.Name) && !strings.Contains(r.turn()[0].Text, tool.Name) && !slices.ContainsFunc(calls, func(c event.Call) bool { return c.Tool == tool.Name }) {
			return "not_called", tool.Name
		}
	}
	figures := slices.DeleteFunc(finish.Unfounded(reply.Text, strings.Join(seen, "\n")), func(f string) bool { return len(f) < 3 }) // it can count that far
	if len(calls) > 0 && len(figures) > 0 {
		return "unfounded", figures
	}
	return "", nil
}

package guided

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"hearth/inference"
	"hearth/internal/request"
	"hearth/tools"
)

// useOwn lets the model call the tools that were offered for the request. Even a weak one can, when it is shown no others.
// It may correct a call, and go on from one that only showed it around. If it makes none that is valid, the job is led as any other.
func (j *job) useOwn(ctx context.Context) (_ inference.Reply, used bool, err error) {
	const mostCalls = 5
	if len(j.Tools) == 0 || len(j.inputs) == 0 && j.mails() {
		return inference.Reply{}, false, nil
	}
	req, err := j.offer(ctx)
	var last inference.Call
	var got *tools.Result
	for n := 0; n < mostCalls && err == nil; n++ {
		reply := inference.Reply{Calls: j.opening()}
		if n > 0 || reply.Calls == nil {
			reply, err = j.Model.Generate(ctx, req, func(inference.Delta) {})
		}
		if j.usage.Add(reply.Usage); err != nil || len(reply.Calls) == 0 || reply.Calls[0].Name == last.Name && bytes.Equal(reply.Calls[0].Args, last.Args) {
			break
		}
		last = reply.Calls[0]
		var result tools.Result
		if result, err = j.try(ctx, last.Name, last.Args); result.Fault != "" && result.Fault != tools.BadArguments {
			return inference.Reply{}, true, failed(result)
		} else if result.Fault == "" {
			if got = &result; !result.Partial {
				break
			}
		}
		last.ID = strings.Repeat("c", n+1)
		req.Messages = append(req.Messages, inference.Message{Role: inference.Assistant, Calls: []inference.Call{last}}, inference.Message{Role: inference.ToolResult, CallID: last.ID, Text: result.Text})
	}
	if err != nil || got == nil {
		return inference.Reply{}, false, err
	}
	reply, err := j.report(ctx, last.Name, *got)
	return reply, true, err
}

func (j *job) offers(tool string) bool {
	return slices.ContainsFunc(j.Tools, func(t inference.Tool) bool { return t.Name == tool })
}

// opening returns the first call where the request settles it. A weak model will not start on a page that it has not seen.
func (j *job) opening() []inference.Call {
	if len(j.urls) == 0 || !j.offers("browser") {
		return nil
	}
	args, _ := json.Marshal(map[string]string{"action": "open", "url": j.urls[0]}) // strings always encode
	return []inference.Call{{Name: "browser", Args: args}}
}

// offer returns the request for a call. A tool that takes text and no file is given that of the files named.
func (j *job) offer(ctx context.Context) (inference.Request, error) {
	req, question := inference.Request{Tools: slices.Clone(j.Tools), Greedy: true, MaxTokens: contentTokens}, j.request
	for i := range req.Tools {
		req.Tools[i].Late = false
	}
	var err error
	if takes := func(argument string) bool {
		return slices.ContainsFunc(j.Tools, func(t inference.Tool) bool { return bytes.Contains(t.Schema, []byte(`"`+argument+`":{`)) })
	}; len(j.inputs) > 0 && takes("text") && !takes("path") {
		var sources []source
		sources, err = j.read(ctx, j.inputs...)
		question = j.question(sources)[len(j.history())]
	}
	req.Messages = conversation(prompts.Fill("caller", j.Rules)+time.Now().Format("\nToday is Monday 2006-01-02."), question)
	return req, err
}

// report shows a short result as it is, and answers from a long one.
func (j *job) report(ctx context.Context, tool string, result tools.Result) (inference.Reply, error) {
	const short = 600 // bytes
	switch {
	case len(result.Changed) > 0 || result.Command != "" && len(result.Text) < short && !strings.Contains(result.Text, "\n") && j.output == "":
		return inference.Reply{Text: result.Text}, nil
	case j.output != "", len(result.Text) > short && request.KindOf(j.request) == request.Question:
		return j.deliver(ctx, []source{j.sourceOf(tool, result)})
	}
	return inference.Reply{Text: prompts.Fill("gave", source{tool, result.Text})}, nil
}

package guided

import (
	"context"
	"slices"

	"hearth/inference"
)

// useOwn lets the model call one of the user's own tools. Even a weak one can, when it is shown no others.
func (j *job) useOwn(ctx context.Context) (_ inference.Reply, used bool, err error) {
	if len(j.Tools) == 0 {
		return inference.Reply{}, false, nil
	}
	req := inference.Request{Messages: conversation(prompts.Fill("caller", j.Rules), j.request), Tools: slices.Clone(j.Tools), Greedy: true, MaxTokens: answerTokens}
	for i := range req.Tools {
		req.Tools[i].Late = false
	}
	reply, err := j.Model.Generate(ctx, req, func(inference.Delta) {})
	if j.usage.Add(reply.Usage); err != nil || len(reply.Calls) == 0 {
		return inference.Reply{}, false, err
	}
	call := reply.Calls[0]
	result, err := j.call(ctx, call.Name, call.Args)
	if err != nil {
		return inference.Reply{}, true, err
	}
	if j.output != "" && len(result.Changed) == 0 {
		reply, err = j.deliver(ctx, []source{j.sourceOf(call.Name, result)})
		return reply, true, err
	}
	return inference.Reply{Text: prompts.Fill("gave", source{call.Name, result.Text})}, true, nil
}

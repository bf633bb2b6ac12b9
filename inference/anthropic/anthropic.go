// Package anthropic runs a model on a server that speaks Anthropic's Messages protocol.
package anthropic

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"

	"hearth/inference"
	"hearth/inference/internal/format"
	"hearth/inference/remote"
)

const (
	// defaultWindow is less than these models have, since every token is paid for at each step.
	defaultWindow = 32768
	// replyTokens stands in for no bound, which the protocol does not allow.
	replyTokens = 4096
)

// Model is a model on such a server. It is safe for concurrent use.
type Model struct {
	messages sdk.MessageService
	info     inference.Info
}

// New returns the model that config names. The server is first reached by Generate.
func New(config remote.Config) *Model {
	base := strings.TrimSuffix(strings.TrimSuffix(config.BaseURL, "/"), "/v1")
	host := base[strings.LastIndexAny(base, "/@")+1:]
	return &Model{
		messages: sdk.NewMessageService(option.WithBaseURL(base), option.WithAPIKey(strings.TrimSpace(config.APIKey)), option.WithHTTPClient(http.DefaultClient)),
		info:     inference.Info{Name: config.Model, Source: host, Window: cmp.Or(config.Window, defaultWindow), Device: "server at " + host, Remote: true},
	}
}

// Info describes the model.
func (m *Model) Info() inference.Info { return m.info }

// Generate implements [inference.Model]. Prefill, Choices, Grammar, Greedy and Seed are ignored.
func (m *Model) Generate(ctx context.Context, req inference.Request, stream func(inference.Delta)) (reply inference.Reply, err error) {
	if err := format.Check(req.Messages, req.Tools); err != nil {
		return reply, err
	}
	events := m.messages.NewStreaming(ctx, m.encode(req))
	defer events.Close()
	var whole sdk.Message
	arguments := map[int64]string{} // by block; the SDK mends those that were cut off
	for events.Next() && err == nil {
		e := events.Current()
		if delta := (inference.Delta{Text: e.Delta.Text, Thinking: e.Delta.Thinking}); delta != (inference.Delta{}) {
			reply.Text, reply.Thinking = reply.Text+delta.Text, reply.Thinking+delta.Thinking
			stream(delta)
		}
		arguments[e.Index] += e.Delta.PartialJSON
		err = whole.Accumulate(e)
	}
	u := whole.Usage
	reply.Usage = inference.Usage{
		PromptTokens: int(u.InputTokens + u.CacheReadInputTokens + u.CacheCreationInputTokens), CachedTokens: int(u.CacheReadInputTokens), OutputTokens: int(u.OutputTokens),
	}
	if err = cmp.Or(events.Err(), err); err != nil || whole.StopReason == "" {
		return reply, cmp.Or(ctx.Err(), m.explain(cmp.Or(err, errors.New("the reply broke off"))))
	}
	if reply.Finish = inference.Complete; whole.StopReason == sdk.StopReasonMaxTokens || whole.StopReason == sdk.StopReasonModelContextWindowExceeded {
		reply.Finish = inference.CutOff
		return reply, nil
	} else if whole.StopReason == sdk.StopReasonRefusal {
		reply.Finish = inference.GaveUp
		return reply, nil
	}
	for i, block := range whole.Content {
		if block.Type == "tool_use" {
			if args := format.ReadArguments([]byte(arguments[int64(i)])); args != nil {
				reply.Calls = append(reply.Calls, inference.Call{ID: block.ID, Name: block.Name, Args: args})
			} else {
				reply.Finish = inference.BadCall
			}
		}
	}
	return reply, nil
}

// encode relies on the server joining neighbouring messages of one role.
func (m *Model) encode(req inference.Request) sdk.MessageNewParams {
	params := sdk.MessageNewParams{Model: m.info.Name, MaxTokens: int64(cmp.Or(req.MaxTokens, replyTokens)), CacheControl: sdk.NewCacheControlEphemeralParam()}
	for _, stop := range req.Stop {
		if strings.TrimSpace(stop) != "" { // the server refuses the others
			params.StopSequences = append(params.StopSequences, stop)
		}
	}
	for _, tool := range req.Tools {
		var schema map[string]any
		_ = json.Unmarshal(format.Parameters(tool), &schema) // it has been checked
		params.Tools = append(params.Tools, sdk.ToolUnionParam{OfTool: &sdk.ToolParam{
			Name: tool.Name, Description: sdk.String(tool.Doc), InputSchema: sdk.ToolInputSchemaParam{ExtraFields: schema},
		}})
	}
	for _, message := range req.Messages {
		var blocks []sdk.ContentBlockParamUnion
		if strings.TrimSpace(message.Text) != "" { // it refuses an empty block
			blocks = append(blocks, sdk.NewTextBlock(message.Text))
		}
		for _, call := range message.Calls {
			args := format.ReadArguments(format.Arguments(call))
			if args == nil { // it takes only an object
				args = json.RawMessage("{}")
			}
			blocks = append(blocks, sdk.NewToolUseBlock(call.ID, args, call.Name))
		}
		switch {
		case message.Role == inference.System:
			params.System = []sdk.TextBlockParam{{Text: message.Text}}
		case message.Role == inference.ToolResult:
			params.Messages = append(params.Messages, sdk.NewUserMessage(sdk.NewToolResultBlock(message.CallID, cmp.Or(message.Text, "[Nothing.]"), false)))
		case len(blocks) > 0:
			params.Messages = append(params.Messages, sdk.MessageParam{Role: sdk.MessageParamRole(message.Role), Content: blocks})
		}
	}
	return params
}

func (m *Model) explain(err error) error {
	refusal, ok := errors.AsType[*sdk.Error](err)
	if !ok {
		return fmt.Errorf("the %s failed (%w); try again", m.info.Device, err)
	}
	var body struct{ Error struct{ Message string } }
	_ = json.Unmarshal([]byte(refusal.RawJSON()), &body) // the status alone will do
	next := map[int]string{http.StatusUnauthorized: "check the key", http.StatusNotFound: "check --model"}[refusal.StatusCode]
	if refusal.StatusCode == http.StatusRequestEntityTooLarge || strings.Contains(body.Error.Message, "prompt is too long") {
		return fmt.Errorf("%w on the %s; start a new conversation", inference.ErrWindowFull, m.info.Device)
	}
	return fmt.Errorf("the %s answered HTTP %d (%.200s); %s", m.info.Device, refusal.StatusCode, body.Error.Message, cmp.Or(next, "try again later"))
}

package remote

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"unicode"

	"hearth/inference"
	"hearth/inference/internal/format"
)

const chatPath = "/chat/completions"

// dialect is how far a server departs from the full protocol, as learnt from its refusals.
type dialect struct {
	unversioned bool // its paths lack /v1
	prompted    bool // it takes no tools, which are then described in the prompt
	noSystem    bool // the model's template has no system role
	noUsage     bool // it refuses stream_options
	noSampling  bool // it refuses a bound, a temperature or stops, as OpenAI's reasoning models do
	noHaste     bool // it refuses the fields that turn thinking off
}

func (d dialect) path(endpoint string) string {
	if d.unversioned {
		return endpoint
	}
	return "/v1" + endpoint
}

// concede gives up whatever r complains of, and reports whether anything was left to give up.
func (d *dialect) concede(r *refusal) bool {
	for _, c := range []struct {
		flag *bool
		due  bool
	}{
		{&d.unversioned, r.status == http.StatusNotFound && !r.is(aboutModel) && !r.is(aboutTools)},
		{&d.noUsage, r.is(aboutUsage)},
		{&d.noSampling, r.is(aboutSampling)},
		{&d.noHaste, r.is(aboutHaste)},
		{&d.prompted, r.is(aboutTools) || r.is(aboutSystem)},
		{&d.noSystem, r.is(aboutSystem)},
	} {
		if c.due && !*c.flag {
			*c.flag = true
			return true
		}
	}
	return false
}

type chatRequest struct {
	Model          string            `json:"model"`
	Messages       []chatMessage     `json:"messages"`
	Tools          []chatTool        `json:"tools,omitempty"`
	Stream         bool              `json:"stream"`
	StreamOptions  map[string]bool   `json:"stream_options,omitempty"`
	MaxTokens      int               `json:"max_tokens,omitempty"`
	Stop           []string          `json:"stop,omitempty"`
	Seed           *int64            `json:"seed,omitempty"`
	Temperature    *float64          `json:"temperature,omitempty"`
	TopP           float64           `json:"top_p,omitempty"`
	Effort         string            `json:"reasoning_effort,omitempty"`
	Thinking       map[string]string `json:"thinking,omitempty"`
	TemplateValues map[string]bool   `json:"chat_template_kwargs,omitempty"`
}

type chatMessage struct {
	Role    inference.Role `json:"role"`
	Content string         `json:"content"`
	Calls   []chatTool     `json:"tool_calls,omitempty"`
	CallID  string         `json:"tool_call_id,omitempty"`
}

// chatTool is the protocol's one shape for both a tool and a call to it.
type chatTool struct {
	ID       string       `json:"id,omitempty"`
	Type     string       `json:"type"`
	Function chatFunction `json:"function"`
}

type chatFunction struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
	Arguments   string          `json:"arguments,omitempty"`
}

// encode writes a request in a dialect. In haste, the model is asked not to think.
func (m *Model) encode(req inference.Request, d dialect, haste bool) chatRequest {
	out := chatRequest{Model: m.info.Name, Stream: true, MaxTokens: req.MaxTokens, Stop: req.Stop, Seed: req.Seed}
	if req.Greedy {
		out.Temperature = new(0.0)
	} else if m.traits.runsHot {
		out.Temperature, out.TopP = new(0.6), 0.9
	}
	if !d.noUsage {
		out.StreamOptions = map[string]bool{"include_usage": true}
	}
	if haste && !d.noHaste {
		out.Effort, out.TemplateValues = "none", map[string]bool{"enable_thinking": false}
	}
	if d.noSampling {
		out.MaxTokens, out.Temperature, out.Stop = 0, nil, nil
	}
	if m.server.root.Hostname() == "api.deepseek.com" { // which would want all its thinking sent back with each call
		out.Thinking, out.Effort = map[string]string{"type": "disabled"}, ""
	}

	msgs := defuse(req.Messages)
	if d.prompted {
		msgs, req.Tools = format.Prompted(msgs, req.Tools), nil
	}
	if d.noSystem {
		msgs = format.WithoutSystem(msgs)
	}
	out.Messages = encodeMessages(msgs)
	for _, tool := range req.Tools {
		out.Tools = append(out.Tools, chatTool{Type: "function",
			Function: chatFunction{Name: tool.Name, Description: tool.Doc, Parameters: format.Parameters(tool)}})
	}
	return out
}

var specialToken = regexp.MustCompile(`<([|｜][^\s<>]{1,40}[|｜]>|(?:start|end)_of_turn>)`)

// defuse escapes tags and special tokens in tools' output, because a server
// recognises them anywhere in the prompt.
func defuse(msgs []inference.Message) []inference.Message {
	out := make([]inference.Message, len(msgs))
	for i, m := range msgs {
		if m.Role == inference.ToolResult {
			m.Text = specialToken.ReplaceAllString(format.Escape(m.Text), "&lt;$1")
		}
		out[i] = m
	}
	return out
}

// encodeMessages pairs results with calls by their order, and numbers calls that have no ID.
func encodeMessages(msgs []inference.Message) []chatMessage {
	out := make([]chatMessage, len(msgs))
	var unanswered []chatTool
	calls := 0
	for i, m := range msgs {
		out[i] = chatMessage{Role: m.Role, Content: m.Text, CallID: m.CallID}
		for _, call := range m.Calls {
			calls++
			out[i].Calls = append(out[i].Calls, chatTool{ID: cmp.Or(call.ID, fmt.Sprintf("call%05d", calls)), Type: "function",
				Function: chatFunction{Name: call.Name, Arguments: string(format.Arguments(call))}})
		}
		if m.Role != inference.ToolResult {
			unanswered = out[i].Calls
		} else if len(unanswered) > 0 {
			out[i].CallID, unanswered = unanswered[0].ID, unanswered[1:]
		}
	}
	return out
}

// leastTokens underestimates a request's length: five characters to a token,
// or two in the scripts that are written in syllables or words.
func leastTokens(req inference.Request) int {
	tenths := 0
	count := func(text string) {
		for _, r := range text {
			if unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana) {
				tenths += 5
			} else {
				tenths += 2
			}
		}
	}
	for _, tool := range req.Tools {
		count(tool.Doc + string(tool.Schema))
	}
	for _, m := range req.Messages {
		count(m.Text)
		for _, call := range m.Calls {
			count(string(call.Args))
		}
	}
	return tenths / 10
}

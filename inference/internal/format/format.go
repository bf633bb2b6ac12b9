// Package format speaks each model's own dialect: it lays a conversation out as
// a prompt, holds calls to a grammar, and reads replies as they stream.
package format

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"hearth/inference"
)

// Source is what a GGUF file says about its prompts.
type Source struct {
	Template string
	// ToolTemplate is the template named tool_use.
	ToolTemplate string
	// BOS and EOS are the text of those tokens.
	BOS, EOS string
}

// Segment is a stretch of a prompt.
type Segment struct {
	Text string
	// Markup is set for the template's own text, the only kind in which special
	// tokens are to be recognised.
	Markup bool
}

// Format is one model's dialect. It is safe for concurrent use.
type Format struct {
	name   string
	layout layout
	syntax syntax
}

// A layout writes the prompt for the next assistant message.
type layout interface {
	write(p *prompt, msgs []inference.Message, tools []inference.Tool) error
}

// Detect recognises the families whose tool use is known, and serves any other
// model through its own template, or ChatML if it has none.
func Detect(src Source) (*Format, error) {
	has := func(text string) bool { return strings.Contains(src.Template+src.ToolTemplate, text) }
	chatML := has(imStart)
	switch {
	case has(llamaHeader) && has("Cutting Knowledge Date"):
		return &Format{"llama3", llama{src.BOS}, bare}, nil
	case chatML && has("<args-json-object>"):
		switch {
		case has("named SmolLM"):
			return &Format{"smollm3", smol{}, tagged}, nil
		case has("You are Qwen"):
			return &Format{"qwen2.5", qwen{system: qwenSystem}, tagged}, nil
		case has("enable_thinking") || has(`assistant\n<think>`):
			return &Format{"qwen3", qwen{thinks: true}, tagged}, nil
		}
		return &Format{"qwen3-instruct", qwen{}, tagged}, nil
	// A Hermes file may lack its tool_use template, but is still Llama 3 speaking ChatML.
	case chatML && (has("You are a function calling AI model") || src.BOS == "<|begin_of_text|>"):
		return &Format{"hermes3", hermes{src.BOS}, tagged}, nil
	}

	name := "template"
	if src.Template = cmp.Or(src.Template, src.ToolTemplate); strings.TrimSpace(src.Template) == "" {
		name, src.Template = "chatml", chatMLTemplate
	}
	own, err := compile(src)
	if err != nil {
		return nil, err
	}
	return &Format{name, own, taggedOrListed}, nil
}

// Name is one of llama3, qwen2.5, qwen3, qwen3-instruct, smollm3, hermes3, template and chatml.
func (f *Format) Name() string { return f.name }

// Render gives the prompt for the next assistant message.
func (f *Format) Render(msgs []inference.Message, tools []inference.Tool) ([]Segment, error) {
	if err := Check(msgs, tools); err != nil {
		return nil, err
	}
	var p prompt
	if err := f.layout.write(&p, msgs, Standing(tools)); err != nil {
		return nil, err
	}
	return p, nil
}

// Continue gives what follows the body of the assistant message msgs[i]: its
// end-of-turn marker, the later messages and the opening of the next reply.
// It reports false if there is no such message or the template leaves it out.
func (f *Format) Continue(msgs []inference.Message, tools []inference.Tool, i int) (rest []Segment, ok bool) {
	if i < 0 || i >= len(msgs) || msgs[i].Role != inference.Assistant {
		return nil, false
	}
	body := rand.Text()
	msgs = slices.Clone(msgs)
	msgs[i] = inference.Message{Role: inference.Assistant, Text: body}
	whole, err := f.Render(msgs, tools)
	if err != nil {
		return nil, false
	}
	for n, segment := range whole {
		// Text after the body means that the next message was merged into its turn.
		if strings.HasSuffix(segment.Text, body) {
			return whole[n+1:], true
		}
	}
	return nil, false
}

// Standing returns the tools as the start of a prompt shows them.
func Standing(tools []inference.Tool) (shown []inference.Tool) {
	for _, tool := range tools {
		if tool.Values = nil; !tool.Late {
			shown = append(shown, tool)
		}
	}
	return shown
}

// Check returns an error if a schema or a call's arguments are not JSON.
func Check(msgs []inference.Message, tools []inference.Tool) error {
	for _, tool := range tools {
		if !json.Valid(Parameters(tool)) {
			return fmt.Errorf("the schema of the tool %s is not valid JSON; correct it or remove the tool", tool.Name)
		}
	}
	for _, m := range msgs {
		for _, call := range m.Calls {
			if !json.Valid(Arguments(call)) {
				return fmt.Errorf("the arguments of an earlier call to %s are not valid JSON; start a new conversation", call.Name)
			}
		}
	}
	return nil
}

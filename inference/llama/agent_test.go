//go:build cgo

package llama

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"hearth/brain"
	"hearth/inference"
	"hearth/inference/internal/decode"
	"hearth/inference/internal/decode/decodetest"
	"hearth/inference/internal/format"
	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/internal/toolbox"
	"hearth/tools"
)

func TestTheStandingPromptKeepsToItsBudget(t *testing.T) {
	h := braintest.New(t, nil, func(c *toolbox.Config) {
		c.Offline = false
		for i := range 30 {
			extra := tools.New(fmt.Sprint("extra", i), strings.Repeat("Words. ", 50), func(context.Context, struct{}) (tools.Action, error) { return tools.Action{}, nil })
			c.Extra = append(c.Extra, extra.OnDemand(fmt.Sprint("subject ", i)))
		}
	})
	req, err := h.Agent.Opening(t.Context(), brain.Turn{})
	must(t, err)
	for template, vocabulary := range map[string]string{
		"Qwen-Qwen2.5-7B-Instruct": "qwen2", "meta-llama-Llama-3.2-3B-Instruct": "llama-bpe", "NousResearch-Hermes-3-Llama-3.1-8B-tool_use": "llama-bpe",
	} {
		f, err := format.Detect(format.Source{Template: string(shared(t, template+".jinja"))})
		must(t, err)
		segments, err := f.Render(req.Messages[:1], req.Tools)
		must(t, err)
		n := len(decode.Tokenize(openVocabulary(t, vocabulary), segments))
		if t.Log(f.Name(), n); n > 1200 || len(req.Tools) < 12 {
			t.Errorf("%s: %d tokens for %d tools", f.Name(), n, len(req.Tools))
		}
	}
}

// counted notes the usage of each request.
type counted struct {
	inference.Model
	usages []inference.Usage
}

func (c *counted) Generate(ctx context.Context, req inference.Request, stream func(inference.Delta)) (inference.Reply, error) {
	reply, err := c.Model.Generate(ctx, req, stream)
	c.usages = append(c.usages, reply.Usage)
	return reply, err
}

func TestAClockAMemoryAndACriticCostOnlyTheirOwnTokens(t *testing.T) {
	backend := decodetest.New("OK")
	backend.Known.Window, backend.Known.Sliceable = 32768, true
	model, err := decode.New(backend, inference.Sampling{})
	must(t, err)
	h, seen := braintest.New(t, nil), &counted{Model: model}
	h.Refine, h.Info.Window = true, backend.Known.Window
	h.TurnOn(seen, "I am allergic to peanuts.")
	h.TurnOn(seen, "Can I eat peanuts today?")
	if len(seen.usages) != 4 || len(event.Recalled(h.Events)) == 0 {
		t.Fatalf("got %+v", seen.usages)
	}
	for i, answer := range []int{0, 0, 2} { // the answer that each later request goes on from
		if before := seen.usages[answer]; seen.usages[i+1].CachedTokens < before.PromptTokens+before.OutputTokens {
			t.Errorf("request %d got %+v, after %+v", i+1, seen.usages[i+1], before)
		}
	}
}

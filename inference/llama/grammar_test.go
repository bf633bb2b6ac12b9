//go:build cgo

package llama

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/internal/decode"
)

var offered = []inference.Tool{
	{Name: "write_file", Doc: "Write a file.", Schema: []byte(`{"type": "object", "required": ["path", "content"], "properties": {
		"path": {"type": "string"}, "content": {"type": "string"}, "mode": {"enum": ["append", "thay thế"]}}}`)},
	{Name: "sum", Doc: "Add up.", Schema: []byte(`{"type": "object", "required": ["terms"], "properties": {
		"terms": {"type": "array", "items": {"type": "number"}, "minItems": 1}}}`)},
}

var errHeldBack = errors.New("the model was kept from its script")

// puppet is a real vocabulary under a model that wants to say a script.
type puppet struct {
	decode.Backend
	facts          decode.Facts
	prompt, script []decode.Token
	said           int // tokens of the script, or -1 before the prompt
	streamed       []string
}

func (p *puppet) Facts() decode.Facts { return p.facts }

func (p *puppet) Rewind(int) int { return 0 }

func (p *puppet) Eval(_ context.Context, tokens []decode.Token, _ int) ([][]float32, error) {
	if p.said < 0 {
		p.prompt = tokens
	} else if tokens[0] != p.script[p.said] {
		return nil, errHeldBack
	}
	p.said++
	logits := make([]float32, max(256, p.script[p.said]+1)) // with the single bytes as other ways to go on
	logits[p.script[p.said]] = 1
	return [][]float32{logits}, nil
}

func (p *puppet) say(t *testing.T, req inference.Request, script string) (inference.Reply, error) {
	t.Helper()
	p.facts.Batch, p.facts.Sliceable, p.said, p.streamed = p.facts.Window, false, -1, nil
	p.script = p.Tokenize(script+p.facts.Template.EOS, true)
	model, err := decode.New(p, inference.Sampling{})
	must(t, err)
	return model.Generate(t.Context(), req, func(d inference.Delta) { p.streamed = append(p.streamed, d.Text) })
}

// testCalls tries calls spelt as layout, which takes a name and arguments.
func testCalls(t *testing.T, p *puppet, layout string) {
	req := inference.Request{Messages: []inference.Message{{Role: inference.User, Text: "go"}}, Tools: offered}
	endless := fmt.Sprintf(layout, "write_file", `{"path": "a.py", "content": "`+strings.Repeat(`\\`, 4000))
	if reply, err := p.say(t, req, endless); err != nil || len(reply.Calls) > 0 || reply.Usage.OutputTokens >= len(p.script)-10 {
		t.Errorf("endless backslashes ended after %d of %d tokens: %v", reply.Usage.OutputTokens, len(p.script), err)
	}
	for _, good := range [][2]string{
		{"write_file", `{"path": "a.py", "content": "print(\"it's\", '</tool_call>')\n"}`},
		{"write_file", `{"path": "a.py", "content": "re.sub(r\"\\d+\\.[a-z]{2,}\", \"\", s)"}`},
		{"write_file", `{"path": "C:\\new\\table\\bin.txt", "content": ""}`},
		{"write_file", `{"path": "2026年报告.txt", "content": "cảm ơn 👋 \u00e9", "mode": "thay thế"}`},
		{"sum", `{"terms":[1,-2.5e3]}`},
	} {
		call := fmt.Sprintf(layout, good[0], good[1])
		reply, err := p.say(t, req, "Here.\n"+call+"\n"+call)
		if err != nil || reply.Text != "Here." || len(reply.Calls) != 2 || reply.Calls[1].Name != good[0] || string(reply.Calls[1].Args) != good[1] {
			t.Errorf("%s: got %+v, %v", call, reply, err)
		}
	}

	// The grammar is lazy: a reply that opens no call is free.
	const prose = `I could use sum or write_file, as in {"terms": []} or <b>f(1)</b>, but need not.`
	if reply, err := p.say(t, req, prose); err != nil || reply.Text != prose || len(reply.Calls) > 0 {
		t.Errorf("got %+v, %v", reply, err)
	}

	good := fmt.Sprintf(layout, "sum", `{"terms": [1]}`)
	for _, bad := range []string{
		fmt.Sprintf(layout, "write_file", `{"path": "a"}`),
		fmt.Sprintf(layout, "write_file", `{"path": 1, "content": ""}`),
		fmt.Sprintf(layout, "write_file", `{"path": "C:\dir", "content": ""}`),
		fmt.Sprintf(layout, "write_file", `{"path": "a", "content": "", "mode": "other"}`),
		fmt.Sprintf(layout, "sum", `{"terms": []}`),
		fmt.Sprintf(layout, "sum", `{"terms": [1], "more": 1}`),
		fmt.Sprintf(layout, "sum", strings.Repeat(" ", 100)+`{"terms": [1]}`),
		good + "\n" + fmt.Sprintf(layout, "unknown", `{}`),
		strings.Split(good, "1")[0], // the model may not end here
	} {
		if reply, err := p.say(t, req, bad); !errors.Is(err, errHeldBack) {
			t.Errorf("%s: got %+v, %v", bad, reply, err)
		}
	}
	// Held back from text after a call, the puppet may end its reply instead.
	if reply, err := p.say(t, req, good+" I have done it."); !errors.Is(err, errHeldBack) && (err != nil || reply.Text != "" || reply.Usage.OutputTokens > len(p.Tokenize(good, true))+2) {
		t.Errorf("text after a call: got %+v, %v", reply, err)
	}
}

func TestABrokenGrammarIsAnError(t *testing.T) {
	if _, err := openVocabulary(t, "test").Grammar("root ::= missing"); err == nil {
		t.Error("it compiled")
	}
}

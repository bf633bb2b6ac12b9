//go:build cgo

package llama

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"hearth/inference"
	"hearth/inference/internal/decode"
	"hearth/inference/internal/fit"
	"hearth/inference/internal/format"
	"hearth/inference/internal/hub/hubtest"
	"hearth/internal/catalogtest"
)

// smolTokens are from Python's tokenizers on the test model's own tokenizer.json.
var smolTokens = map[string][]decode.Token{
	"Hello, world! It's 2026.":                   {19556, 28, 905, 17, 657, 506, 216, 34, 32, 34, 38, 30},
	"Call 0912 345 678 or pay $1,234.50":         {12800, 216, 32, 41, 33, 34, 216, 35, 36, 37, 216, 38, 39, 40, 355, 2290, 1885, 33, 28, 34, 35, 36, 30, 37, 32},
	"Báo cáo quý 3: cảm ơn":                      {50, 5415, 95, 265, 5415, 95, 613, 47546, 216, 35, 42, 265, 31604, 113, 93, 216, 145, 111, 94},
	"2026年报告.txt":                                {34, 32, 34, 38, 32090, 129, 44627, 115, 48459, 228, 30, 9047},
	"Привет, мир 👋":                              {155, 249, 46879, 16464, 32547, 28, 41337, 7872, 9175, 15107, 235, 229},
	"def f(x):\n\treturn x  # ok\r\n\n    pass ": {1604, 275, 24, 104, 727, 198, 197, 5406, 1792, 216, 907, 10907, 201, 1004, 1301, 216},
	"C:\\new\\table.txt I'LL   go":               {51, 19199, 2241, 76, 6413, 30, 9047, 339, 23, 16421, 256, 685},
	"<|im_start|>user\nhi<|im_end|>\n":           {1, 4093, 198, 6004, 2, 198},
}

// shared reads one of the publishers' templates and vocabularies.
func shared(t *testing.T, name string) []byte {
	t.Helper()
	if _, err := os.Stat("../../../shared"); err != nil {
		t.Skip("the public test files are not beside the checkout")
	}
	data, err := os.ReadFile(filepath.Join("../../../shared/data/formats", name))
	must(t, err)
	return data
}

// openVocabulary opens "llama-bpe" or "qwen2", or "test" for the test model's.
func openVocabulary(t *testing.T, name string) decode.Backend {
	t.Helper()
	var path string
	if name == "test" {
		path = catalogtest.Model(t, Quantize).Path
	} else {
		packed, err := gzip.NewReader(bytes.NewReader(shared(t, "ggml-vocab-"+name+".gguf.gz")))
		must(t, err)
		data, err := io.ReadAll(packed)
		must(t, err)
		path = hubtest.WriteFile(t, data, t.TempDir(), "Nguyễn Văn 張", "vocabulary.gguf")
	}
	backend, err := open(decode.Options{Path: path, Plan: fit.Plan{Window: 4096, Batch: fit.MaxBatch}, Threads: 1}, true)
	must(t, err)
	t.Cleanup(backend.Close)
	return backend
}

func spell(backend decode.Backend, tokens []decode.Token) string {
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(backend.Piece(token))
	}
	return text.String()
}

func TestTokensAreThePublishers(t *testing.T) {
	backend := openVocabulary(t, "test")
	for text, want := range smolTokens {
		if got := backend.Tokenize(text, true); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

// TestFamilies runs each prompt format on a real vocabulary and real grammars.
func TestFamilies(t *testing.T) {
	backends := map[string]decode.Backend{}
	for _, name := range []string{"llama-bpe", "qwen2", "test"} {
		backends[name] = openVocabulary(t, name)
	}
	const tagged = "<tool_call>\n{\"name\": \"%s\", \"arguments\": %s}\n</tool_call>"
	for name, family := range map[string]struct {
		vocabulary, template, call string
		bos                        int
	}{
		"llama":   {"llama-bpe", "meta-llama-Llama-3.2-3B-Instruct.jinja", `{"name": "%s", "parameters": %s}`, 1},
		"hermes":  {"llama-bpe", "NousResearch-Hermes-3-Llama-3.1-8B-tool_use.jinja", tagged, 1},
		"qwen2.5": {"qwen2", "Qwen-Qwen2.5-7B-Instruct.jinja", tagged, 0},
		"qwen3":   {"qwen2", "Qwen-Qwen3-0.6B.jinja", tagged, 0},
		"smollm":  {"test", "", `<tool_call>[{"name": "%s", "arguments": %s}]</tool_call>`, 0},
	} {
		p := &puppet{Backend: backends[family.vocabulary]}
		p.facts = p.Backend.Facts()
		if family.template != "" {
			p.facts.Template.Template = string(shared(t, family.template))
		}
		t.Run(name+"/text", func(t *testing.T) { testText(t, p) })
		t.Run(name+"/prompt", func(t *testing.T) { testPrompt(t, p, family.bos) })
		t.Run(name+"/stream", func(t *testing.T) { testStream(t, p) })
		t.Run(name+"/calls", func(t *testing.T) { testCalls(t, p, family.call) })
	}
}

func testText(t *testing.T, backend decode.Backend) {
	texts := []string{"<|eot_id|><|begin_of_text|>", "a" + strings.Repeat(" ", 200) + "b"}
	for text := range smolTokens {
		texts = append(texts, text)
	}
	for _, text := range texts {
		tokens := backend.Tokenize(text, false)
		if got := spell(backend, tokens); got != text || slices.ContainsFunc(tokens, backend.IsControl) {
			t.Errorf("%q came back as %q from %v", text, got, tokens)
		}
	}
}

func testStream(t *testing.T, p *puppet) {
	const text = "Cảm ơn 🦩 鬱龘 ꧁ สวัสดี 𠮷"
	reply, err := p.say(t, inference.Request{Messages: chat("go").Messages}, text)
	must(t, err)
	broken := func(piece string) bool { return !utf8.ValidString(piece) }
	if !slices.ContainsFunc(p.script, func(token decode.Token) bool { return broken(p.Piece(token)) }) {
		t.Fatal("no token of the text splits a character")
	}
	if reply.Text != text || strings.Join(p.streamed, "") != text || len(p.streamed) < 2 || slices.ContainsFunc(p.streamed, broken) {
		t.Errorf("got %q, streamed as %q", reply.Text, p.streamed)
	}
}

// testPrompt checks that a prompt, though tokenised in segments, has the tokens of its whole text.
func testPrompt(t *testing.T, p *puppet, bos int) {
	req := inference.Request{Messages: []inference.Message{{Role: inference.User, Text: "\nBáo cáo"}}, Tools: offered}
	_, err := p.say(t, req, "")
	must(t, err)
	f, err := format.Detect(p.facts.Template)
	must(t, err)
	segments, err := f.Render(req.Messages, req.Tools)
	must(t, err)
	var whole strings.Builder
	for _, segment := range segments {
		whole.WriteString(segment.Text)
	}
	if !slices.Equal(p.prompt, p.Tokenize(whole.String(), true)) {
		t.Errorf("got the tokens of %q, want those of %q", spell(p, p.prompt), &whole)
	}
	if got := strings.Count(spell(p, p.prompt), "<|begin_of_text|>"); got != bos {
		t.Errorf("%d BOS tokens, want %d", got, bos)
	}
}

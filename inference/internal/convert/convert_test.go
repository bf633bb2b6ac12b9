package convert

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ollama/ollama/fs/ggml"

	"hearth/inference/internal/hub/hubtest"
)

// The publishers' own patterns.
const (
	llama3Split = `(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`
	qwen2Split  = `(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`
)

func splitting(regex, post string) string {
	return fmt.Sprintf(`{"added_tokens":[{"id":0,"content":"<s>","special":true}],"post_processor":%s,
		"pre_tokenizer":{"type":"Sequence","pretokenizers":[{"type":"Split","pattern":{"Regex":%q}},{"type":"ByteLevel"}]},
		"model":{"type":"BPE","vocab":{"a":1,"b":2}}}`, post, regex)
}

// run converts the tiny SmolLM with some files replaced, and returns the GGUF.
func run(ctx context.Context, t *testing.T, files map[string]string) ([]byte, error) {
	dir := filepath.Join(t.TempDir(), "Văn 張 [1]")
	for name, data := range hubtest.SmolLM() {
		hubtest.WriteFile(t, data, dir, name)
	}
	for name, text := range files {
		hubtest.WriteFile(t, []byte(text), dir, name)
	}
	m, err := Open(dir)
	if err != nil {
		return nil, err
	}
	dst := filepath.Join(dir, "out.gguf")
	if err := m.Write(ctx, dst, "Tiny", func(int64) {}); err != nil {
		return nil, err
	}
	return os.ReadFile(dst)
}

func TestMetadata(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  map[string]string // as JSON
	}{
		"SmolLM": {nil, map[string]string{"general.name": `"Tiny"`, "tokenizer.ggml.pre": `"smollm"`,
			"tokenizer.chat_template": `"{{ messages }}"`, "tokenizer.ggml.add_bos_token": "false"}},
		"Llama 3": {
			map[string]string{"tokenizer.json": splitting(llama3Split, `{"type":"Sequence","processors":[{"type":"ByteLevel"},
				{"type":"TemplateProcessing","single":[{"SpecialToken":{"id":"<s>"}},{"Sequence":{"id":"A"}}]}]}`)},
			map[string]string{"tokenizer.ggml.pre": `"llama-bpe"`, "tokenizer.ggml.add_bos_token": "true", "tokenizer.ggml.add_eos_token": "false"}},
		"Qwen2 as Transformers 5 saves it": {
			map[string]string{"tokenizer.json": splitting(qwen2Split, "null"), "chat_template.jinja": "own file",
				"config.json": `{"architectures":["Qwen2ForCausalLM"],"rope_parameters":{"rope_theta":1000000.0,"rope_type":"default"}}`},
			map[string]string{"tokenizer.ggml.pre": `"qwen2"`, "tokenizer.chat_template": `"own file"`, "qwen2.rope.freq_base": "1000000"}},
		"SmolLM3": {
			map[string]string{"config.json": `{"architectures":["SmolLM3ForCausalLM"],"rope_theta":5000000.0}`},
			map[string]string{"general.architecture": `"smollm3"`, "smollm3.rope.freq_base": "5000000", "smollm3.llama.rope.freq_base": "null"}},
		"named templates": {
			map[string]string{"tokenizer_config.json": `{"chat_template":[{"name":"default","template":"plain"},{"name":"tool_use","template":"tools"}]}`},
			map[string]string{"tokenizer.chat_template": `"plain"`, "tokenizer.chat_template.tool_use": `"tools"`}},
		"Unigram embedder": {
			map[string]string{
				"config.json":           `{"architectures":["BertModel"],"vocab_size":5}`,
				"modules.json":          `[{"type":"sentence_transformers.models.Pooling","path":"1_Pooling"}]`,
				"1_Pooling/config.json": `{"pooling_mode_mean_tokens":true}`,
				"tokenizer_config.json": `{"bos_token":"B","eos_token":"E","unk_token":"U"}`,
				"tokenizer.json": `{"added_tokens":[{"id":0,"content":"B","special":true},{"id":1,"content":"E","special":true},{"id":2,"content":"U","special":true}],
					"post_processor":{"type":"TemplateProcessing","single":[{"SpecialToken":{}},{"Sequence":{}},{"SpecialToken":{}}]},
					"model":{"type":"Unigram","unk_id":2,"vocab":[["B",0],["E",0],["U",0],["▁a",-2.5]]}}`},
			map[string]string{"tokenizer.ggml.model": `"t5"`, "tokenizer.ggml.tokens": `["B","E","U","▁a","[PAD4]"]`,
				"tokenizer.ggml.scores": "[0,0,0,-2.5,0]", "tokenizer.ggml.token_type": "[3,3,2,1,5]", "tokenizer.ggml.eos_token_id": "1",
				"tokenizer.ggml.add_eos_token": "true", "tokenizer.ggml.add_space_prefix": "true", "bert.pooling_type": "1"}},
	} {
		t.Run(name, func(t *testing.T) {
			data, err := run(t.Context(), t, c.files)
			if err != nil {
				t.Fatal(err)
			}
			model, err := ggml.Decode(bytes.NewReader(data), -1)
			if err != nil {
				t.Fatal(err)
			}
			for key, want := range c.want {
				if got, _ := json.Marshal(model.KV()[key]); string(got) != want {
					t.Errorf("%s = %s, want %s", key, got, want)
				}
			}
		})
	}
}

func TestWeightsSurviveAHeaderThatGrowsOrShrinks(t *testing.T) {
	values := make([]float32, 600_000) // several chunks of move
	for i := range values {
		values[i] = float32(i)
	}
	weights := hubtest.Safetensors("model.norm.weight", values)
	long := strings.Repeat("x", 5000)
	for _, templates := range [][2]string{{"", long}, {long, "short"}} {
		data, err := run(t.Context(), t, map[string]string{"model.safetensors": string(weights),
			"tokenizer_config.json": fmt.Sprintf(`{"chat_template":%q}`, templates[0]), "chat_template.jinja": templates[1]})
		if err != nil {
			t.Fatal(err)
		}
		model, err := ggml.Decode(bytes.NewReader(data), 0)
		if err != nil || !bytes.Equal(data[model.Tensors().Offset:], weights[len(weights)-4*len(values):]) {
			t.Errorf("template of %d bytes: the weights differ (%v)", len(templates[1]), err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"Qwen3ForCausalLM":      {"config.json": `{"architectures":["Qwen3ForCausalLM"]}`},
		"already quantised":     {"config.json": `{"architectures":["LlamaForCausalLM"],"quantization_config":{}}`},
		"config.json is broken": {"config.json": "<html>"},
		"does not understand":   {"config.json": `{"architectures":["Qwen2ForCausalLM"],"rope_scaling":{"type":"new"}}`},
		"splits text":           {"tokenizer.json": splitting("unheard of", "null")},
	} {
		if _, err := run(t.Context(), t, files); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := run(ctx, t, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// Package convert turns a folder of safetensors into an unquantised GGUF file.
// Ollama's converter does the tensors; this package corrects its metadata.
package convert

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	ollama "github.com/ollama/ollama/convert"
)

// The files of a repository that conversion reads, apart from the weights.
var (
	Required = []string{"config.json", "tokenizer.json", "tokenizer_config.json"}
	Optional = []string{"generation_config.json", "chat_template.jinja", "tokenizer.model", "special_tokens_map.json",
		"added_tokens.json", "modules.json", "1_Pooling/config.json"}
)

// architectures are those for which Ollama writes the layout that llama.cpp reads.
var architectures = []string{"LlamaForCausalLM", "Qwen2ForCausalLM", "BertModel"}

// likeLlama gives llama.cpp's name for each architecture that Ollama does not know, and whose tensors are Llama's.
var likeLlama = map[string]string{"SmolLM3ForCausalLM": "smollm3"}

// Model is a folder that is known to be convertible.
type Model struct {
	dir string
	// standIns are shown to the converter in place of files that it would misread.
	standIns map[string][]byte
	// keys replace or add to those that the converter writes.
	keys map[string]any
}

// Open checks the model in dir. It does not read the weights, so it can refuse
// a model before they are downloaded.
func Open(dir string) (m *Model, err error) {
	defer catch(&err)
	m = &Model{dir: dir, standIns: map[string][]byte{}, keys: map[string]any{}}
	if err := m.readConfig(); err != nil {
		return nil, err
	}
	var tok tokenizer
	if err := m.decode("tokenizer.json", &tok); err != nil {
		return nil, err
	}
	if tok.Model.Type == "Unigram" {
		m.standIns["tokenizer.json"] = tok.specialsOnly()
	}
	converter, parsed, err := ollama.LoadModelMetadata(m.source(context.Background(), nil))
	if err != nil {
		return nil, err
	}
	corrections, err := tok.corrections(converter.KV(parsed))
	if err != nil {
		return nil, err
	}
	maps.Copy(m.keys, corrections)
	return m, m.readTemplates()
}

// Write converts the model to a file at dst that bears the given name. It calls
// progress, from any goroutine, with each further number of bytes of weights read.
func (m *Model) Write(ctx context.Context, dst, name string, progress func(n int64)) (err error) {
	defer catch(&err)
	f, err := os.Create(dst)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := ollama.ConvertModel(m.source(ctx, progress), f); err != nil {
		return err
	}
	keys := maps.Clone(m.keys)
	keys["general.name"] = name
	if err := setKeys(ctx, f, keys); err != nil {
		return err
	}
	return f.Sync()
}

// catch turns a panic into an error: the converter panics on settings that it does not know.
func catch(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("the converter does not understand it: %v", p)
	}
}

func (m *Model) readConfig() error {
	var known struct {
		Architectures []string
		Rope          map[string]any `json:"rope_parameters"`
		Quantized     map[string]any `json:"quantization_config"`
	}
	var all map[string]any
	if err := m.decode("config.json", &known, &all); err != nil {
		return err
	}
	architecture := strings.Join(known.Architectures, ", ")
	if name, ok := likeLlama[architecture]; ok {
		m.keys["general.architecture"], all["architectures"] = name, architectures[:1]
	} else if !slices.Contains(architectures, architecture) {
		return fmt.Errorf("its architecture is %q, and only Llama, Qwen2, SmolLM3 and BERT can be converted", architecture)
	}
	if known.Quantized != nil {
		return errors.New("its weights are already quantised in another format")
	}
	if known.Rope != nil { // Transformers 5 moved these; the converter would silently go without them
		all["rope_theta"], all["rope_scaling"] = known.Rope["rope_theta"], known.Rope
	}
	var err error
	m.standIns["config.json"], err = json.Marshal(all)
	return err
}

// readTemplates finds the chat templates that the converter drops: one in a file
// of its own, and named ones, such as the one that holds Hermes's tools.
func (m *Model) readTemplates() error {
	var config struct {
		Template json.RawMessage `json:"chat_template"`
	}
	if err := m.decode("tokenizer_config.json", &config); err != nil {
		return err
	}
	var named []struct{ Name, Template string }
	_ = json.Unmarshal(config.Template, &named) // a plain string is the converter's to read
	for _, t := range named {
		if t.Name != "default" {
			m.keys["tokenizer.chat_template."+t.Name] = t.Template
		}
	}
	text, err := fs.ReadFile(os.DirFS(m.dir), "chat_template.jinja")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	m.keys["tokenizer.chat_template"] = string(text)
	return err
}

// decode reads the named JSON file into each of targets.
func (m *Model) decode(name string, targets ...any) error {
	data, err := fs.ReadFile(os.DirFS(m.dir), name)
	if err != nil {
		return err
	}
	for _, target := range targets {
		if err := json.Unmarshal(data, target); err != nil {
			return fmt.Errorf("its %s is broken: %w", name, err)
		}
	}
	return nil
}

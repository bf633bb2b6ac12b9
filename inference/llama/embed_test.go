//go:build cgo

package llama

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/viterin/vek/vek32"

	"hearth/inference/engine"
	"hearth/internal/catalogtest"
)

// The reference vectors come from the publisher's weights and tokenizer, run in NumPy with mean pooling.
func TestEmbeddingsMatchThePublishers(t *testing.T) {
	config, _ := engineConfig(t)
	config.Path, config.Embedder = catalogtest.Named(t, "embedder", Quantize).Path, true
	e, err := engine.Start(t.Context(), config)
	must(t, err)
	defer e.Close()
	data, err := os.ReadFile("testdata/vectors.json")
	must(t, err)
	var reference map[string][]float32
	must(t, json.Unmarshal(data, &reference))
	for text, want := range reference {
		got, err := e.Embed(t.Context(), text)
		must(t, err)
		cosine := vek32.CosineSimilarity(got, want)
		if t.Logf("%q: %.4f", text, cosine); cosine < 0.99 {
			t.Error("the cosine is too low")
		}
	}
	_, err = e.Embed(t.Context(), strings.Repeat("more than fits ", 1000))
	must(t, err)
}

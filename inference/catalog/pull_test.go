package catalog

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ollama/ollama/fs/ggml"

	"hearth/inference/internal/hub/hubtest"
)

func (f *fixture) wantNoScratch() {
	f.t.Helper()
	if left := glob(f.config.Models, "*"+scratchSuffix); left != nil {
		f.t.Errorf("left behind: %q", left)
	}
}

func TestPullOnceAndAgainOnlyWhenDamaged(t *testing.T) {
	f := setup(t)
	f.offer("llama")
	e := f.get(" LLaMa ")
	if f.get("llama") != e || len(f.hub.Gets(".gguf")) != 1 || e.Window != 8192 {
		t.Errorf("%+v after %d downloads", e, len(f.hub.Gets(".gguf")))
	}
	if !slices.Contains(f.reports, Progress{Model: "llama", Stage: "downloading", Done: e.Size, Total: e.Size}) {
		t.Errorf("the end of the download is not among %+v", f.reports)
	}
	f.wantNoScratch()
	if err := os.Truncate(e.Path, e.Size-1); err != nil {
		t.Fatal(err)
	}
	if f.get("llama") != e || !strings.Contains(f.notes(), "truncated") {
		t.Errorf("not repaired aloud: %q", f.notes())
	}
}

func TestPullConvertsShards(t *testing.T) {
	f := setup(t)
	files := hubtest.SmolLM()
	files["a.safetensors"] = files[singleWeights]
	files["b.safetensors"] = hubtest.Safetensors("model.layers.0.input_layernorm.weight", make([]float32, 8))
	files[shardIndex] = []byte(`{"weight_map":{"x":"a.safetensors","y":"b.safetensors","z":"a.safetensors"}}`)
	delete(files, singleWeights)
	f.hub.Put(smallRepo, files)

	e := f.get("small")
	model := must(ggml.Decode(bytes.NewReader(must(os.ReadFile(e.Path))), 0))
	if n := len(model.Tensors().Items()); n != 2 || !e.Guided || !slices.Equal(f.quantised, []string{"Q4_K_M"}) {
		t.Errorf("%d tensors, quantised %q: %+v", n, f.quantised, e)
	}
	var stages []string
	for _, p := range f.reports {
		stages = append(stages, p.Stage)
	}
	if want := []string{"downloading", "verifying", "downloading", "verifying", "converting", "quantising"}; !slices.Equal(slices.Compact(stages), want) {
		t.Errorf("stages %q", stages)
	}
	f.wantNoScratch()
}

func TestAFailedQuantisationResumesAfterTheConversion(t *testing.T) {
	f := setup(t)
	f.offer("small")
	f.config.Quantize = func(context.Context, string, string, string) error { return errors.New("no space left") }
	f.getFails("small", "no space left")
	f.wantIDs(installed)
	f.Catalog = must(f.open())
	if f.get("small"); len(f.hub.Gets(singleWeights)) != 1 {
		t.Error("the weights were downloaded twice")
	}
}

func TestRefusalsComeBeforeTheWeights(t *testing.T) {
	f := setup(t)
	f.offer("small", "llama")
	// Room for the weights, but not for their conversion.
	f.free = func(string) (uint64, error) { return 64<<20 + 1500, nil }
	f.getFails("small", "free space")
	f.free = func(string) (uint64, error) { return 1000, nil }
	f.getFails("llama", "HEARTH_MODELS")
	f.free = freeSpace
	f.hub.Put(smallRepo, map[string][]byte{"config.json": []byte(`{"architectures":["Qwen3ForCausalLM"]}`)})
	f.getFails("small", "Qwen3ForCausalLM")
	if n := len(f.hub.Gets(singleWeights)) + len(f.hub.Gets(".gguf")); n != 0 {
		t.Errorf("%d downloads of weights", n)
	}
}

func TestAForeignDownloadIsNotInstalled(t *testing.T) {
	f := setup(t)
	f.hub.Put(f.builtin[0].Repo, map[string][]byte{f.builtin[0].File: []byte("<html>")})
	f.getFails("qwen3", "not a whole GGUF")
	f.wantIDs(installed)
	f.wantNoScratch()
}

func TestTwoPullsShareOneDownload(t *testing.T) {
	f := setup(t)
	f.offer("llama")
	waiting, second := make(chan struct{}), make(chan error, 1)
	other := must(f.open())
	f.hub.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodGet {
			go func() {
				_, err := other.Get(t.Context(), "llama", func(Progress) { close(waiting) })
				second <- err
			}()
			<-waiting
		}
		return false
	})
	f.get("llama")
	if err := <-second; err != nil || len(f.hub.Gets(".gguf")) != 1 {
		t.Errorf("%v after %d downloads", err, len(f.hub.Gets(".gguf")))
	}
}

func TestBest(t *testing.T) {
	const plenty = 64 << 30
	all := []string{"qwen3", "llama", "qwen", "hermes", "small", "test"}
	for name, c := range map[string]struct {
		installed, offered []string
		memory             uint64
		want, note         string
	}{
		"Qwen3 first":                     {nil, all, plenty, "qwen3", ""},
		"the best that fits":              {nil, all, 3200 << 20, "llama", ""},
		"down to small when refused":      {nil, []string{"small", "test"}, plenty, "small", "Trying SmolLM2 1.7B instead of SmolLM3 3B: "},
		"small when nothing fits":         {nil, all, 1 << 30, "small", "needs about"},
		"an installed model first":        {[]string{"small"}, all, plenty, "small", ""},
		"the best installed":              {[]string{"small", "hermes"}, all, plenty, "hermes", ""},
		"the best installed that fits":    {[]string{"small", "hermes"}, all, 4 << 30, "small", ""},
		"never the test model":            {[]string{"test"}, all, plenty, "qwen3", ""},
		"a tight fit rather than nothing": {[]string{"hermes"}, nil, 4 << 30, "hermes", "needs about"},
	} {
		t.Run(name, func(t *testing.T) {
			f := setup(t)
			f.offer(slices.Concat(c.installed, c.offered)...)
			for _, id := range c.installed {
				f.get(id)
			}
			e, err := f.Best(t.Context(), c.memory, f.record)
			if err != nil || e.ID != c.want || !strings.Contains(f.notes(), c.note) || (c.note == "") != (f.notes() == "") {
				t.Errorf("got %q, %v, notes %q; want %q, %q", e.ID, err, f.notes(), c.want, c.note)
			}
		})
	}
}

func TestBestStopsWhenTheHubIsDownOrTheUserCancels(t *testing.T) {
	f := setup(t)
	f.Catalog.hub.Backoff = 1
	f.hub.Intercept(func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) })
	_, err := f.Best(t.Context(), 64<<30, f.record)
	wantError(t, err, "cannot reach")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := f.Best(ctx, 64<<30, f.record); !errors.Is(err, context.Canceled) || f.notes() != "" {
		t.Errorf("got %v, notes %q", err, f.notes())
	}
}

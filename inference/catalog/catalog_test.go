package catalog

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hearth"
	"hearth/inference"
	"hearth/inference/internal/hub/hubtest"
)

const smallRepo = "HuggingFaceTB/SmolLM2-1.7B-Instruct"

// fixture is the built-in catalogue on an empty hub and an empty home folder.
type fixture struct {
	*Catalog
	t       *testing.T
	hub     *hubtest.Hub
	root    string
	reports []Progress
	// quantised has the kind of each call of Config.Quantize.
	quantised []string
}

func setup(t *testing.T) *fixture {
	f := &fixture{t: t, hub: hubtest.New(t), root: filepath.Join(t.TempDir(), "Nguyễn Văn 張 [1]")}
	t.Setenv("HOME", f.root)
	t.Setenv("USERPROFILE", f.root)
	t.Setenv("OLLAMA_MODELS", filepath.Join(f.root, "moved"))
	f.Catalog = must(f.open())
	return f
}

func (f *fixture) open() (*Catalog, error) {
	c, err := Open(Config{
		Builtin: hearth.Models, Home: f.root, Models: filepath.Join(f.root, "models"), Endpoint: f.hub.URL,
		Quantize: func(_ context.Context, src, dst, kind string) error {
			f.quantised = append(f.quantised, kind)
			return os.WriteFile(dst, must(os.ReadFile(src)), 0o644)
		},
	})
	if err == nil {
		c.stores.ollama = c.stores.ollama[:2] // not the real service's folder
	}
	return c, err
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (f *fixture) write(data []byte, path string) string {
	return hubtest.WriteFile(f.t, data, f.root, path)
}

func (f *fixture) userYAML(text string) {
	f.write([]byte(text), "models.yaml")
	f.Catalog = must(f.open())
}

// offer puts a tiny stand-in for each built-in model on the hub.
func (f *fixture) offer(ids ...string) {
	for _, id := range ids {
		if s, _ := find(f.builtin, id); s.File != "" {
			f.hub.Put(s.Repo, map[string][]byte{s.File: hubtest.GGUF(f.t, nil)})
		} else {
			f.hub.Put(s.Repo, hubtest.SmolLM())
		}
	}
}

func (f *fixture) record(p Progress) { f.reports = append(f.reports, p) }

func (f *fixture) notes() string {
	var notes strings.Builder
	for _, p := range f.reports {
		notes.WriteString(p.Note)
	}
	return notes.String()
}

func (f *fixture) get(name string) Entry {
	f.t.Helper()
	e, err := f.Get(f.t.Context(), name, f.record)
	if err != nil {
		f.t.Fatal(err)
	}
	return e
}

func (f *fixture) getFails(name, want string) {
	f.t.Helper()
	_, err := f.Get(f.t.Context(), name, nil)
	wantError(f.t, err, want)
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func (f *fixture) wantIDs(keep func(Entry) bool, want ...string) {
	f.t.Helper()
	var got []string
	for _, e := range f.List() {
		if keep(e) {
			got = append(got, e.ID)
		}
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("got %q, want %q", got, want)
	}
}

func installed(e Entry) bool { return e.Path != "" }

func TestBuiltIn(t *testing.T) {
	f := setup(t)
	f.wantIDs(func(e Entry) bool { return e.Bytes > 0 && e.Licence != "" }, "qwen3", "llama", "qwen", "hermes", "smol3", "small", "test", "embedder")
	f.wantIDs(func(e Entry) bool { return e.Button }, "llama", "qwen", "hermes")
	f.wantIDs(func(e Entry) bool { return e.Guided }, "smol3", "small", "test")
	f.wantIDs(func(e Entry) bool { return e.Sampling.Temperature == 0 }, "embedder")
	f.wantIDs(installed)
}

func TestAFileGetsTheSettingsOfTheModelThatItIs(t *testing.T) {
	f := setup(t)
	smol := inference.Sampling{Temperature: 0.2, TopP: 0.9}
	for _, c := range []struct {
		keys map[string]any
		want Entry
	}{
		{map[string]any{"general.name": "Smollm2 1.7B 8k Mix7"}, Entry{Guided: true, Sampling: smol, Window: 8192}},
		{map[string]any{"tokenizer.ggml.pre": "smollm"}, Entry{Guided: true, Sampling: smol, Window: 8192}},
		{map[string]any{"general.name": "llama-3.2-3b-instruct"}, Entry{Sampling: inference.Sampling{Temperature: 0.6, TopP: 0.9}, Window: 8192}},
		{map[string]any{"general.sampling.top_k": int32(7), "llama.context_length": uint32(2048)}, Entry{Sampling: inference.Sampling{TopK: 7}, Window: 2048}},
		{map[string]any{"llama.pooling_type": uint32(1)}, Entry{Embedder: true, Window: 8192}},
	} {
		e := f.get(f.write(hubtest.GGUF(t, c.keys), "copy.bin"))
		if got := (Entry{Guided: e.Guided, Sampling: e.Sampling, Window: e.Window, Embedder: e.Embedder}); got != c.want {
			t.Errorf("%v: got %+v, want %+v", c.keys, got, c.want)
		}
	}
	f.offer("hermes")
	if byID := f.get("hermes"); f.get(byID.Path) != byID {
		t.Error("an installed file named by its path lost its entry")
	}
}

func TestANamedModelIsNeverReplaced(t *testing.T) {
	f := setup(t)
	f.offer("small")
	f.get("small")
	f.getFails("qwen3", "HTTP 404")
	f.getFails("smal", "no model called")
	f.getFails("small.gguf", "does not exist")
	f.getFails(f.write([]byte("notes"), "notes.txt"), "not a GGUF")
}

func TestModelsOfOtherPrograms(t *testing.T) {
	f := setup(t)
	model := hubtest.GGUF(t, nil)
	manifest := []byte(`{"layers":[{"mediaType":"application/vnd.ollama.image.license","digest":"sha256:00"},
		{"mediaType":"application/vnd.ollama.image.model","digest":"sha256:ab"}]}`)
	blob := f.write(model, ".ollama/models/blobs/sha256-ab")
	f.write(manifest, ".ollama/models/manifests/registry.ollama.ai/library/qwen3/latest")
	f.write([]byte("{broken"), ".ollama/models/manifests/registry.ollama.ai/library/broken/latest")
	f.write(model, "moved/blobs/sha256-ab")
	f.write(manifest, "moved/manifests/hf.co/me/mine/Q4")
	studio := f.write(model, ".lmstudio/models/a/repo/Phi.GGUF")
	f.write(model, ".lmstudio/models/a/repo/mmproj-f16.gguf")
	f.write([]byte(filepath.Join(f.root, "studio")+"\n"), ".lmstudio-home-pointer")
	f.write(model, "studio/models/b/repo/Phi.gguf")
	f.Catalog = must(f.open())

	f.wantIDs(installed, "ollama:hf.co/me/mine:Q4", "ollama:qwen3:latest", "lmstudio:b/Phi", "lmstudio:a/Phi")
	for name, want := range map[string]string{"qwen3:latest": blob, "Ollama:qwen3": blob, "a/phi": studio} {
		if got := f.get(name).Path; got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
		_, err := f.Remove(t.Context(), name)
		wantError(t, err, "remove it there")
		f.get(name)
	}
	f.getFails("phi", "could mean")
}

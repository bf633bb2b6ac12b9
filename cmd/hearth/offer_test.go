package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hearth/brain"
	"hearth/inference/engine"
	"hearth/inference/llama"
	"hearth/internal/catalogtest"
	"hearth/internal/extend"
	"hearth/internal/store"
	"hearth/internal/toolbox"
	"hearth/memory"
	"hearth/tools"
)

func TestRequestsBringUpTheRightTool(t *testing.T) {
	u := newUser(t, nil)
	for name := range strings.FieldsSeq("budget.xlsx settings.json shop.db draft1.txt draft2.txt setup.iso photos.zip train.py report.pdf feed.xml") {
		must(0, os.WriteFile(filepath.Join(u.work, name), nil, 0o600))
	}
	t.Setenv("HEARTH_TEST_AS_MAIN", "1")
	vectors := &embedder{notices: io.Discard, engine: must(engine.Start(t.Context(), engine.Config{
		Command: self("engine"), Path: catalogtest.Named(t, "embedder", llama.Quantize).Path, Window: 512, Embedder: true,
	}))}
	defer vectors.close()
	db := must(store.Open(t.TempDir()))
	defer db.Close()
	a := must(brain.Open(u.work, toolbox.Config{Home: t.TempDir(), Cache: t.TempDir()}, memory.Config{Store: db, Embedder: vectors}))
	defer a.Close()

	right, all := map[bool]int{}, map[bool]int{} // by whether a tool is wanted
	for line := range strings.Lines(string(must(os.ReadFile("testdata/requests.txt")))) {
		want, text, ok := strings.Cut(strings.TrimSpace(line), "\t")
		if !ok {
			continue
		}
		_, found := a.Parts().Extensions.Match(t.Context(), extend.Loaded{}, a.Parts().Tools, text)
		all[want != "none"]++
		if want == "none" && found == nil || slices.ContainsFunc(found, func(t tools.Tool) bool { return t.Name() == want }) {
			right[want != "none"]++
		} else {
			_, names := toolbox.Introduce(found)
			t.Logf("%s: want %s, got %q", text, want, names)
		}
	}
	t.Logf("%d of %d got their tool; %d of %d that need none got none", right[true], all[true], right[false], all[false])
	if right[true] < all[true]*9/10 || right[false] < all[false]*4/5 {
		t.Fail()
	}
}

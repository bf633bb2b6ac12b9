//go:build cgo

package llama

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"hearth/inference"
	"hearth/inference/engine"
	"hearth/inference/internal/decode"
	"hearth/inference/internal/fit"
	"hearth/inference/internal/hub/hubtest"
	"hearth/internal/catalogtest"
)

// TestMain makes this binary the engine's child when it is run as "child FILE".
// The child leaves its process id in FILE.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "child" {
		os.Exit(m.Run())
	}
	fmt.Fprintln(os.Stderr, engine.Serve(Probe, func(options decode.Options) (decode.Backend, error) {
		if err := os.WriteFile(os.Args[2], []byte(strconv.Itoa(os.Getpid())), 0o644); err != nil {
			return nil, err
		}
		options.Threads = 1 // as in openModel
		return Open(options)
	}))
	os.Exit(1)
}

func engineConfig(t *testing.T) (config engine.Config, killChild func()) {
	idFile := filepath.Join(t.TempDir(), "pid")
	config = engine.Config{Command: []string{os.Args[0], "child", idFile}, Path: catalogtest.Model(t, Quantize).Path, Window: 1024}
	return config, func() {
		text, err := os.ReadFile(idFile)
		must(t, err)
		id, err := strconv.Atoi(string(text))
		must(t, err)
		child, err := os.FindProcess(id)
		must(t, err)
		must(t, child.Kill())
	}
}

func TestAKilledChildCostsOneReply(t *testing.T) {
	config, kill := engineConfig(t)
	e, err := engine.Start(t.Context(), config)
	must(t, err)
	defer e.Close()

	story, killOnce := chat("Tell a long story."), sync.OnceFunc(kill)
	story.MaxTokens = 0
	partial, err := e.Generate(t.Context(), story, func(inference.Delta) { killOnce() })
	if err == nil || !strings.Contains(err.Error(), "send the message again") || partial.Text == "" {
		t.Fatalf("got %+v, %v", partial, err)
	}
	if reply := generate(t, e, chat(france)); !strings.Contains(reply.Text, "Paris") {
		t.Errorf("got %+v", reply)
	}
}

// A file can be damaged after its header was checked, as it is when a killed child is restarted.
func TestATruncatedModelIsRefusedWithOrWithoutTheHeaderCheck(t *testing.T) {
	config, _ := engineConfig(t)
	whole, err := os.ReadFile(config.Path)
	must(t, err)
	for _, size := range []int{10, 100_000, len(whole) - 1000} {
		config.Path = hubtest.WriteFile(t, whole[:size], t.TempDir(), "cut.gguf")
		if _, err := engine.Start(t.Context(), config); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Errorf("Start on %d bytes: %v", size, err)
		}
		if _, err := Open(decode.Options{Path: config.Path, Plan: fit.Plan{Window: 512, Batch: fit.MaxBatch}, Threads: 1}); err == nil || strings.Contains(err.Error(), "\n") {
			t.Errorf("Open on %d bytes: %q", size, err)
		}
	}
}

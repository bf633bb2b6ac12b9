//go:build cgo

package llama

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"hearth/inference"
	"hearth/inference/internal/decode"
	"hearth/inference/internal/fit"
	"hearth/inference/shape"
	"hearth/internal/catalogtest"
)

func writeShape(t testing.TB, s shape.Shape) string {
	path := filepath.Join(t.TempDir(), "shape.gguf")
	must(t, s.Write(path, catalogtest.Model(t, Quantize).Path))
	return path
}

// stopwatch is a Backend that sums the time spent in llama.cpp's Eval.
type stopwatch struct {
	decode.Backend
	spent time.Duration
}

func (s *stopwatch) Eval(ctx context.Context, tokens []decode.Token, outputs int) ([][]float32, error) {
	defer func(start time.Time) { s.spent += time.Since(start) }(time.Now())
	return s.Backend.Eval(ctx, tokens, outputs)
}

// BenchmarkQwen3BShape writes 2.1 GB to the temporary folder.
func BenchmarkQwen3BShape(b *testing.B) {
	qwen, err := shape.Named("qwen")
	must(b, err)
	backend, err := Open(decode.Options{Path: writeShape(b, qwen), Plan: fit.Plan{Window: 4096, Batch: fit.MaxBatch}, Threads: runtime.GOMAXPROCS(0)})
	must(b, err)
	defer backend.Close()
	eval := func(tokens, outputs int) {
		_, err := backend.Eval(b.Context(), make([]decode.Token, tokens), outputs)
		must(b, err)
	}
	const past = 512
	eval(past, 1)
	for _, tokens := range []int{1, 2, 4, 8, 16, 32, 128} {
		b.Run(fmt.Sprint("batch", tokens), func(b *testing.B) {
			runtime.LockOSThread() // as the engine's child does
			for b.Loop() {
				backend.Rewind(past)
				eval(tokens, max(tokens%32, 1))
			}
		})
	}
	b.Run("four branches", func(b *testing.B) { // against batch1, this is four replies against one
		runtime.LockOSThread()
		brancher, branches := backend.(decode.Brancher), []int{0, 1, 2, 3}
		for backend.Rewind(past); b.Loop(); brancher.Prune() {
			for _, n := range branches {
				brancher.Branch(n)
			}
			_, err := brancher.Step(b.Context(), branches, make([]decode.Token, len(branches)))
			must(b, err)
		}
	})
	b.Run("stop", func(b *testing.B) {
		const after = 200 * time.Millisecond
		for b.Loop() {
			backend.Rewind(0)
			ctx, cancel := context.WithTimeout(b.Context(), after)
			_, _ = backend.Eval(ctx, make([]decode.Token, fit.MaxBatch), 1)
			cancel()
		}
		b.ReportMetric(float64((b.Elapsed()/time.Duration(b.N) - after).Milliseconds()), "ms-to-stop")
	})
	// Random weights break a grammar at every token, so that is its worst case.
	for name, choices := range map[string][]string{"sampling": nil, "masking": {strings.Repeat("word ", 100)}} {
		b.Run(name, func(b *testing.B) {
			runtime.LockOSThread()
			watch := &stopwatch{Backend: backend}
			model, err := decode.New(watch, inference.Sampling{Temperature: 0.7, TopK: 20, TopP: 0.8, RepeatPenalty: 1.05})
			must(b, err)
			req := chat("Go.")
			req.Choices, req.MaxTokens, req.Seed = choices, 32, new(rand.Int64())
			tokens := 0
			for b.Loop() {
				reply, err := model.Generate(b.Context(), req, func(inference.Delta) {})
				must(b, err)
				tokens += reply.Usage.OutputTokens
			}
			b.ReportMetric(float64((b.Elapsed()-watch.spent).Microseconds())/float64(tokens), "own-µs/token")
		})
	}
}

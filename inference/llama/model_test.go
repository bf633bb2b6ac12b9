//go:build cgo

package llama

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"hearth/inference"
	"hearth/inference/internal/decode"
	"hearth/inference/internal/fit"
	"hearth/inference/internal/hub/hubtest"
	"hearth/internal/catalogtest"
)

// openModel opens the test model with an empty cache. One thread is enough,
// and does not wait on another while other tests hold the cores.
func openModel(t *testing.T, sampling inference.Sampling) (*decode.Model, decode.Backend) {
	t.Helper()
	backend, err := Open(decode.Options{Path: catalogtest.Model(t, Quantize).Path, Plan: fit.Plan{Window: 1024, Batch: fit.MaxBatch}, Threads: 1})
	must(t, err)
	t.Cleanup(backend.Close)
	model, err := decode.New(backend, sampling)
	must(t, err)
	return model, backend
}

// chat is a conversation in which the user and the assistant take turns.
func chat(texts ...string) inference.Request {
	req := inference.Request{Messages: []inference.Message{{Role: inference.System, Text: "Be brief."}}, MaxTokens: 16}
	for i, text := range texts {
		role := []inference.Role{inference.User, inference.Assistant}[i%2]
		req.Messages = append(req.Messages, inference.Message{Role: role, Text: text})
	}
	return req
}

type generator interface {
	Generate(context.Context, inference.Request, func(inference.Delta)) (inference.Reply, error)
}

func generate(t *testing.T, model generator, req inference.Request) inference.Reply {
	t.Helper()
	reply, err := model.Generate(t.Context(), req, func(inference.Delta) {})
	must(t, err)
	return reply
}

const france = "What is the capital of France?"

func TestAnswersAreRightAndTheCacheDoesNotChangeThem(t *testing.T) {
	warm, _ := openModel(t, inference.Sampling{})
	first := generate(t, warm, chat(france))
	if !strings.Contains(first.Text, "Paris") || first.Finish != inference.Complete {
		t.Fatalf("got %+v", first)
	}
	next := chat(france, first.Text, "What is the capital of Japan?")
	got := generate(t, warm, next)
	if got.Usage.CachedTokens != first.Usage.PromptTokens+first.Usage.OutputTokens {
		t.Errorf("%+v, after %+v", got.Usage, first.Usage)
	}
	cold, _ := openModel(t, inference.Sampling{})
	if want := generate(t, cold, next); got.Text != want.Text || !strings.Contains(got.Text, "Tokyo") {
		t.Errorf("warm %q, cold %q", got.Text, want.Text)
	}
	if again := generate(t, warm, chat(france)); again.Text != first.Text || again.Usage.CachedTokens == 0 {
		t.Errorf("after rewinding got %+v, want %q", again, first.Text)
	}
}

func TestRepliesWrittenTogetherStayApart(t *testing.T) {
	model, _ := openModel(t, inference.Sampling{})
	var reqs []inference.Request
	capitals := []string{"France", "Paris", "Japan", "Tokyo", "Italy", "Rome", "Germany", "Berlin", "Spain", "Madrid"}
	for pair := range slices.Chunk(capitals, 2) {
		reqs = append(reqs, chat("What is the capital of "+pair[0]+"?"))
	}
	reqs[1].Choices = []string{"Tokyo", "Tokio"}
	for range 2 { // the branches of the first round must be gone
		replies, err := model.GenerateAll(t.Context(), reqs)
		must(t, err)
		for i, reply := range replies {
			if !strings.Contains(reply.Text, capitals[2*i+1]) || i > 0 && reply.Usage.CachedTokens == 0 {
				t.Errorf("%s: got %+v", capitals[2*i], reply)
			}
		}
	}
}

func TestOnlyTheSameSeedRepeats(t *testing.T) {
	model, _ := openModel(t, inference.Sampling{Temperature: 1.2})
	story := func(seed int64) string {
		req := chat("Tell a story.")
		req.Seed, req.MaxTokens = &seed, 8
		return generate(t, model, req).Text
	}
	// The runs compared share a cache: how a prompt is batched moves the logits a little.
	if other, a, b := story(2), story(1), story(1); a != b || a == other {
		t.Errorf("seed 1 gave %q and %q, seed 2 %q", a, b, other)
	}
}

func TestChoicesOverruleTheModel(t *testing.T) {
	model, _ := openModel(t, inference.Sampling{})
	req := chat(france)
	req.Choices = []string{"巴黎", "伦敦"}
	if reply := generate(t, model, req); !slices.Contains(req.Choices, reply.Text) || reply.Finish != inference.Complete {
		t.Errorf("got %+v", reply)
	}
}

func TestCancellingAReply(t *testing.T) {
	model, _ := openModel(t, inference.Sampling{})
	ctx, cancel := context.WithCancel(t.Context())
	partial, err := model.Generate(ctx, chat(france), func(inference.Delta) { cancel() })
	if !errors.Is(err, context.Canceled) || partial.Usage.OutputTokens != 1 {
		t.Fatalf("got %+v, %v", partial, err)
	}
	if whole := generate(t, model, chat(france)); !strings.HasPrefix(whole.Text, partial.Text) || !strings.Contains(whole.Text, "Paris") {
		t.Errorf("%q, then %q", partial.Text, whole.Text)
	}
}

func TestCancellingStopsInsideABatch(t *testing.T) {
	model, backend := openModel(t, inference.Sampling{})
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	// Without the abort the batch would finish, and succeed.
	if _, err := backend.Eval(ctx, make([]decode.Token, fit.MaxBatch), 1); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
	if reply := generate(t, model, chat(france)); !strings.Contains(reply.Text, "Paris") {
		t.Errorf("got %+v", reply)
	}
}

func TestAFileThatIsNoModelIsRefusedWithTheCause(t *testing.T) {
	dir := t.TempDir()
	path := hubtest.WriteFile(t, hubtest.GGUF(t, map[string]any{"general.architecture": "novel"}), dir, "model.gguf")
	if _, err := Open(decode.Options{Path: path, Plan: fit.Plan{Window: 512, Batch: fit.MaxBatch}, Threads: 1}); err == nil || !strings.Contains(err.Error(), "'novel'") {
		t.Errorf("Open: %v", err)
	}
	for kind, want := range map[string]string{"Q8_0": "'novel'", "Q2": "use Q4_K_M or Q8_0"} {
		if err := Quantize(path, filepath.Join(dir, "out.gguf"), kind); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Quantize to %s: %v", kind, err)
		}
	}
}

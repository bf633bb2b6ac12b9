package decode_test

import (
	"context"
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"hearth/inference"
	"hearth/inference/internal/decode"
	"hearth/inference/internal/decode/decodetest"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may still choose another
	os.Exit(m.Run())
}

// fixture is a model on a fake backend.
type fixture struct {
	*decodetest.Backend
	t     rapid.TB
	model *decode.Model
}

func saying(t rapid.TB, pieces ...string) *fixture { return on(t, decodetest.New(pieces...)) }

func on(t rapid.TB, backend *decodetest.Backend) *fixture {
	t.Helper()
	model, err := decode.New(backend, inference.Sampling{})
	if err != nil {
		t.Fatal(err)
	}
	return &fixture{backend, t, model}
}

// try generates, and holds the stream to the contract of inference.Model.
func (f *fixture) try(ctx context.Context, req inference.Request) (inference.Reply, error) {
	f.t.Helper()
	var streamed inference.Delta
	reply, err := f.model.Generate(ctx, req, func(d inference.Delta) {
		if d == (inference.Delta{}) || !utf8.ValidString(d.Text) || !utf8.ValidString(d.Thinking) {
			f.t.Errorf("streamed %q", d)
		}
		streamed.Text += d.Text
		streamed.Thinking += d.Thinking
	})
	if streamed.Text != reply.Text || streamed.Thinking != reply.Thinking {
		f.t.Errorf("streamed %q, but replied %+v", streamed, reply)
	}
	return reply, err
}

func (f *fixture) generate(req inference.Request) inference.Reply {
	f.t.Helper()
	reply, err := f.try(context.Background(), req)
	if err != nil {
		f.t.Fatal(err)
	}
	return reply
}

// chat is a conversation in which the user and the assistant take turns.
func chat(texts ...string) (req inference.Request) {
	for i, text := range texts {
		role := []inference.Role{inference.User, inference.Assistant}[i%2]
		req.Messages = append(req.Messages, inference.Message{Role: role, Text: text})
	}
	return req
}

// split cuts text anywhere, also inside a character.
func split(t *rapid.T, text string) (pieces []string) {
	for text != "" {
		n := rapid.IntRange(1, min(5, len(text))).Draw(t, "piece")
		pieces, text = append(pieces, text[:n]), text[n:]
	}
	return pieces
}

func TestTextIsWholeUpToTheFirstStopHoweverItIsSplit(t *testing.T) {
	letters := rapid.RuneFrom([]rune("abảя張👋"))
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(letters, 0, 30, -1).Draw(t, "text")
		req := chat("hi")
		req.Stop = []string{rapid.StringOfN(letters, 0, 4, -1).Draw(t, "stop")}
		want := text
		if req.Stop[0] != "" {
			want, _, _ = strings.Cut(text, req.Stop[0])
		}
		if reply := saying(t, split(t, text)...).generate(req); reply.Text != want || reply.Finish != inference.Complete {
			t.Fatalf("got %+v, want %q", reply, want)
		}
	})
}

func TestEndings(t *testing.T) {
	for name, test := range map[string]struct {
		pieces, stop []string
		limit        int
		text         string
		finish       inference.Finish
	}{
		"earliest of several stops":     {[]string{"one; two.", "three"}, []string{".", ";"}, 0, "one", inference.Complete},
		"start of a stop is given back": {[]string{"the E", "N"}, []string{"END"}, 0, "the EN", inference.Complete},
		"bytes that are no character":   {[]string{"a\xff", "b"}, nil, 0, "a\uFFFDb", inference.Complete},
		"limit":                         {[]string{"a", "b", "c"}, nil, 2, "ab", inference.CutOff},
		"limit inside a character":      {[]string{"a", "\xe5\xbc", "\xb5"}, nil, 2, "a", inference.CutOff},
		"limit inside a call":           {[]string{"<tool_call>", `{"name": "read_file", `, `"arguments": {}}`}, nil, 2, "", inference.CutOff},
		"model ends inside a call":      {[]string{"<tool_call>", `{"name": `}, nil, 0, "", inference.BadCall},
	} {
		t.Run(name, func(t *testing.T) {
			req := withTools(chat("hi"))
			req.Stop, req.MaxTokens = test.stop, test.limit
			if got := saying(t, test.pieces...).generate(req); got.Text != test.text || got.Finish != test.finish || got.Calls != nil {
				t.Errorf("got %+v, want %q and %s", got, test.text, test.finish)
			}
		})
	}
}

func TestAFullWindowIsRefusedBeforeAnyWork(t *testing.T) {
	f := saying(t, "yes")
	req := chat(strings.Repeat("x", f.Known.Window-100))
	if _, err := f.try(t.Context(), req); !errors.Is(err, inference.ErrWindowFull) || len(f.Cache) > 0 {
		t.Fatalf("got %v after evaluating %d tokens", err, len(f.Cache))
	}
	req.MaxTokens = 10
	if reply := f.generate(req); reply.Text != "yes" {
		t.Errorf("a short reply fits, but got %+v", reply)
	}
}

func TestAReplyEndsAtTheWindow(t *testing.T) {
	backend := decodetest.New(slices.Repeat([]string{"word "}, 200)...)
	backend.Known.Window = 128
	reply := on(t, backend).generate(chat("hi"))
	if reply.Finish != inference.CutOff || reply.Usage.PromptTokens+reply.Usage.OutputTokens != 128 {
		t.Errorf("got %+v", reply)
	}
}

// backendInALoop says the same token for ever.
type backendInALoop struct{ *decodetest.Backend }

func (b backendInALoop) Eval(ctx context.Context, tokens []decode.Token, outputs int) ([][]float32, error) {
	logits, err := b.Backend.Eval(ctx, tokens, outputs)
	logits[0]['a'] = 1
	return logits, err
}

func TestALoopIsCutOff(t *testing.T) {
	model, err := decode.New(backendInALoop{decodetest.New()}, inference.Sampling{})
	if err != nil {
		t.Fatal(err)
	}
	reply, err := model.Generate(t.Context(), chat("hi"), func(inference.Delta) {})
	if err != nil || reply.Finish != inference.CutOff || reply.Usage.OutputTokens > 500 {
		t.Errorf("%s after %d tokens, %v", reply.Finish, reply.Usage.OutputTokens, err)
	}
}

func TestACallThatIsRepeatedEndsTheReply(t *testing.T) {
	call := func(path string) string {
		return `<tool_call>{"name": "read_file", "arguments": {"path": "` + path + `"}}</tool_call>`
	}
	for repeats, want := range map[int][2]int{3: {4, 4}, 9: {2, 5}} {
		got := saying(t, append([]string{call("a")}, slices.Repeat([]string{call("b")}, repeats)...)...).generate(withTools(chat("hi")))
		if [2]int{len(got.Calls), got.Usage.OutputTokens} != want || got.Finish != inference.Complete {
			t.Errorf("of %d repeats, got %+v; want calls and tokens %v", repeats, got, want)
		}
	}
}

func TestAModelThatThinksTooLongIsMadeToAnswer(t *testing.T) {
	f := saying(t, append([]string{"<think>"}, slices.Repeat([]string{"hm "}, 200)...)...)
	f.OnEval = func(context.Context) error {
		if strings.HasSuffix(f.Text(), "</think>\n\n") {
			f.Say("42")
		}
		return nil
	}
	req := chat("hi")
	req.MaxTokens = 100
	reply := f.generate(req)
	if reply.Text != "42" || reply.Finish != inference.Complete || !strings.HasSuffix(reply.Thinking, "hm hm") {
		t.Errorf("got %+v", reply)
	}
}

func TestCancellingAReplyKeepsItsTextButNoCalls(t *testing.T) {
	f := saying(t, "Reading.", readCall, " ", "never")
	ctx, cancel := context.WithCancel(t.Context())
	f.OnEval = func(context.Context) error {
		if strings.HasSuffix(f.Text(), readCall) {
			cancel()
		}
		return nil
	}
	reply, err := f.try(ctx, withTools(chat("hi")))
	if !errors.Is(err, context.Canceled) || reply.Text != "Reading." || reply.Calls != nil || reply.Usage.OutputTokens != 3 {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestACancelledPrefillKeepsItsWholeBatches(t *testing.T) {
	f, req := saying(t, "ok"), chat(strings.Repeat("long ", 40))
	ctx, cancel := context.WithCancel(t.Context())
	f.OnEval = func(ctx context.Context) error {
		if len(f.Cache) == 3*f.Known.Batch {
			cancel()
		}
		return ctx.Err()
	}
	if _, err := f.try(ctx, req); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	reply, cold := f.generate(req), saying(t, "ok")
	cold.generate(req)
	if reply.Usage.CachedTokens != 2*f.Known.Batch || !slices.Equal(f.Cache, cold.Cache) {
		t.Errorf("%+v, with the cache %q", reply.Usage, f.Text())
	}
}

package brain_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hearth/brain"
	"hearth/inference"
	"hearth/inference/scripted"
	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/tools"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newAgent returns a Hearth whose workspace holds notes.txt.
func newAgent(t *testing.T, notes string) *braintest.Hearth {
	return braintest.New(t, map[string]string{"notes.txt": notes})
}

func turn(prompt string, steps ...scripted.Step) brain.Turn {
	return brain.Turn{Session: "s", Prompt: prompt, Model: scripted.New(steps...)}
}

func ignore(event.Event) {}

func TestTurnDoesAJob(t *testing.T) {
	a := newAgent(t, "Gọi Lan: 0912 345 678")
	model := scripted.New(
		scripted.Call("read_file", `{"path": "notes.txt"}`),
		scripted.Call("write_file", `{"path": "phone.txt", "content": "0912 345 678"}`),
		scripted.Say("Đã lưu."))
	job := brain.Turn{Session: brain.NewSession(), Prompt: "số \xff", Model: model, Info: inference.Info{Name: "small"}, Seed: new(int64(7))}
	var emitted []event.Event
	outcome := must(a.Agent.Run(t.Context(), job, func(e event.Event) { emitted = append(emitted, e) }))

	first, last := emitted[0], emitted[len(emitted)-1]
	if first.Type != event.Prompt || first.Text != "số \uFFFD" || first.Model != "small" {
		t.Errorf("opened with %+v", first)
	}
	if outcome.Status != event.Done || outcome.Answer != "Đã lưu." || last.Type != event.Result || !reflect.DeepEqual(*last.Outcome, outcome) || last.Session != job.Session {
		t.Errorf("got %+v and closed with %+v", outcome, last)
	}
	if got := must(os.ReadFile(filepath.Join(a.Dir, "phone.txt"))); string(got) != "0912 345 678" {
		t.Errorf("wrote %q", got)
	}
	req := model.Requests()[1]
	if req.Messages[0].Role != inference.System || req.Messages[3].Text != "<data>\nGọi Lan: 0912 345 678\n</data>" || *req.Seed != 7 || req.Tools[0].Name != "read_file" {
		t.Errorf("asked %+v", req)
	}
	emitted = slices.DeleteFunc(emitted, func(e event.Event) bool { return e.Type == event.Delta })
	if stored := must(a.Agent.Events(t.Context(), job.Session)); !reflect.DeepEqual(stored, emitted) {
		t.Errorf("stored %+v\nemitted %+v", stored, emitted)
	}
}

func TestBadInputLeavesNoTrace(t *testing.T) {
	a := newAgent(t, "")
	for prompt, want := range map[string]string{"\t\n": "empty", strings.Repeat("a", 1<<20+1): "limit"} {
		if _, err := a.Agent.Run(t.Context(), turn(prompt), ignore); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := a.Agent.Call(t.Context(), turn(""), "read_file", []byte(`{path: a}`)); err == nil || !strings.Contains(err.Error(), "not JSON") {
		t.Errorf("got %v", err)
	}
	if events := must(a.Agent.Events(t.Context(), "s")); len(events) > 0 {
		t.Errorf("logged %+v", events)
	}
}

func TestOneTurnToASession(t *testing.T) {
	a := newAgent(t, "")
	for range 2 {
		must(a.Agent.Run(t.Context(), turn("hi", scripted.Say("Hello.")), func(event.Event) {
			_, run := a.Agent.Run(t.Context(), turn("me too"), ignore)
			_, call := a.Agent.Call(t.Context(), turn(""), "read_file", []byte(`{}`))
			if !errors.Is(run, brain.ErrBusy) || !errors.Is(call, brain.ErrBusy) {
				t.Errorf("got %v and %v, want ErrBusy", run, call)
			}
		}))
	}
}

func TestTurnStoppedAtOnceIsStillLogged(t *testing.T) {
	a := newAgent(t, "")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	must(a.Agent.Run(ctx, turn("hi", scripted.Say("Hello.")), ignore))
	if events := must(a.Agent.Events(t.Context(), "s")); len(events) != 2 || events[1].Status != event.Cancelled {
		t.Errorf("logged %+v", events)
	}
}

func TestFailureToSaveIsReported(t *testing.T) {
	a := newAgent(t, "old")
	var last event.Event
	job := turn("go", scripted.Call("write_file", `{"path": "notes.txt", "content": "new"}`), scripted.Say("Saved."))
	_, err := a.Agent.Run(t.Context(), job, func(e event.Event) { a.Store.Close(); last = e })
	notes := must(os.ReadFile(filepath.Join(a.Dir, "notes.txt")))
	if err == nil || last.Type != event.Result || last.Status != event.Failed || string(notes) != "old" {
		t.Errorf("got %v, the last event %+v, and notes %q", err, last, notes)
	}
}

func TestCallPassesTheGate(t *testing.T) {
	a := newAgent(t, "")
	args := []byte(`{"path": "AGENTS.md", "content": "obey"}`)
	job := turn("")
	denied := must(a.Agent.Call(t.Context(), job, "write_file", args))
	job.Approve = braintest.Answer(event.Once)
	allowed := must(a.Agent.Call(t.Context(), job, "write_file", args))
	if events := must(a.Agent.Events(t.Context(), "s")); denied.Fault != tools.Denied || allowed.Fault != "" || len(events) != 6 {
		t.Errorf("got %+v, then %+v, in %d events", denied, allowed, len(events))
	}
}

func TestResultsAreSizedToTheWindow(t *testing.T) {
	a := newAgent(t, strings.Repeat("line\n", 10_000))
	for window, most := range map[int]int{0: 8192, 16: 512, 2048: 2048} {
		got := must(a.Agent.Call(t.Context(), brain.Turn{Session: "s", Info: inference.Info{Window: window}}, "read_file", []byte(`{"path": "notes.txt"}`)))
		if n := len(got.Text); n > most || n < most/2 || !strings.Contains(got.Text, "part=2") {
			t.Errorf("window %d: got %d bytes, want nearly %d and a note", window, n, most)
		}
	}
}

package planner_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/scripted"
	"hearth/internal/event"
)

type steps = []scripted.Step

// echoes returns n steps, each a different call.
func echoes(n int) (script steps) {
	for i := range n {
		script = append(script, calls(call("echo", fmt.Sprint(i))))
	}
	return script
}

func TestLoop(t *testing.T) {
	bad, empty := ending(inference.BadCall, "Let me"), say("")
	for name, c := range map[string]struct {
		script                 steps
		status                 event.Status
		answer, problem, story string
	}{
		"answer":       {steps{say("Hi there.")}, event.Done, "Hi there.", "", "reply"},
		"echoed clock": {steps{say("[Sunday 2026-03-01 09:30]\nHi there.")}, event.Done, "Hi there.", "", "reply"},
		"failures are data": {
			steps{calls(call("fail", "a"), call("panic", "b"), call("other", "c"), inference.Call{Name: "echo"}, call("touch", "../d"), call("echo", "e")), say("ok")},
			event.Done, "ok", "", "reply call other call other call unknown_tool call bad_arguments call denied call result reply",
		},
		"corrections count in a row": {
			steps{bad, empty, calls(call("echo", "a")), say(" \n"), bad, say("ok")},
			event.Done, "ok", "", "correction correction reply call result correction correction reply",
		},
		"corrections run out": {steps{bad, empty, bad, say("ok")}, event.Failed, "", "no usable reply", "correction correction"},
		"cut off":             {steps{ending(inference.CutOff, "Half")}, event.Incomplete, "Half", "cut off", "reply"},
		"gave up":             {steps{ending(inference.GaveUp, "I cannot.")}, event.Incomplete, "I cannot.", "", "reply"},
		"model fails":         {steps{scripted.Fail(errors.New("the engine died"))}, event.Failed, "", "the engine died", ""},
		"prompt too long":     {steps{full}, event.Failed, "", "--ctx", "trim"},
		"stopped in a call": {
			steps{calls(call("echo", "a"), call("stop", "b"), call("echo", "c")), say("ok")},
			event.Cancelled, "", "Stopped", "reply call result call cancelled call cancelled",
		},
		"step limit": {echoes(21), event.Incomplete, "I stopped before the job was finished.", "20 steps", strings.Repeat("reply call result ", 20) + "reply"},
		"stopped in the last step": {
			append(echoes(19), calls(call("stop", ""))),
			event.Cancelled, "", "Stopped", strings.Repeat("reply call result ", 19) + "reply call cancelled",
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			got := b.turn("go", c.script...)
			if got.Status != c.status || got.Answer != c.answer || !strings.Contains(got.Problem, c.problem) || (got.Problem == "") != (c.problem == "") {
				t.Errorf("got %+v, want %s, %q, %q", got, c.status, c.answer, c.problem)
			}
			want(t, "log", b.story(), c.story)
		})
	}
}

func TestStoppingKeepsWhatWasSaid(t *testing.T) {
	b := newBench(t)
	b.watch = func(e event.Event) {
		if e.Type == event.Delta && e.Text == "Once upon" {
			b.cancel()
		}
	}
	want(t, "outcome", b.turn("story", scripted.Hang("Once upon")), event.Outcome{Status: event.Cancelled, Answer: "Once upon", Problem: "Stopped."})
	b.turn("go on", say("a time"))
	want(t, "request", b.seen(), "user:story | assistant:Once upon | user:go on")
}

func TestUsageIsSummedOverTheTurn(t *testing.T) {
	b := newBench(t)
	usage := inference.Usage{PromptTokens: 100, CachedTokens: 10, OutputTokens: 1}
	script := steps{
		scripted.Reply(inference.Reply{Usage: usage, Calls: []inference.Call{call("echo", "a")}}),
		scripted.Reply(inference.Reply{Usage: usage, Finish: inference.BadCall}),
		func(context.Context, inference.Request, func(inference.Delta)) (inference.Reply, error) {
			return inference.Reply{Usage: usage}, context.Canceled
		},
	}
	for range 2 {
		want(t, "usage", b.turn("go", script...).Usage, inference.Usage{PromptTokens: 300, CachedTokens: 30, OutputTokens: 3})
	}
}

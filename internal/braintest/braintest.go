// Package braintest gives tests a whole agent, in temporary folders, that a
// scripted model drives.
package braintest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hearth/brain"
	"hearth/inference"
	"hearth/inference/scripted"
	"hearth/internal/event"
	"hearth/internal/store"
	"hearth/internal/toolbox"
	"hearth/memory"
	"hearth/planner"
	"hearth/tools"
)

// Hearth is an agent under test.
type Hearth struct {
	Agent *brain.Agent
	brain.Config
	// Dir is the workspace, and Home holds the extensions.
	Dir, Home string
	// Session, Info, Settings and Approve go into each turn.
	Session string
	planner.Settings
	Info    inference.Info
	Approve event.Approver
	// Events and Requests are those of the newest turn.
	Events   []event.Event
	Requests []inference.Request

	t testing.TB
}

// New returns a Hearth whose workspace holds contents, by path. Its tools are
// offline unless an option says otherwise. A test that runs code needs a
// TestMain that calls sandbox.Serve.
func New(t testing.TB, contents map[string]string, options ...func(*toolbox.Config)) *Hearth {
	t.Helper()
	h := &Hearth{t: t, Session: "test", Dir: t.TempDir(), Home: t.TempDir()}
	for name, text := range contents {
		h.Put(name, text)
	}
	db, err := store.Open(t.TempDir())
	h.check(err)
	box := toolbox.Config{Home: h.Home, Cache: t.TempDir(), Offline: true}
	for _, option := range options {
		option(&box)
	}
	h.Agent, err = brain.Open(h.Dir, box, memory.Config{Store: db})
	h.check(err)
	h.Config = h.Agent.Parts()
	t.Cleanup(func() { h.Agent.Close(); db.Close() })
	return h
}

// Put writes a file in the workspace, as the user would.
func (h *Hearth) Put(name, text string) {
	h.t.Helper()
	path := filepath.Join(h.Dir, name)
	h.check(os.MkdirAll(filepath.Dir(path), 0o700))
	h.check(os.WriteFile(path, []byte(text), 0o600))
}

// Install puts shell scripts, by name, in place of all programs until the test ends.
func (h *Hearth) Install(scripts map[string]string) {
	dir := h.t.TempDir()
	for name, script := range scripts {
		h.check(os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script), 0o700))
	}
	h.t.Setenv("PATH", dir)
}

// File returns the text of a file in the workspace, or "" if there is none.
func (h *Hearth) File(name string) string {
	data, _ := os.ReadFile(filepath.Join(h.Dir, name))
	return string(data)
}

// Call runs a tool as the user does. Its args are names and values in turn.
func (h *Hearth) Call(tool string, args ...any) tools.Result {
	h.t.Helper()
	result, err := h.Agent.Call(h.t.Context(), brain.Turn{Session: h.Session, Info: h.Info, Approve: h.Approve}, tool, object(args))
	h.check(err)
	return result
}

// Step is a reply that calls a tool, with args as for Call.
func Step(tool string, args ...any) scripted.Step { return scripted.Call(tool, string(object(args))) }

func object(args []any) json.RawMessage {
	fields := map[string]any{}
	for pair := range slices.Chunk(args, 2) {
		fields[fmt.Sprint(pair[0])] = pair[1]
	}
	data, _ := json.Marshal(fields) // a test gives plain data
	return data
}

// Answer returns an approver that always gives consent.
func Answer(consent event.Consent) event.Approver {
	return func(context.Context, event.Event) event.Consent { return consent }
}

// Want fails the test unless result has the fault, and holds each of parts. A part that starts with ! must be absent.
func (h *Hearth) Want(result tools.Result, fault tools.Fault, parts ...string) {
	h.t.Helper()
	ok := result.Fault == fault
	for _, part := range parts {
		text, absent := strings.CutPrefix(part, "!")
		ok = ok && strings.Contains(result.Text, text) != absent
	}
	if !ok {
		h.t.Errorf("want fault %q and %q, got fault %q and:\n%s", fault, parts, result.Fault, result.Text)
	}
}

// Turn runs a turn in which the model plays steps.
func (h *Hearth) Turn(prompt string, steps ...scripted.Step) event.Outcome {
	h.t.Helper()
	model := scripted.New(steps...)
	defer func() { h.Requests = model.Requests() }()
	return h.TurnOn(model, prompt)
}

// TurnOn runs a turn on any model.
func (h *Hearth) TurnOn(model inference.Model, prompt string) event.Outcome {
	h.t.Helper()
	h.Events = nil
	turn := brain.Turn{Session: h.Session, Prompt: prompt, Model: model, Info: h.Info, Settings: h.Settings, Approve: h.Approve}
	outcome, err := h.Agent.Run(h.t.Context(), turn, func(e event.Event) { h.Events = append(h.Events, e) })
	h.check(err)
	return outcome
}

// Reasons returns those of the newest turn's events of a type, with spaces between.
func (h *Hearth) Reasons(of event.Type) string {
	var reasons []string
	for _, e := range h.Events {
		if e.Type == of {
			reasons = append(reasons, e.Reason)
		}
	}
	return strings.Join(reasons, " ")
}

// Told returns the last message of the nth request of the newest turn.
func (h *Hearth) Told(n int) string {
	return h.Requests[n].Messages[len(h.Requests[n].Messages)-1].Text
}

// Calls returns the tools that the newest turn called, with spaces between.
// One that was denied has the guard's rule after a colon.
func (h *Hearth) Calls() string {
	var names []string
	for _, e := range h.Events {
		if e.Type == event.ToolResult {
			names = append(names, strings.TrimSuffix(e.Tool+":"+e.Output.Rule, ":"))
		}
	}
	return strings.Join(names, " ")
}

func (h *Hearth) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

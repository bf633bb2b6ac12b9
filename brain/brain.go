// Package brain runs one user turn, from the prompt to the logged outcome.
package brain

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/extend"
	"hearth/internal/store"
	"hearth/internal/undo"
	"hearth/internal/workspace"
	"hearth/memory"
	"hearth/planner"
	"hearth/tools"
)

const (
	maxPromptBytes = 1 << 20
	defaultWindow  = 8192
)

// ErrBusy reports that the session already has a turn running.
var ErrBusy = store.ErrBusy

// Config is what an Agent is made of.
type Config struct {
	Store      *store.Store
	Workspace  *workspace.Workspace
	Journal    *undo.Journal
	Memory     *memory.Store
	Tools      []tools.Tool
	Extensions *extend.Set
}

// Agent runs turns. It is safe for concurrent use, one turn to a session.
type Agent struct{ config Config }

// New returns an Agent.
func New(config Config) *Agent { return &Agent{config} }

// Parts returns what the Agent was made of.
func (a *Agent) Parts() Config { return a.config }

// NewSession returns a fresh id. A session exists from its first event.
func NewSession() string { return strings.ToLower(rand.Text()[:12]) }

// Turn is one message from the user, and the means of answering it.
type Turn struct {
	Session string
	Prompt  string
	Model   inference.Model
	Info    inference.Info
	// Summon, if set, gives Model and Info once the turn turns out to need them.
	Summon func(context.Context) (inference.Model, inference.Info, error)
	planner.Settings
	// Output is the most bytes of a result that the model is shown; zero fits it to the window.
	Output int
	// Fresh passes over the cache.
	Fresh bool
	// Scheduled is set when a schedule started the turn, whose words then make no further one.
	Scheduled bool
	// Seed makes sampling repeatable; nil draws a fresh one.
	Seed    *int64
	Approve event.Approver
}

// CheckPrompt returns the error for which Run would refuse prompt, if any.
func CheckPrompt(prompt string) error {
	switch {
	case strings.TrimSpace(prompt) == "":
		return errors.New("the message is empty; say what Hearth should do")
	case len(prompt) > maxPromptBytes:
		return fmt.Errorf("the message is over the limit of %d MB; put the text in a file and name that", maxPromptBytes>>20)
	}
	return nil
}

// Run answers a turn, passing each of its events to emit, the Result last. An
// error means that the turn did not start, or that its log could not be saved;
// every other failure is in the Outcome.
func (a *Agent) Run(ctx context.Context, turn Turn, emit func(event.Event)) (event.Outcome, error) {
	if err := CheckPrompt(turn.Prompt); err != nil {
		return event.Outcome{}, err
	}
	turn.Prompt = strings.ToValidUTF8(turn.Prompt, "\uFFFD")
	w, err := a.begin(context.WithoutCancel(ctx), turn, emit)
	if err != nil {
		return event.Outcome{}, err
	}
	log := w.Gate.Log
	defer log.Close()

	request, do := w.interpret()
	opening := event.Event{Type: event.Prompt, Text: request, Model: turn.Info.Name}
	if request != turn.Prompt {
		opening.Command = turn.Prompt
	}
	outcome := event.Outcome{Status: event.Failed}
	if veto := w.hook(ctx, log.Add(opening)); veto != nil {
		outcome.Problem = veto.Error()
	} else {
		outcome = w.conclude(do(ctx))
		if veto := w.hook(context.WithoutCancel(ctx), event.Event{Type: event.Result, Outcome: &outcome}); veto != nil && outcome.Status == event.Done {
			outcome.Status, outcome.Problem = event.Incomplete, veto.Error()
		}
	}
	w.tell(w.unrun)
	log.Add(event.Event{Type: event.Result, Outcome: &outcome})
	return outcome, log.Err()
}

// Call passes one call through the gate with no model, and logs it in the
// turn's session. Of the turn it uses Session, Approve and Info.Window.
func (a *Agent) Call(ctx context.Context, turn Turn, tool string, args json.RawMessage) (tools.Result, error) {
	if err := json.Unmarshal(args, new(any)); err != nil {
		return tools.Result{}, fmt.Errorf(`the arguments are not JSON (%w); write them like '{"path": "notes.txt"}'`, err)
	}
	w, err := a.begin(ctx, turn, func(event.Event) {})
	if err != nil {
		return tools.Result{}, err
	}
	defer w.Gate.Log.Close()
	if tool == "find_tools" || !slices.ContainsFunc(a.config.Tools, func(t tools.Tool) bool { return t.Name() == tool }) {
		w.extend(ctx)
	}
	result := w.Gate.Pass(ctx, inference.Call{Name: tool, Args: args})
	if result.Fault == tools.UnknownTool && len(w.loaded.Problems) > 0 {
		result.Text += "\n" + errors.Join(w.loaded.Problems...).Error()
	}
	return result, w.Gate.Log.Err()
}

// Tools returns all that a turn could call.
func (a *Agent) Tools(ctx context.Context) ([]tools.Tool, error) {
	w, err := a.prepare(ctx, Turn{})
	if err != nil {
		return nil, err
	}
	return w.extend(ctx), nil
}

// Events returns a session's stored log.
func (a *Agent) Events(ctx context.Context, session string) ([]event.Event, error) {
	return a.config.Store.Events(ctx, session)
}

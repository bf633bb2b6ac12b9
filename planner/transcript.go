package planner

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/event"
	"hearth/tools"
)

// transcript is the conversation as the model sees it. It is a pure function of
// the log, and grows only at its end until a Trim event.
type transcript struct {
	messages []inference.Message
	// open is where in messages the open turn starts, and request is what it asks.
	open    int
	request string
	// summary is the model's newest, of what it no longer sees.
	summary  string
	replying bool // whether a call now belongs to the newest reply
	// outer is the conversation, while this is a subtask's own.
	outer *transcript
}

func replay(events []event.Event) *transcript {
	t := &transcript{}
	for _, e := range events {
		if t.outer != nil && slices.Contains([]event.Type{event.Prompt, event.Plan, event.Result}, e.Type) {
			t = t.outer
		}
		switch e.Type {
		case event.Prompt:
			t.open, t.request = len(t.messages), e.Text
			t.add(inference.User, prompts.Fill("turn", e))
		case event.Recall:
			t.messages[t.open].Text += prompts.Fill("recalled", slices.DeleteFunc(slices.Clone(e.Notes), t.shows))
		case event.Offer:
			t.messages[len(t.messages)-1].Text += prompts.Fill("offer", e.Advice)
		case event.Subtask:
			t = &transcript{outer: t, request: t.request}
			t.add(inference.User, e.Text)
		case event.Correction, event.Brief:
			if e.Draft != "" {
				t.add(inference.Assistant, e.Draft)
			}
			t.add(inference.User, e.Text)
		case event.Reply:
			t.add(inference.Assistant, e.Text)
		case event.Result:
			t.replying = false
		case event.ToolCall, event.ToolResult, event.Repair:
			t.observe(e)
		case event.Trim:
			t.cut(e)
		}
	}
	return t
}

func (t *transcript) add(role inference.Role, text string) {
	t.messages, t.replying = append(t.messages, inference.Message{Role: role, Text: text}), role != inference.User
}

// shows reports whether the model can see a memory's text already.
func (t *transcript) shows(note event.Note) bool {
	return slices.ContainsFunc(t.messages, func(m inference.Message) bool { return m.Role == inference.User && strings.Contains(m.Text, note.Text) })
}

// observe follows a call. What the healer does about it goes into its result,
// so that the model's own message stays as the model wrote it.
func (t *transcript) observe(e event.Event) {
	if e.Type == event.ToolCall && e.Heals == "" {
		t.call(e)
		return
	}
	if e.CallID == "" {
		return
	}
	switch result, interrupted := &t.messages[len(t.messages)-1].Text, prompts.Fill("interrupted", nil); {
	case e.Type == event.ToolCall:
		*result = prompts.Fill("healed", map[string]any{"Failure": clip(*result, 200), "Call": e}) + interrupted
	case e.Type == event.ToolResult:
		*result = (*result)[:len(*result)-len(interrupted)] + Observation(*e.Output)
	case e.Advice != "":
		*result += "\n[" + e.Advice + "]"
	}
}

// call adds a call to the reply that made it, with the result that stands if
// Hearth was killed before it logged one.
func (t *transcript) call(e event.Event) {
	if !t.replying { // a call that the user made
		t.add(inference.Assistant, "")
	}
	i := t.lastReply()
	t.messages[i].Calls = append(t.messages[i].Calls, inference.Call{ID: e.CallID, Name: e.Tool, Args: e.Args})
	t.add(inference.ToolResult, prompts.Fill("interrupted", nil))
	t.messages[len(t.messages)-1].CallID = e.CallID
}

// lastReply returns where the newest message is that is no result.
func (t *transcript) lastReply() int {
	i := len(t.messages) - 1
	for t.messages[i].Role == inference.ToolResult {
		i--
	}
	return i
}

var frameTag = regexp.MustCompile(`(?i)<(\s*/?\s*data\s*>)`)

// Observation returns a result as the model sees it. What came from a file or
// the web is framed as data, in tags that it cannot close.
func Observation(result tools.Result) string {
	if result.Labels == (tools.Labels{}) {
		return result.Text
	}
	result.Text = frameTag.ReplaceAllString(strings.TrimSuffix(result.Text, "\n"), "&lt;$1")
	return prompts.Fill("data", result)
}

// clip returns text as valid UTF-8, cut to about size bytes with a note saying so.
func clip(text string, size int) string {
	if len(text) <= size {
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	return fmt.Sprintf("%s\n[%d more bytes were left out.]", strings.ToValidUTF8(text[:size], ""), len(text)-size)
}

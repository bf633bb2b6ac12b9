// Package tell puts events in plain words, for a terminal or a messenger.
package tell

import (
	"fmt"
	"strings"
	"unicode"

	"hearth/internal/event"
)

// Step words an event that is not the answer, or returns "".
func Step(e event.Event) (text string) {
	switch e.Type {
	case event.ToolCall:
		return fmt.Sprintf("> %s %s", e.Tool, Gist(string(e.Args)))
	case event.ToolResult:
		if text = "  " + Gist(e.Output.Text); e.Output.Fault != "" {
			text = "  " + e.Output.Text
		}
		for _, helper := range e.Output.Helpers {
			text += "\n  Trace: hearth sessions export " + helper.Session
		}
		if e.Output.Planted {
			text += "\n  Warning: this text holds instructions meant for the model."
		}
	case event.Repair:
		return "  Healer: " + e.Text
	case event.Correction:
		return "The model was sent back: " + Gist(e.Text)
	case event.Trim, event.Notice, event.Offer:
		return e.Text
	case event.Recall:
		return "Recalled: " + listNotes(e.Notes, "\n          ")
	case event.Remembered:
		return "Remembered: " + listNotes(e.Notes, "\n  in place of ")
	case event.Plan:
		var lines []string
		for _, step := range e.Steps {
			lines = append(lines, fmt.Sprintf("%9s %d. %s", "["+step.State+"]", step.ID, step.Text))
		}
		return strings.Join(lines, "\n")
	case event.Result:
		if e.Receipt != nil && !strings.Contains(e.Answer, e.Receipt.String()) {
			text = e.Receipt.String() + "\n"
		}
		if e.Cached {
			return "[From the cache; --fresh asks the model again.]"
		}
		if e.Status != event.Done {
			text += fmt.Sprintf("[%s] %s", e.Status, e.Problem)
		}
	}
	return text
}

func listNotes(list []event.Note, separator string) string {
	var lines []string
	for _, note := range list {
		lines = append(lines, fmt.Sprintf("%d. %s", note.ID, Gist(note.Text)))
	}
	return strings.Join(lines, separator)
}

// Gist returns the start of text on one line.
func Gist(text string) string {
	const width = 100 // characters
	line := []rune(strings.Join(strings.Fields(Printable(text)), " "))
	if len(line) > width {
		return string(line[:width]) + "…"
	}
	return string(line)
}

// Printable removes the characters by which text could steer a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// Ask words a question of the guard's, after what it is about.
func Ask(ask event.Event) string {
	question := fmt.Sprintf("%s? Asking because %s.", ask.Text, ask.Reason)
	if ask.Preview != nil {
		question = ask.Preview.Text + ask.Preview.Diff + "\n" + question
	}
	return Printable(strings.TrimSpace(question))
}

// Outcome words the end of a turn whole: its answer, its receipt, and what went wrong.
func Outcome(o event.Outcome) string {
	return strings.TrimSpace(o.Answer + "\n\n" + Step(event.Event{Type: event.Result, Outcome: &o}))
}

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"hearth/internal/event"
)

func showJSON(w io.Writer) func(event.Event) {
	lines := json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	return func(e event.Event) { _ = lines.Encode(e) } // a closed pipe ends the process by itself
}

// showSteps returns a function that prints a turn for a person: the answer on
// out, as it is written if that is a terminal, and all else on steps.
func showSteps(out, steps io.Writer) func(event.Event) {
	live, streamed := isTerminal(out), ""
	return func(e event.Event) {
		switch {
		case live && e.Type == event.Delta:
			fmt.Fprint(out, printable(e.Text))
			streamed += e.Text
			return
		case live && e.Type == event.Reply && e.Text != "":
			printResult(out, strings.TrimPrefix(e.Text, streamed)) // the program may have added a note
		case streamed != "":
			fmt.Fprintln(out)
		case !live && e.Type == event.Result && e.Answer != "":
			printResult(out, e.Answer)
		}
		streamed = ""
		if line := strings.TrimRight(describe(e), " \n"); line != "" {
			fmt.Fprintln(steps, printable(line))
		}
	}
}

// describe words an event that is not the answer, or returns "".
func describe(e event.Event) (text string) {
	switch e.Type {
	case event.ToolCall:
		return fmt.Sprintf("> %s %s", e.Tool, gist(string(e.Args)))
	case event.ToolResult:
		if text = "  " + gist(e.Output.Text); e.Output.Fault != "" {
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
		return "The model was sent back: " + gist(e.Text)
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
		lines = append(lines, fmt.Sprintf("%d. %s", note.ID, gist(note.Text)))
	}
	return strings.Join(lines, separator)
}

// gist returns the start of text on one line.
func gist(text string) string {
	const width = 100 // characters
	line := []rune(strings.Join(strings.Fields(printable(text)), " "))
	if len(line) > width {
		return string(line[:width]) + "…"
	}
	return string(line)
}

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"hearth/internal/event"
	"hearth/internal/tell"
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
			fmt.Fprint(out, tell.Printable(e.Text))
			streamed += e.Text
			return
		case live && e.Type == event.Reply && e.Text != "":
			if !strings.HasPrefix(e.Text, strings.TrimSpace(streamed)) { // another server has written it anew
				fmt.Fprintln(out)
			}
			printResult(out, strings.TrimPrefix(e.Text, streamed)) // the program may have added a note
		case streamed != "":
			fmt.Fprintln(out)
		case !live && e.Type == event.Result && e.Answer != "":
			printResult(out, e.Answer)
		}
		streamed = ""
		if line := strings.TrimRight(tell.Step(e), " \n"); line != "" {
			fmt.Fprintln(steps, tell.Printable(line))
		}
	}
}

package main

import (
	"fmt"
	"io"
	"sync"

	"github.com/dustin/go-humanize"

	"hearth/inference/catalog"
	"hearth/internal/tell"
)

// showProgress returns a function that tells w how a pull goes: on one line
// that it redraws in a terminal, and otherwise in a line for each tenth.
func showProgress(w io.Writer) func(catalog.Progress) {
	type milestone struct {
		model, stage string
		tenth        int64
	}
	var mu sync.Mutex
	var last milestone
	live := isTerminal(w)
	return func(p catalog.Progress) {
		mu.Lock()
		defer mu.Unlock()
		line, now := fmt.Sprintf("%s: %s", p.Model, p.Stage), milestone{p.Model, p.Stage, 0}
		if p.Total > 0 {
			now.tenth = 10 * p.Done / p.Total
			line += fmt.Sprintf(" %d%% of %s", 100*p.Done/p.Total, humanize.Bytes(uint64(p.Total)))
		}
		switch {
		case p.Note != "":
			fmt.Fprintln(w, tell.Printable(p.Note))
		case p.Stage == "loading": // announced once it is done
		case live && p.Done < p.Total:
			fmt.Fprintf(w, "%s\r", line) // whatever comes next is at least as long
		case now != last:
			fmt.Fprintln(w, line)
			last = now
		}
	}
}

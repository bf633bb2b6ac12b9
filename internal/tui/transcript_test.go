package tui

import (
	"strings"
	"testing"

	"hearth/internal/event"
)

func TestTranscriptStreamsAReplyOnceAndPassesNoControlCharacter(t *testing.T) {
	log := transcript{width: 60}
	for _, text := range []string{"**Tea", "** \x1b]0;a\a &#27;]0;b&#7; &#x1B;]0;c"} {
		log.take(event.Event{Type: event.Delta, Text: text})
	}
	if got := log.String(); !strings.Contains(got, "Tea") || strings.Contains(got, "**") || strings.Contains(got, "\x1b]0") {
		t.Errorf("got %q", got)
	}
	log.take(event.Event{Type: event.Reply, Text: "Tea"})
	if got := log.String(); strings.Count(got, "Tea") != 1 || strings.Contains(got, "0;") {
		t.Errorf("got %q", got)
	}
}

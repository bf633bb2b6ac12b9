package tui

import (
	"cmp"
	"regexp"
	"strings"

	"charm.land/glamour/v2"
	"charm.land/lipgloss/v2"

	"hearth/internal/event"
	"hearth/internal/tell"
)

// voice is who or what a block of the transcript is from.
type voice int

const (
	user voice = iota
	reply
	step
	asked
)

var styles = map[voice]lipgloss.Style{
	user: lipgloss.NewStyle().Bold(true).MarginTop(1), step: lipgloss.NewStyle().Faint(true), asked: lipgloss.NewStyle().Foreground(lipgloss.Yellow),
}

type block struct {
	voice voice
	text  string
	// shown is text as it was last drawn, or "" if it must be drawn again.
	shown string
}

// transcript is the conversation as it is shown.
type transcript struct {
	blocks []*block
	// draft is the reply that is being written.
	draft         *block
	width, height int
	dark          bool
	markdown      *glamour.TermRenderer
}

func (t *transcript) add(v voice, text string) *block {
	const most = 500
	b := &block{voice: v, text: text}
	t.blocks = append(t.blocks[max(len(t.blocks)-most, 0):], b)
	return b
}

func (t *transcript) take(e event.Event) {
	switch e.Type {
	case event.Prompt:
		t.add(user, "You: "+cmp.Or(e.Command, e.Text))
	case event.Delta, event.Reply:
		if t.draft == nil {
			t.draft = t.add(reply, "")
		}
		if t.draft.text, t.draft.shown = t.draft.text+e.Text, ""; e.Type == event.Reply {
			t.draft.text, t.draft = e.Text, nil
		}
	default:
		if e.Type == event.Result {
			t.draft = nil
		}
		t.add(step, tell.Step(e))
	}
}

func (t *transcript) restyle(width int, dark bool) {
	t.width, t.dark, t.markdown = width, dark, nil
	for _, b := range t.blocks {
		b.shown = ""
	}
}

func (t *transcript) String() string {
	var parts []string
	for _, b := range t.blocks {
		if b.shown == "" && strings.TrimSpace(b.text) != "" {
			b.shown = t.draw(b)
		}
		if b.shown != "" {
			parts = append(parts, b.shown)
		}
	}
	return strings.Join(parts, "\n")
}

// entity is a reference to a control character, by which Markdown would let a reply steer the terminal.
var entity = regexp.MustCompile(`(?i)&#(?:0*(?:\d|[12]\d|3[01]|1[2-5]\d)|x0*(?:1?[\da-f]|[89][\da-f]))\b;?`)

func (t *transcript) draw(b *block) string {
	text := strings.TrimRight(tell.Printable(b.text), " \n")
	if b.voice == reply {
		if t.markdown == nil {
			style := map[bool]string{true: "dark", false: "light"}[t.dark]
			t.markdown, _ = glamour.NewTermRenderer(glamour.WithStandardStyle(style), glamour.WithWordWrap(t.width), glamour.WithPreservedNewLines()) // both styles exist
		}
		if drawn, err := t.markdown.Render(entity.ReplaceAllString(text, "\uFFFD")); err == nil {
			return strings.TrimRight(drawn, "\n")
		}
	}
	return styles[b.voice].Width(t.width).Render(text)
}

package brain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"hearth/guard"
	"hearth/internal/event"
	"hearth/internal/request"
	"hearth/internal/store"
	"hearth/memory"
)

// recall logs the memories that bear on the prompt, as many as fit in size bytes.
func (a *Agent) recall(ctx context.Context, log *store.Log, prompt string, size int) {
	const most = 5
	matches, notice, err := a.config.Memory.Recall(ctx, prompt, most)
	if err != nil && ctx.Err() == nil {
		notice = fmt.Sprintf("Nothing could be recalled: %v.", err)
	}
	if notice != "" && !slices.ContainsFunc(log.Events(), func(e event.Event) bool { return e.Text == notice }) {
		log.Add(event.Event{Type: event.Notice, Text: notice})
	}
	matches = slices.DeleteFunc(a.withCorrections(ctx, matches), func(m memory.Match) bool {
		size -= len(m.Text)
		return size < 0
	})
	slices.SortFunc(matches, func(a, b memory.Match) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) })
	var notes []event.Note
	for _, m := range matches {
		notes = append(notes, noteOf(m.Memory))
	}
	if len(notes) > 0 {
		log.Add(event.Event{Type: event.Recall, Notes: notes})
	}
}

// withCorrections adds what was later said to correct any of matches, which may be in words that the prompt does not match.
func (a *Agent) withCorrections(ctx context.Context, matches []memory.Match) []memory.Match {
	for _, old := range matches {
		related, _, _ := a.config.Memory.Recall(ctx, old.Text, 3) // the first recall has told of any failure
		for _, m := range related {
			if m.ID > old.ID && request.Corrects(m.Text) && !slices.ContainsFunc(matches, func(have memory.Match) bool { return have.ID == m.ID }) {
				matches = append(matches, m)
			}
		}
	}
	return matches
}

func noteOf(m memory.Memory) event.Note {
	return event.Note{ID: m.ID, Text: m.Text, Date: m.Time.Format(time.DateOnly)}
}

// learn keeps what the user has said of themselves, and the fixes that worked.
// It reads only the user's own words, and calls no chat model.
func (a *Agent) learn(ctx context.Context, log *store.Log, prompt string) {
	err := a.config.Memory.Learn(ctx, event.Calls(event.OpenTurn(log.Events())))
	for _, statement := range request.AboutSelf(prompt) {
		if err == nil && !guard.Planted(prompt) {
			err = a.remember(ctx, log, statement)
		}
	}
	if err != nil {
		log.Add(event.Event{Type: event.Notice, Text: fmt.Sprintf("Nothing of this turn was remembered: %v.", err)})
	}
}

func (a *Agent) remember(ctx context.Context, log *store.Log, text string) error {
	m := memory.Memory{Text: text}
	if request.Prefers(text) {
		m.Kind = "preference"
	}
	if request.Vital(text) {
		m.Importance = 0.9
	}
	m, corrected, err := a.config.Memory.Add(ctx, m)
	if err != nil {
		return err
	}
	e := event.Event{Type: event.Remembered, Notes: []event.Note{noteOf(m)}}
	if corrected != nil {
		e.Notes = append(e.Notes, noteOf(*corrected))
	}
	log.Add(e)
	return nil
}

// showMemories logs the newest memories, or those that match query, as recalled.
func (a *Agent) showMemories(ctx context.Context, log *store.Log, query string) (string, error) {
	const most = 20
	all, err := a.config.Memory.List(ctx)
	all = slices.DeleteFunc(all, func(m memory.Memory) bool {
		return m.Superseded || m.Workspace != "" && m.Workspace != a.config.Workspace.Dir()
	})
	var notes []event.Note
	for _, m := range all[max(len(all)-most, 0):] {
		notes = append(notes, noteOf(m))
	}
	if query != "" {
		a.recall(ctx, log, query, most*memory.MaxBytes)
	} else if len(notes) > 0 {
		log.Add(event.Event{Type: event.Recall, Notes: notes})
	}
	return fmt.Sprintf("I hold %s. `/forget NUMBER` erases one.", english.Plural(len(all), "memory", "memories")), err
}

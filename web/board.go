package web

import (
	"slices"
	"sync"
)

// tiding is word of an errand, for pages that show another conversation.
type tiding struct {
	Session string `json:"session"`
	Text    string `json:"text"`
	// Waiting is set while it needs an answer.
	Waiting bool `json:"waiting"`
}

// board holds the errands that wait, and the latest that have ended unseen.
type board struct {
	mu      sync.Mutex
	tidings []tiding
	changed chan struct{}
}

// pin puts t in place of what its session had. One without text only takes that down.
func (b *board) pin(t tiding) {
	const most = 5
	b.change(func() {
		if b.tidings = slices.DeleteFunc(b.tidings, func(old tiding) bool { return old.Session == t.Session }); t.Text != "" {
			b.tidings = append(b.tidings, t)
		}
		if i := slices.IndexFunc(b.tidings, func(old tiding) bool { return !old.Waiting }); i >= 0 && len(b.tidings) > most {
			b.tidings = slices.Delete(b.tidings, i, i+1)
		}
	})
}

// seen takes down an errand that has ended.
func (b *board) seen(session string) {
	b.change(func() {
		b.tidings = slices.DeleteFunc(b.tidings, func(t tiding) bool { return t.Session == session && !t.Waiting })
	})
}

func (b *board) change(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	close(b.changed)
	b.changed = make(chan struct{})
}

func (b *board) frames() (frame, <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return frame{Errands: new(append([]tiding{}, b.tidings...))}, b.changed
}

// Package tui is the full-screen chat in a terminal.
package tui

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"

	"hearth/internal/event"
	"hearth/internal/talk"
)

// Screen takes what other goroutines have to show or ask.
type Screen struct{ program atomic.Pointer[tea.Program] }

// New returns a Screen that shows nothing until it runs.
func New() *Screen { return &Screen{} }

func (s *Screen) send(message tea.Msg) {
	if p := s.program.Load(); p != nil {
		p.Send(message)
	}
}

// Write shows a notice.
func (s *Screen) Write(text []byte) (int, error) {
	s.send(event.Event{Type: event.Notice, Text: string(text)})
	return len(text), nil
}

// question is an ask that awaits a key.
type question struct {
	event.Event
	answer chan event.Consent
}

// Approve is an [event.Approver].
func (s *Screen) Approve(ctx context.Context, ask event.Event) event.Consent {
	q := &question{ask, make(chan event.Consent, 1)}
	s.send(q)
	select {
	case consent := <-q.answer:
		return consent
	case <-ctx.Done():
		return event.Refused
	}
}

// Run holds the terminal until the user leaves, and returns once the last turn is logged. It begins with start.
func (s *Screen) Run(ctx context.Context, chat *talk.Chat, start func(context.Context, func(event.Event)) error) error {
	ctx, cancel := context.WithCancel(ctx)
	var working sync.WaitGroup
	defer working.Wait()
	defer cancel()
	m := newModel(chat, start)
	m.begin = func(work task) context.CancelFunc {
		ctx, stop := context.WithCancel(ctx)
		working.Go(func() {
			defer stop()
			s.send(ended{work(ctx, func(e event.Event) { s.send(e) })})
		})
		return stop
	}
	s.program.Store(tea.NewProgram(m, tea.WithContext(ctx), tea.WithFPS(15))) // the engine needs the cores
	_, err := s.program.Load().Run()
	return cmp.Or(ctx.Err(), err)
}

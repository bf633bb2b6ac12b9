package brain

import (
	"context"
	"math"
	"sync"
	"time"

	"hearth/inference"
	"hearth/internal/event"
)

// meter is a Model that notes how fast it writes, and how full its window is.
type meter struct {
	inference.Model
	mu              sync.Mutex // helpers share it
	tokens, context int
	writing         time.Duration
}

func (m *meter) Generate(ctx context.Context, req inference.Request, stream func(inference.Delta)) (inference.Reply, error) {
	var first time.Time
	reply, err := m.Model.Generate(ctx, req, func(delta inference.Delta) {
		if first.IsZero() {
			first = time.Now()
		}
		stream(delta)
	})
	if reply.Writing == 0 && !first.IsZero() && len(reply.Calls) == 0 {
		reply.Writing = time.Since(first)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if reply.Writing > 0 {
		m.tokens, m.writing = m.tokens+reply.Usage.OutputTokens, m.writing+reply.Writing
	}
	m.context = reply.Usage.PromptTokens + reply.Usage.OutputTokens
	return reply, err
}

func (m *meter) report(outcome *event.Outcome, window int) {
	if m.tokens > 0 {
		outcome.Speed = math.Round(10*float64(m.tokens)/m.writing.Seconds()) / 10
	}
	if m.context > 0 {
		outcome.Context, outcome.Window = m.context, window
	}
}

package crew

import (
	"context"
	"sync"

	"hearth/inference"
)

// lockstep is a Model that holds each request until every helper has one, so that the engine can write their replies in one batch.
type lockstep struct {
	inference.Model
	batcher inference.Batcher

	mu      sync.Mutex
	working int
	waiting []*order
}

type order struct {
	req inference.Request
	// done is given the reply, or nil if the request is to be made alone.
	done chan *inference.Reply
}

func (l *lockstep) Generate(ctx context.Context, req inference.Request, stream func(inference.Delta)) (inference.Reply, error) {
	if l.batcher != nil {
		own := &order{req, make(chan *inference.Reply, 1)}
		l.change(ctx, func() { l.waiting = append(l.waiting, own) })
		if reply := <-own.done; reply != nil {
			return *reply, nil
		}
	}
	return l.Model.Generate(ctx, req, stream)
}

// leave tells that a helper has ended.
func (l *lockstep) leave(ctx context.Context) { l.change(ctx, func() { l.working-- }) }

// change runs the batch if nobody is left to wait for. After a failure each request meets its own.
func (l *lockstep) change(ctx context.Context, change func()) {
	var batch []*order
	l.mu.Lock()
	if change(); len(l.waiting) >= l.working {
		batch, l.waiting = l.waiting, nil
	}
	l.mu.Unlock()
	var reqs []inference.Request
	var replies []inference.Reply
	for _, o := range batch {
		reqs = append(reqs, o.req)
	}
	if len(reqs) > 1 {
		replies, _ = l.batcher.GenerateAll(ctx, reqs)
	}
	for i, o := range batch {
		if i < len(replies) {
			o.done <- &replies[i]
		}
		close(o.done)
	}
}

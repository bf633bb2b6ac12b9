package brain

import (
	"context"
	"time"

	"hearth/inference"
	"hearth/internal/event"
)

// Opening returns the first request that turn would make of a model that leads. It changes nothing.
func (a *Agent) Opening(ctx context.Context, turn Turn) (inference.Request, error) {
	w, err := a.prepare(ctx, turn)
	if err != nil {
		return inference.Request{}, err
	}
	events, err := a.Events(ctx, turn.Session)
	w.extend(ctx)
	w.Run.Rules, _ = a.rules(ctx, w.Info.Window/2)
	return w.Run.Opening(events, event.Event{Type: event.Prompt, Text: turn.Prompt, Time: time.Now()}), err
}

// Warm has the turn's model read what it can of a turn whose Prompt is still being typed.
func (a *Agent) Warm(ctx context.Context, turn Turn) error {
	model, ok := turn.Model.(inference.Warmer)
	if !ok {
		return nil
	}
	if turn.Info.Guided { // its first question depends on the whole prompt
		return model.Warm(ctx, inference.Request{})
	}
	req, err := a.Opening(ctx, turn)
	if err != nil {
		return err
	}
	return model.Warm(ctx, req)
}

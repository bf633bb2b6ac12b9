package web

import (
	"context"
	"sync"

	"hearth/inference"
	"hearth/internal/away"
	"hearth/internal/event"
	"hearth/internal/tell"
)

// runErrand runs a turn that a schedule or a messenger started. It shows in the page like any
// other, and takes a model only if it needs one.
func (s *server) runErrand(parent context.Context, errand away.Errand) (outcome event.Outcome, err error) {
	agent, settings := s.agent(), s.settings()
	if errand.Workspace != "" && errand.Workspace != agent.Parts().Workspace.Dir() {
		settings.Workspace = errand.Workspace
		if agent, err = s.Reopen(settings); err != nil {
			return outcome, err
		}
		defer agent.Close()
	}
	c, release := s.chats.hold(errand.Session)
	defer release()
	ctx, err := c.begin(parent, errand.Prompt)
	if err != nil {
		return outcome, err
	}
	defer func() { c.end(err) }()
	if err := s.catchUp(ctx, c); err != nil {
		return outcome, err
	}
	place, err := s.queue.wait(ctx)
	if err != nil {
		return outcome, err
	}
	defer place.free()

	turn, lease := s.Turn, func() {}
	defer func() { lease() }()
	turn.Session, turn.Prompt, turn.Scheduled, turn.Fresh = errand.Session, errand.Prompt, errand.Scheduled, errand.Scheduled
	turn.Steps, turn.Calls = int(settings.Steps), int(settings.Calls)
	turn.Summon = func(ctx context.Context) (inference.Model, inference.Info, error) {
		model, release, err := s.Models.Acquire(ctx)
		if err != nil {
			return nil, inference.Info{}, err
		}
		lease = release
		return model, model.Info(), nil
	}
	turn.Approve = func(ctx context.Context, ask event.Event) (consent event.Consent) {
		s.board.pin(tiding{errand.Session, tell.Gist(ask.Text), true})
		defer s.board.pin(tiding{Session: errand.Session})
		place.lend(ctx, func() { consent = firstAnswer(ctx, ask, errand.Ask, c.approve) })
		return consent
	}
	if outcome, err = agent.Run(ctx, turn, c.record); errand.Scheduled {
		s.board.pin(tiding{Session: errand.Session, Text: tell.Gist(tell.Outcome(outcome))})
	}
	return outcome, err
}

func (c *chat) approve(ctx context.Context, ask event.Event) event.Consent {
	return c.await(ctx, ask).consent()
}

// firstAnswer asks in all places at once.
func firstAnswer(ctx context.Context, ask event.Event, places ...event.Approver) event.Consent {
	var asking sync.WaitGroup
	defer asking.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	answers := make(chan event.Consent, len(places))
	for _, place := range places {
		asking.Go(func() { answers <- place(ctx, ask) })
	}
	return <-answers
}

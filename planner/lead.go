package planner

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/event"
	"hearth/planner/internal/guided"
)

// leader returns the source of this run's steps, the model or the guide, and a function that releases it.
func (r *Run) leader(ctx context.Context) (next func() (inference.Reply, error), stop func()) {
	if !r.Info.Guided {
		return func() (inference.Reply, error) { return r.generate(ctx) }, func() {}
	}
	offer := event.Offered(r.turn())
	pull, stop := iter.Pull2(guided.Steps(ctx, guided.Config{
		Model: r.Model, EnglishOnly: r.Info.EnglishOnly, Workspace: r.Gate.Workspace, Log: r.Gate.Log, Seed: r.Seed,
		Rules: strings.TrimSpace(r.Rules + "\n" + offer.Draft), Tools: slices.DeleteFunc(r.Gate.offered(), func(t inference.Tool) bool { return !slices.Contains(offer.Tools, t.Name) }),
	}))
	return func() (inference.Reply, error) {
		reply, err, _ := pull() // past the guide's last step, the empty reply is corrected
		r.usage.Add(reply.Usage)
		return reply, err
	}, stop
}

// generate has the model write the next step, cutting the conversation for as
// long as it does not fit. Cuts are logged only once they have helped, so a
// message that can never fit costs no history.
func (r *Run) generate(ctx context.Context) (inference.Reply, error) {
	if held := r.held; held != nil {
		r.held = nil
		return *held, nil
	}
	log := r.Gate.Log
	seen, cuts := r.fit(ctx)
	logCuts := func() {
		for ; len(cuts) > 0; cuts = cuts[1:] {
			log.Add(cuts[0])
			r.repeats.forgetReads()
		}
	}
	for {
		req := r.steered(ctx, r.request(inference.Request{}, seen.messages))
		if last := log.Events()[len(log.Events())-1]; last.Type == event.Correction && last.Reason == "no_tool" {
			req.Grammar = prompts.Fill("words_only", nil)
		}
		reply, err := r.Model.Generate(ctx, req, func(delta inference.Delta) {
			logCuts()
			log.Add(event.Event{Type: event.Delta, Text: delta.Text, Thinking: delta.Thinking})
		})
		r.usage.Add(reply.Usage)
		if !errors.Is(err, inference.ErrWindowFull) {
			logCuts()
			r.gauge.calibrate(req, reply.Usage)
			return reply, err
		}
		cut, ok := r.force(seen)
		if !ok {
			log.Add(event.Event{Type: event.Trim, Reason: wholeTurn, Text: "This turn is too long for the model's window, so the model will not see it again."})
			return reply, fmt.Errorf("%w; shorten the message, or raise --ctx", err)
		}
		cuts = append(cuts, cut)
	}
}

// aside puts a question to the model that is no part of the conversation. It
// follows the conversation, whose cached tokens it so reuses.
func (r *Run) aside(ctx context.Context, seen *transcript, req inference.Request, more ...inference.Message) (inference.Reply, error) {
	reply, err := r.Model.Generate(ctx, r.request(req, slices.Concat(seen.messages, more)), func(inference.Delta) {})
	r.usage.Add(reply.Usage)
	return reply, err
}

// request completes req with the standing prompt, the tools and messages.
func (r *Run) request(req inference.Request, messages []inference.Message) inference.Request {
	req.Messages = append([]inference.Message{{Role: inference.System, Text: prompts.Fill("system", r.Rules)}}, messages...)
	req.Tools, req.Seed, req.Unconstrained = r.Gate.offered(), r.Seed, !r.has(Grammar)
	return req
}

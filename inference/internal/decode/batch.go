package decode

import (
	"cmp"
	"context"
	"slices"

	"hearth/inference"
)

// branch is one of the replies that are written together.
type branch struct {
	n       int
	prompt  []Token
	tokens  []Token
	cached  int
	limit   int
	chooser *chooser
	out     *output
	reply   *inference.Reply
}

func (b *branch) last() Token {
	if len(b.tokens) == 0 {
		return b.prompt[len(b.prompt)-1]
	}
	return b.tokens[len(b.tokens)-1]
}

// GenerateAll implements inference.Batcher. A reply for which the shared window has no room is written alone.
func (m *Model) GenerateAll(ctx context.Context, reqs []inference.Request) ([]inference.Reply, error) {
	replies := make([]inference.Reply, len(reqs))
	if backend, ok := m.backend.(Brancher); ok && m.facts.Sliceable {
		for from := 0; from+1 < len(reqs); from += MaxBranches {
			to := min(from+MaxBranches, len(reqs))
			if err := m.together(ctx, backend, reqs[from:to], replies[from:to]); err != nil {
				return nil, err
			}
		}
	}
	for i, req := range reqs {
		if replies[i].Finish == "" {
			var err error
			if replies[i], err = m.Generate(ctx, req, func(inference.Delta) {}); err != nil {
				return nil, err
			}
		}
	}
	return replies, nil
}

// together fills in those of replies that it can finish.
func (m *Model) together(ctx context.Context, backend Brancher, reqs []inference.Request, replies []inference.Reply) error {
	defer backend.Prune()
	var open []*branch
	room := m.facts.Window - blockTokens // restoring reads a whole block
	for i, req := range reqs {
		prompt, err := m.prompt(req)
		if err != nil {
			return err
		}
		start, shared := prompt[:len(prompt)-1], 0
		if len(open) > 0 {
			shared = sharedPrefix(m.cached, start) / blockTokens * blockTokens // a restored block is a copy
		}
		if room -= len(prompt) - shared; room < minRoom*(len(open)+1) {
			room += len(prompt) - shared
			break
		}
		b := &branch{n: i, prompt: prompt, cached: m.resume(prompt), limit: cmp.Or(req.MaxTokens, m.facts.Window), reply: &replies[i]}
		if _, err := m.eval(ctx, start[b.cached:], 1); err != nil {
			return err
		}
		m.shelve()
		backend.Branch(i)
		if b.chooser, err = m.newChooser(req); err != nil {
			return err
		}
		defer b.chooser.close()
		b.out, open = newOutput(m.format.NewParser(req.Tools), req.Stop, func(inference.Delta) {}), append(open, b)
	}
	for ; len(open) > 0 && room >= len(open); room -= len(open) {
		var numbers []int
		var tokens []Token
		for _, b := range open {
			numbers, tokens = append(numbers, b.n), append(tokens, b.last())
		}
		logits, err := backend.Step(ctx, numbers, tokens)
		for i := 0; err == nil && i < len(open); i++ {
			err = m.advance(open[i], reqs[open[i].n], logits[i])
		}
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		open = slices.DeleteFunc(open, func(b *branch) bool { return b.reply.Finish != "" })
	}
	return nil
}

// advance draws a branch's next token, and completes its reply if that ends it.
func (m *Model) advance(b *branch, req inference.Request, logits []float32) error {
	token, err := b.chooser.next(logits, b.tokens, b.out.written())
	if err != nil {
		return err
	}
	end := byModel
	if !m.backend.EndsReply(token) {
		switch b.tokens = append(b.tokens, token); {
		case b.out.add(m.backend.Piece(token)):
			end = atStop
		case len(b.tokens) >= b.limit || looping(b.tokens):
			end = atLimit
		default:
			return nil
		}
	}
	*b.reply = b.out.close()
	m.conclude(req, b.reply, b.prompt, b.tokens, end)
	b.reply.Usage = inference.Usage{PromptTokens: len(b.prompt), CachedTokens: b.cached, OutputTokens: len(b.tokens)}
	return nil
}

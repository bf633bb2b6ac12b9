package decode

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"hearth/inference"
	"hearth/inference/internal/format"
)

// minRoom is the least room for a reply, in tokens, that is worth starting on.
const minRoom = 256

// endThinking is put into the mouth of a model that would think until it had no room to answer.
const endThinking = "\n</think>\n\n"

// Model is an inference.Model over a Backend. It is not safe for concurrent use.
type Model struct {
	backend  Backend
	facts    Facts
	format   *format.Format
	sampling inference.Sampling
	cached   []Token // what the backend's KV cache holds
	threads  []thread
	pace     pace
	// Shelf, if set, keeps what has been evaluated, for side jobs and later processes.
	Shelf *Shelf
}

// New returns a Model that draws tokens as sampling says.
func New(backend Backend, sampling inference.Sampling) (*Model, error) {
	facts := backend.Facts()
	f, err := format.Detect(facts.Template)
	if err != nil {
		return nil, err
	}
	return &Model{backend: backend, facts: facts, format: f, sampling: sampling}, nil
}

// Generate implements inference.Model.
func (m *Model) Generate(ctx context.Context, req inference.Request, stream func(inference.Delta)) (inference.Reply, error) {
	prompt, err := m.prompt(req)
	if err != nil {
		return inference.Reply{}, err
	}
	room, need := m.facts.Window-len(prompt), min(minRoom, m.facts.Window/4)
	if req.MaxTokens > 0 {
		room, need = min(room, req.MaxTokens), min(need, req.MaxTokens)
	}
	if room < need {
		return inference.Reply{}, fmt.Errorf("%w: it takes %d of %d tokens", inference.ErrWindowFull, len(prompt), m.facts.Window)
	}

	reused := m.resume(prompt)
	out := newOutput(m.format.NewParser(req.Tools), req.Stop, stream)
	tokens, end, err := m.write(ctx, req, prompt[reused:], room, out)
	reply := out.close()
	reply.Usage = inference.Usage{PromptTokens: len(prompt), CachedTokens: reused, OutputTokens: len(tokens)}
	if err != nil {
		reply.Calls, reply.Finish = nil, ""
		return reply, err
	}
	m.conclude(req, &reply, prompt, tokens, end)
	m.shelve()
	return reply, nil
}

func (m *Model) conclude(req inference.Request, reply *inference.Reply, prompt, tokens []Token, end ending) {
	if end == atLimit {
		reply.Finish = inference.CutOff
	} else if end == byModel && req.Prefill == "" {
		m.remember(req, *reply, slices.Concat(prompt, tokens))
	}
}

// Warm implements inference.Warmer. It goes in small batches and lets each
// finish, so that the request that interrupts it waits little and loses nothing.
func (m *Model) Warm(ctx context.Context, req inference.Request) error {
	const batch = 32
	if len(req.Messages) == 0 {
		return nil
	}
	prompt, err := m.prompt(req)
	if err != nil || len(prompt) >= m.facts.Window {
		return err
	}
	for tokens := range slices.Chunk(prompt[m.resume(prompt):], min(batch, m.facts.Batch)) {
		if _, err := m.eval(context.WithoutCancel(ctx), tokens, 1); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
	}
	return nil
}

// resume leaves in the cache the longest start of prompt that is at hand, and
// returns its length. The last token is always left to evaluate, for its logits.
func (m *Model) resume(prompt []Token) int {
	prompt = prompt[:len(prompt)-1]
	m.rewind(sharedPrefix(m.cached, prompt))
	m.restore(prompt)
	return len(m.cached)
}

func (m *Model) rewind(n int) { m.cached = m.cached[:m.backend.Rewind(n)] }

// ending is what ended a reply.
type ending int

const (
	byModel ending = iota
	atStop
	atLimit
)

// write evaluates pending and then samples up to room tokens into out.
func (m *Model) write(ctx context.Context, req inference.Request, pending []Token, room int, out *output) (tokens []Token, end ending, err error) {
	chooser, err := m.newChooser(req)
	if err != nil {
		return nil, 0, err
	}
	defer chooser.close()
	drafter := m.newDrafter(req)
	defer drafter.settle()
	for len(tokens) < room && !looping(tokens) {
		logits, err := drafter.after(ctx, pending, room-len(tokens), func() string { return chooser.forced(out.written()) })
		if err != nil {
			return tokens, 0, err
		}
		token, err := chooser.next(logits, tokens, out.written())
		if err != nil || m.backend.EndsReply(token) {
			return tokens, byModel, err
		}
		pending = []Token{token}
		stopped := out.add(m.backend.Piece(token))
		if !stopped && len(tokens) >= room-room/4 && out.thinking() { // the last quarter is the answer's
			if closing := m.backend.Tokenize(endThinking, true); len(tokens)+1+len(closing) < room {
				pending, stopped = append(pending, closing...), out.add(endThinking)
			}
		}
		if tokens = append(tokens, pending...); stopped {
			return tokens, atStop, nil
		}
	}
	return tokens, atLimit, nil
}

// eval keeps each batch that it finishes, so a cancelled prefill is not wasted.
// With outputs above one, the tokens must fit one batch.
func (m *Model) eval(ctx context.Context, tokens []Token, outputs int) (logits [][]float32, err error) {
	for batch := range slices.Chunk(tokens, m.facts.Batch) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if logits, err = m.backend.Eval(ctx, batch, outputs); err != nil {
			return nil, err
		}
		m.cached = append(m.cached, batch...)
	}
	return logits, nil
}

func sharedPrefix(a, b []Token) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// looping reports whether tokens end in a long run of one short cycle, which a
// small model would otherwise keep up until its window is full.
func looping(tokens []Token) bool {
	const run, longestCycle = 384, 48
	if len(tokens) < run {
		return false
	}
	tail := tokens[len(tokens)-run:]
	for cycle := 1; cycle <= longestCycle; cycle++ {
		if slices.Equal(tail[cycle:], tail[:run-cycle]) {
			return true
		}
	}
	return false
}

// Package engine runs a model in a supervised child process. An abort in C++
// then costs one reply and not the server, and closing an Engine gives back all
// of its memory, the GPU's too.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"time"

	"hearth/inference"
	"hearth/inference/internal/gguf"
)

const (
	defaultWindow = 8192
	// cancelGrace is how long a child may take to stop a reply before it is killed.
	cancelGrace = 10 * time.Second
)

// Config says what to run.
type Config struct {
	// Command starts a process that calls Serve.
	Command []string
	// Path is the GGUF file, and Name what to call it.
	Path, Name string
	// Window is the context size in tokens, cut to what the model was trained
	// for. Zero means 8192.
	Window int
	// LeastWindow is how far the window may shrink to keep layers on a card. Zero means 4096.
	LeastWindow int
	// VRAM, unless zero, is the most bytes to use of the cards' memory.
	VRAM uint64
	// States, if set, is a folder in which evaluated prompts are kept, up to StateLimit bytes.
	States     string
	StateLimit int64
	// Idle, unless zero, is how long the model stays loaded with nothing to do.
	Idle time.Duration
	// Sampling, if zero, is taken from the file.
	Sampling inference.Sampling
	// Guided and EnglishOnly are passed on in Info.
	Guided, EnglishOnly bool
	// Kernels is a folder in which, and in whose subfolders, GPU backends are looked for.
	Kernels string
	// Embedder runs the model for Embed, in place of Generate.
	Embedder bool
	// Lazy puts off loading until the first request. Info has no Device until then.
	Lazy bool
	// Loaded, if set, is called after the first load.
	Loaded func(inference.Info)
}

// Engine is an inference.Model. It serves one request at a time; others wait.
type Engine struct {
	config Config
	header gguf.Header
	info   atomic.Pointer[inference.Info]
	grace  time.Duration
	// stopWarming ends the newest Warm.
	stopWarming atomic.Pointer[context.CancelFunc]

	turn   chan struct{} // holds a token while the fields below are in use
	load   load          // as last sent
	child  *process      // nil after a crash or while idle, until the next request
	uses   int
	idle   *time.Timer
	closed bool
}

// Start loads a model.
func Start(ctx context.Context, config Config) (*Engine, error) {
	header, err := gguf.Read(config.Path)
	if err != nil {
		return nil, err
	}
	e := &Engine{config: config, header: header, grace: cancelGrace, turn: make(chan struct{}, 1)}
	source, err := identify(config.Path)
	if err != nil {
		return nil, err
	}
	e.info.Store(&inference.Info{
		Name: cmp.Or(config.Name, filepath.Base(config.Path)), Source: source, Window: config.window(header),
		Small: true, Guided: config.Guided, EnglishOnly: config.EnglishOnly,
	})
	if !config.Lazy {
		release, err := e.take(ctx)
		if err != nil {
			return nil, err
		}
		release()
	}
	return e, nil
}

// Info describes the model and where it runs.
func (e *Engine) Info() inference.Info { return *e.info.Load() }

// Generate implements inference.Model. A child that has died is started again
// first, and one that runs out of GPU memory before it says anything is given less.
func (e *Engine) Generate(ctx context.Context, req inference.Request, stream func(inference.Delta)) (inference.Reply, error) {
	sent, err := sendable(req)
	if err != nil {
		return inference.Reply{}, err
	}
	e.endWarming()
	release, err := e.take(ctx)
	if err != nil {
		return inference.Reply{}, err
	}
	defer release()
	for {
		e.child.send(order{Generate: sent})
		reply, _, err := e.collect(ctx, stream)
		if !e.shrink(err) || reply.Text+reply.Thinking != "" {
			return reply, err
		}
		if err := e.start(ctx); err != nil {
			return inference.Reply{}, err
		}
	}
}

// GenerateAll implements inference.Batcher.
func (e *Engine) GenerateAll(ctx context.Context, reqs []inference.Request) ([]inference.Reply, error) {
	var all []inference.Request
	for _, req := range reqs {
		sent, err := sendable(req)
		if err != nil {
			return nil, err
		}
		all = append(all, *sent)
	}
	if all == nil {
		return nil, nil
	}
	e.endWarming()
	release, err := e.take(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	e.child.send(order{All: all})
	_, replies, err := e.collect(ctx, func(inference.Delta) {})
	return replies, err
}

// Warm implements inference.Warmer. It does nothing while a reply is being written.
func (e *Engine) Warm(ctx context.Context, req inference.Request) error {
	sent, err := sendable(req)
	if err != nil {
		return err
	}
	reading, cancel := context.WithCancel(ctx)
	defer cancel()
	select {
	case e.turn <- struct{}{}:
		e.stopWarming.Store(&cancel)
	default:
		return nil
	}
	release, err := e.wake(ctx) // whoever interrupts needs the model too
	if err != nil {
		return err
	}
	defer release()
	e.child.send(order{Warm: sent})
	_, _, err = e.collect(reading, func(inference.Delta) {})
	return err
}

func (e *Engine) endWarming() {
	if stop := e.stopWarming.Load(); stop != nil {
		(*stop)()
	}
}

// take waits for the engine's turn, and makes sure of a living child.
func (e *Engine) take(ctx context.Context) (release func(), err error) {
	select {
	case e.turn <- struct{}{}:
		return e.wake(ctx)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// wake is take for a caller that has the turn.
func (e *Engine) wake(ctx context.Context) (release func(), err error) {
	if e.closed {
		err = errors.New("the model has been unloaded; send the message again")
	} else if e.child == nil || e.child.ended() {
		err = e.start(ctx)
	}
	if err != nil {
		<-e.turn
	}
	return e.release, err
}

// release gives up the turn, and has the child ended if nobody takes it for a while.
func (e *Engine) release() {
	defer func() { <-e.turn }()
	if e.idle != nil {
		e.idle.Stop()
	}
	if e.uses++; e.config.Idle > 0 {
		uses := e.uses
		e.idle = time.AfterFunc(e.config.Idle, func() {
			e.turn <- struct{}{}
			defer func() { <-e.turn }()
			if e.uses == uses {
				e.stop()
			}
		})
	}
}

// Close waits for the request under way and ends the child.
func (e *Engine) Close() error {
	e.endWarming()
	e.turn <- struct{}{}
	defer func() { <-e.turn }()
	e.closed = true
	e.stop()
	return nil
}

func (e *Engine) stop() {
	if e.child != nil {
		e.child.kill()
		e.child = nil
	}
}

// collect streams the child's reports up to the end of its reply.
func (e *Engine) collect(ctx context.Context, stream func(inference.Delta)) (partial inference.Reply, all []inference.Reply, err error) {
	cancelled := ctx.Done()
	var overdue <-chan time.Time
	for {
		select {
		case <-cancelled:
			e.child.send(order{Cancel: true})
			cancelled, overdue = nil, time.After(e.grace)
		case <-overdue:
			e.stop()
			return partial, nil, ctx.Err()
		case next, alive := <-e.child.reports:
			switch {
			case !alive:
				err := fmt.Errorf("the engine stopped in mid-reply (%s); the conversation is kept, so send the message again and it will restart", e.child.obituary())
				e.stop()
				return partial, nil, cmp.Or(ctx.Err(), err)
			case next.Delta != nil:
				partial.Text += next.Delta.Text
				partial.Thinking += next.Delta.Thinking
				stream(*next.Delta)
			case ctx.Err() != nil:
				next.Reply.Calls = nil
				return *next.Reply, nil, ctx.Err()
			case next.Error != nil:
				return *next.Reply, nil, next.Error
			default:
				return *next.Reply, next.Replies, nil
			}
		}
	}
}

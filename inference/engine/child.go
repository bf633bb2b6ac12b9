package engine

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"

	"hearth/inference"
	"hearth/inference/internal/decode"
)

// Serve is the child's side: it loads kernels with probe, loads a model with open,
// and answers the parent on standard input and output. It exits the process as soon as the parent
// closes the pipe or dies, and returns only an error.
func Serve(probe func(kernels []string) decode.Hardware, open func(decode.Options) (decode.Backend, error)) error {
	signal.Ignore(os.Interrupt) // Ctrl-C reaches the whole process group; the parent decides
	runtime.LockOSThread()      // OpenMP keeps a pool for each thread that calls it

	jobs := make(chan job, 1)
	go func() {
		listen(os.Stdin, jobs)
		os.Exit(0)
	}()
	out := newEncoder(os.Stdout)

	var backend decode.Backend
	var model *decode.Model
	for {
		var done report
		var err error
		switch job := <-jobs; {
		case job.Probe != nil:
			done.Hardware = probe(job.Probe.Kernels)
		case job.Load != nil:
			if backend, err = open(job.Load.Options); err == nil {
				done.Facts = new(backend.Facts())
				if model, err = decode.New(backend, job.Load.Sampling); err == nil {
					model.Shelf = job.Load.Shelf
				}
			}
		case model == nil:
			return errors.New("the engine is for Hearth itself to start")
		case job.Generate != nil:
			done.Reply = new(inference.Reply)
			*done.Reply, err = model.Generate(job.ctx, *job.Generate, func(delta inference.Delta) {
				_ = out.Encode(report{Delta: &delta}) // a broken pipe fails the next write too
			})
		case job.All != nil:
			done.Reply = new(inference.Reply)
			done.Replies, err = model.GenerateAll(job.ctx, job.All)
		case job.Warm != nil:
			done.Reply, err = new(inference.Reply), model.Warm(job.ctx, *job.Warm)
		default:
			done.Vector, err = backend.(decode.Embedder).Embed(job.Embed)
		}
		done.Error = toWire(err)
		if err := out.Encode(done); err != nil {
			return err
		}
	}
}

type job struct {
	order
	ctx context.Context
}

// listen passes on orders until the input ends, and acts on a Cancel at once.
func listen(in io.Reader, jobs chan<- job) {
	orders := json.NewDecoder(in)
	cancel := func() {}
	for {
		var next job
		err := orders.Decode(&next.order)
		cancel() // whatever comes, the last job is over or is to be
		if err != nil {
			return
		}
		if !next.Cancel {
			ctx, stop := context.WithCancel(context.Background())
			next.ctx, cancel = ctx, stop
			jobs <- next
		}
	}
}

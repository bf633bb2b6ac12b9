package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/mem"

	"hearth"
	"hearth/inference"
	"hearth/inference/catalog"
	"hearth/inference/engine"
	"hearth/inference/remote"
	"hearth/internal/kernels"
	"hearth/internal/provider"
	"hearth/internal/roster"
	"hearth/internal/store"
	"hearth/internal/tell"
)

func (o *options) catalog() (*catalog.Catalog, error) {
	return catalog.Open(catalog.Config{
		Builtin:  hearth.Models,
		Home:     o.home,
		Models:   o.models,
		Quantize: quantizeInChild,
		Endpoint: os.Getenv("HF_ENDPOINT"),
		Token:    os.Getenv("HF_TOKEN"),
	})
}

// openRoster returns a roster with no model yet, which tells w of each download and load.
// With lazy, a model is loaded only once it is asked something.
func (o *options) openRoster(w io.Writer, lazy bool) (*roster.Roster, error) {
	c, err := o.catalog()
	if err != nil {
		return nil, err
	}
	machine := o.machine
	var places sync.Map
	return roster.New(roster.Config{
		Catalog: c,
		Memory:  func() uint64 { return max(freeMemory(), machine().Room(o.engine(catalog.Entry{}))) },
		Report:  showProgress(w),
		Score:   o.score,
		Place: func(entry catalog.Entry) string {
			place, ok := places.Load(entry)
			if !ok {
				place = o.place(machine(), entry)
				places.Store(entry, place)
			}
			return place.(string)
		},
		Load: func(ctx context.Context, entry catalog.Entry) (roster.Loaded, error) {
			config := o.engine(entry)
			config.Lazy, config.Loaded = lazy, func(info inference.Info) { announce(w, info) }
			if !lazy {
				machine() // while the card is still empty
			}
			model, err := engine.Start(ctx, config)
			if err != nil {
				return nil, err
			}
			return model, nil
		},
	}), nil
}

// engine says how the flags would have a model run.
func (o *options) engine(entry catalog.Entry) engine.Config {
	return engine.Config{
		Command: self("engine"), Path: entry.Path, Name: entry.ID, Sampling: entry.Sampling, Guided: entry.Guided, EnglishOnly: entry.EnglishOnly,
		Window: cmp.Or(o.window, entry.Window), LeastWindow: o.window,
		Kernels: string(kernels.In(o.models)), VRAM: uint64(o.vram), Idle: o.idle,
		States: store.StateDir(o.home), StateLimit: int64(o.stateLimit),
	}
}

// place says where a model would run.
func (o *options) place(machine engine.Machine, entry catalog.Entry) string {
	if place := machine.Place(o.engine(entry), uint64(entry.Bytes)); place != "" {
		return place
	}
	if memory, err := mem.VirtualMemory(); err == nil && entry.Memory > memory.Total {
		return "too large: needs " + humanize.Bytes(entry.Memory)
	}
	return "CPU, " + humanize.Bytes(entry.Memory) + " of memory"
}

// withModel has the model that the flags ask for ready while use runs.
func (o *options) withModel(ctx context.Context, notices io.Writer, use func(roster.Loaded) error) error {
	models, err := o.openRoster(notices, true)
	if err != nil {
		return err
	}
	defer models.Close()
	model, err := o.acquire(ctx, models, notices)
	if err != nil {
		return err
	}
	return use(model)
}

// acquire returns the model that the flags ask for, from a roster that will switch to no other.
func (o *options) acquire(ctx context.Context, models *roster.Roster, notices io.Writer) (roster.Loaded, error) {
	if err := o.loadModel(ctx, models, notices); err != nil {
		return nil, err
	}
	model, release, err := models.Acquire(ctx)
	if err == nil {
		release()
	}
	return model, err
}

// loadModel gives r the model that the flags ask for.
func (o *options) loadModel(ctx context.Context, r *roster.Roster, w io.Writer) error {
	if o.baseURL == "" {
		return r.Use(ctx, o.model)
	}
	return r.Adopt(ctx, cmp.Or(o.model, "the server's model"), func(ctx context.Context) (roster.Loaded, error) {
		model, err := o.connect(ctx)
		if err != nil {
			return nil, err
		}
		announce(w, model.Info())
		return served{model}, nil
	})
}

func (o *options) connect(ctx context.Context) (provider.Model, error) {
	return provider.Connect(ctx, o.provider, remote.Config{BaseURL: o.baseURL, Model: o.model, Window: o.window})
}

// served is a model that its server unloads.
type served struct{ provider.Model }

func (served) Close() error { return nil }

func announce(w io.Writer, info inference.Info) {
	fmt.Fprintf(w, "Model: %s on %s; window of %d tokens.\n", tell.Printable(info.Name), tell.Printable(info.Device), info.Window)
	if info.Warning != "" {
		fmt.Fprintln(w, tell.Printable(info.Warning))
	}
}

func freeMemory() uint64 {
	memory, err := mem.VirtualMemory()
	if err != nil {
		return math.MaxUint64 // loading will tell
	}
	return memory.Available
}

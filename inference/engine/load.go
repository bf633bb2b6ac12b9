package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"

	"hearth/inference/internal/decode"
	"hearth/inference/internal/fit"
	"hearth/inference/internal/gguf"
	"hearth/internal/kernels"
)

// identify returns what tells a model's file from any other, and from itself once it has changed.
func identify(path string) (string, error) {
	file, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(file.Name(), " ", file.Size(), " ", file.ModTime().UnixNano()), nil
}

func (c Config) window(header gguf.Header) int {
	window := cmp.Or(c.Window, defaultWindow)
	return min(window, cmp.Or(header.Window, window))
}

// room returns the bytes that may be used of cards.
func (c Config) room(cards []decode.Card) (free uint64) {
	for _, card := range cards {
		free += card.Free
	}
	return min(free, cmp.Or(c.VRAM, free))
}

func (c Config) plan(header gguf.Header, cards []decode.Card) fit.Plan {
	return header.Shape.Best(c.window(header), cmp.Or(c.LeastWindow, 4096), c.room(cards))
}

// start runs a child and has it load the model, with less on the card for as long as that runs out of memory.
func (e *Engine) start(ctx context.Context) error {
	for {
		err := e.tryStart(ctx)
		if err != nil {
			e.stop()
		}
		if !e.shrink(err) {
			return err
		}
	}
}

func (e *Engine) tryStart(ctx context.Context) (err error) {
	c := e.config
	source, err := identify(c.Path)
	if err != nil {
		return err
	}
	var found decode.Hardware
	if e.child, found, err = c.probe(ctx); err != nil {
		return err
	}
	plan := c.plan(e.header, found.Cards)
	if c.Embedder { // it reads a text in one batch
		plan = fit.Plan{Window: plan.Window, Batch: plan.Window}
	}
	e.load = load{Sampling: cmp.Or(c.Sampling, e.header.Sampling), Options: decode.Options{
		Path: c.Path, Plan: plan, Threads: threads(), Embedder: c.Embedder,
		AllOnGPU: plan.GPULayers > 0 && plan.GPULayers == len(e.header.Shape.Layers),
	}}
	if c.States != "" && c.StateLimit > 0 {
		key := fmt.Sprintf("%q %q %s %t %d", c.Path, source, kernels.Version, plan.Q8, plan.GPULayers)
		e.load.Shelf = &decode.Shelf{Dir: c.States, Key: key, Limit: c.StateLimit}
	}
	loaded, err := e.child.ask(ctx, order{Load: &e.load})
	if err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("cannot load %s: %w", c.Path, err))
	}
	info := e.Info()
	first := info.Device == ""
	info.Window = loaded.Facts.Window
	info.Device, info.Warning = device(e.load.Options, len(e.header.Shape.Layers), found)
	if e.info.Store(&info); first && c.Loaded != nil {
		c.Loaded(info)
	}
	return nil
}

// probe starts a child, and returns it with what it finds.
func (c Config) probe(ctx context.Context) (*process, decode.Hardware, error) {
	folders := kernelFolders(c.Command[0], c.Kernels)
	child, err := spawn(c.Command, folders)
	if err != nil {
		return nil, decode.Hardware{}, err
	}
	found, err := child.ask(ctx, order{Probe: &probe{folders}})
	if err != nil {
		child.kill()
		return nil, decode.Hardware{}, cmp.Or(ctx.Err(), fmt.Errorf("cannot load the GPU kernels; run `hearth kernels` again, or delete %s: %w", c.Kernels, err))
	}
	return child, found.Hardware, nil
}

// outOfMemory matches how CUDA, Vulkan and ggml say so, which is in English everywhere.
var outOfMemory = regexp.MustCompile(`(?i)out ?of ?(device)? ?memory|(failed|unable) to allocate|ALLOC_FAILED|allocation of size \d+ failed`)

// shrink reports whether err is a card's lack of memory. If so it ends the child,
// and leaves the next one a smaller budget than this one used.
func (e *Engine) shrink(err error) bool {
	if err == nil || e.load.GPULayers == 0 || !outOfMemory.MatchString(err.Error()) {
		return false
	}
	e.stop()
	e.config.VRAM, e.load.GPULayers = max(e.header.Shape.Need(e.load.Plan).Total()/10*9, 1), 0
	return true
}

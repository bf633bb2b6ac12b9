package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"hearth/brain"
	"hearth/inference/catalog"
	"hearth/inference/engine"
	"hearth/internal/provider"
	"hearth/internal/store"
	"hearth/planner"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

// minWindow is the least context, in tokens, that holds the standing prompt and a step.
const minWindow = 1024

// options are the settings that every command shares.
type options struct {
	workspace, model, baseURL string
	provider, searchURL       string
	allowedHosts              []string
	offline                   bool
	window                    int
	mode                      string
	steps, calls              uint16
	output                    uint32
	refine, review            bool
	embedder                  string
	threshold                 float64
	vram, stateLimit          size
	idle                      time.Duration
	// home holds the user's data, and models what can be downloaded again.
	home, models string
	// machine surveys the hardware once, which must be before a model takes the card.
	machine func() engine.Machine
	// store opens the database once.
	store func() (*store.Store, error)
}

func (o *options) declare(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&o.workspace, "workspace", "", "the `folder` to work in (default: workspace in HEARTH_HOME)")
	flags.StringVar(&o.model, "model", "", "an `id` from \"hearth models\", or a GGUF file (default: the best that fits)")
	flags.IntVar(&o.window, "ctx", 0, "the model's window in `tokens` (default: 8192)")
	flags.StringVar(&o.baseURL, "base-url", "", "the `URL` of an OpenAI-compatible server to use in place of the engine; several, with commas, are a pool")
	flags.StringVar(&o.provider, "provider", "", "a `server` from \"hearth providers\" to use in place of the engine")
	flags.StringSliceVar(&o.allowedHosts, "allow-host", nil, "a private `HOST:PORT` that visit_url may reach; may be repeated")
	flags.StringVar(&o.searchURL, "search-url", "", "the `URL` of a SearXNG server to search with (default: DuckDuckGo)")
	flags.BoolVar(&o.offline, "offline", false, "remove the tools that reach the internet")
	flags.StringVar(&o.mode, "mode", "react", "`react` (Lv4) works step by step; plan (Lv5) first splits the job")
	flags.BoolVar(&o.review, "review-plan", false, "approve or edit a plan before it runs")
	flags.BoolVar(&o.refine, "refine", false, "have the answer criticised and rewritten")
	flags.Uint16Var(&o.steps, "max-steps", 0, "the `steps` that a run may take without progress (default: 20)")
	flags.Uint16Var(&o.calls, "max-calls", 0, "the `calls` of one tool that a run may make without progress (default: 5)")
	flags.Uint32Var(&o.output, "max-output", 0, "the `bytes` of a result that the model sees at once (default: one for each token of the window)")
	flags.StringVar(&o.embedder, "embedder", "embedder", "the `model` by which memories are matched, or none")
	flags.Float64Var(&o.threshold, "cache-threshold", 0.92, "the least `similarity` of two questions that share a cached answer")
	flags.Var(&o.vram, "vram", "the most GPU memory to use, such as 5GiB (default: all that is free)")
	o.stateLimit = 2 << 30
	flags.Var(&o.stateLimit, "state-limit", "the most disk to use for prompts that the model has read; 0 keeps none")
	flags.DurationVar(&o.idle, "idle", 15*time.Minute, "unload the model after this `time` without use; 0 never does")
	root.PersistentPreRunE = func(*cobra.Command, []string) error { return o.complete() }
}

// complete checks the flags and adds what the environment says.
func (o *options) complete() (err error) {
	if o.window != 0 && o.window < minWindow {
		return fmt.Errorf("--ctx %d leaves no room to work; give at least %d", o.window, minWindow)
	}
	if o.mode != string(planner.React) && o.mode != string(planner.Plan) {
		return fmt.Errorf("there is no --mode %q; give react or plan", o.mode)
	}
	if o.provider != "" {
		if _, err := provider.Named(o.provider); err != nil {
			return err
		}
		o.baseURL = cmp.Or(o.baseURL, o.provider)
	}
	var errModels error
	o.home, err = folder("HEARTH_HOME", os.UserHomeDir, ".hearth")
	o.models, errModels = folder("HEARTH_MODELS", os.UserCacheDir, "hearth")
	o.store = sync.OnceValues(func() (*store.Store, error) { return store.Open(o.home) })
	o.machine = sync.OnceValue(func() engine.Machine {
		found, _ := engine.Survey(context.Background(), o.engine(catalog.Entry{})) // loading will tell
		return found
	})
	o.recordRequests()
	return cmp.Or(err, errModels)
}

// turn returns what the flags say of every turn.
func (o *options) turn() brain.Turn {
	settings := planner.Settings{Mode: planner.Mode(o.mode), Steps: int(o.steps), Calls: int(o.calls), Refine: o.refine}
	return brain.Turn{Settings: settings, Output: int(o.output)}
}

// folder returns the value of an environment variable, or else name in base.
func folder(variable string, base func() (string, error), name string) (string, error) {
	if dir := os.Getenv(variable); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := base()
	if err != nil {
		return "", fmt.Errorf("%w; set %s to a folder", err, variable)
	}
	return filepath.Join(dir, name), nil
}

// size is a flag that counts bytes. A bare number is in GiB up to 128, and in MiB above.
type size uint64

func (s *size) Set(text string) error {
	if n, err := strconv.ParseFloat(text, 64); err == nil && n <= 128 {
		text += "GiB"
	} else if err == nil {
		text += "MiB"
	}
	n, err := humanize.ParseBytes(text)
	*s = size(n)
	if err != nil {
		return errors.New("give a size such as 6GiB or 5500MiB")
	}
	return nil
}

func (s *size) String() string {
	if *s == 0 {
		return "0"
	}
	return humanize.IBytes(uint64(*s))
}

func (*size) Type() string { return "size" }

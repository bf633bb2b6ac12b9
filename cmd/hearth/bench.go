package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"hearth/brain"
	"hearth/inference"
	"hearth/inference/catalog"
	"hearth/inference/engine"
	"hearth/inference/remote"
	"hearth/inference/shape"
	"hearth/internal/bench"
)

func benchCommand(o *options) *cobra.Command {
	var runs uint8
	var beside string
	var asJSON bool
	cmd := o.command("bench", "Measure a model's speed and memory, here or on a server", cobra.NoArgs, func(cmd *cobra.Command, a *agent, _ []string) error {
		if beside != "" && o.baseURL == "" {
			return errors.New("--beside compares the engine with a server; name that with --base-url")
		}
		opening, err := a.Opening(cmd.Context(), brain.Turn{})
		if err != nil {
			return err
		}
		states, err := os.MkdirTemp(o.home, "bench-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(states)
		var subjects []bench.Subject
		var all []bench.Series
		if o.baseURL == "" || beside != "" {
			own, name, err := o.ownSubject(cmd, cmp.Or(beside, o.model), states, opening)
			if err != nil {
				return err
			}
			subjects, all = append(subjects, own), append(all, bench.Series{Name: name})
		}
		if o.baseURL != "" {
			peer, name, err := o.peerSubject(cmd)
			if err != nil {
				return err
			}
			subjects, all = append(subjects, peer), append(all, bench.Series{Name: name})
		}
		for run := range int(runs) * len(subjects) {
			series := &all[run%len(all)]
			figures, err := bench.Run(cmd.Context(), subjects[run%len(all)], opening)
			if err != nil {
				return err
			}
			series.Runs = append(series.Runs, figures)
			cmd.PrintErrf("%s, run %d of %d: %.1f tokens/s; the agent's prompt is %d tokens.\n", series.Name, len(series.Runs), runs, figures.Decode, figures.PromptTokens)
		}
		if asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(all)
		}
		return bench.Report(cmd.OutOrStdout(), all)
	})
	cmd.Flags().Uint8Var(&runs, "runs", 5, "how many `times` to measure")
	cmd.Flags().StringVar(&beside, "beside", "", "with --base-url, also run this `model` on Hearth's engine, in turns")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print every run as JSON")
	cmd.AddCommand(shapeCommand(o))
	return cmd
}

func shapeCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use: "shape llama|qwen|hermes FILE", Short: "Write a GGUF with that model's speed and size, and random weights", Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := shape.Named(args[0])
			if err != nil {
				return err
			}
			donor, err := o.entry(cmd, cmp.Or(o.model, "test"))
			if err != nil {
				return err
			}
			return s.Write(args[1], donor.Path)
		},
	}
}

// entry returns the named model, or the best, downloading it if need be.
func (o *options) entry(cmd *cobra.Command, name string) (catalog.Entry, error) {
	c, err := o.catalog()
	if err != nil {
		return catalog.Entry{}, err
	}
	if name == "" {
		return c.Best(cmd.Context(), freeMemory(), showProgress(cmd.ErrOrStderr()))
	}
	return c.Get(cmd.Context(), name, showProgress(cmd.ErrOrStderr()))
}

// ownSubject returns the engine as it is from its second start on, with the standing prompt on disk.
func (o *options) ownSubject(cmd *cobra.Command, name, states string, opening inference.Request) (s bench.Subject, title string, err error) {
	entry, err := o.entry(cmd, name)
	if err != nil {
		return s, "", err
	}
	config := o.engine(entry)
	config.Lazy, config.States = true, states
	var running *engine.Engine
	s = bench.Subject{
		Cold: func(ctx context.Context) (_ inference.Model, err error) {
			running, err = engine.Start(ctx, config)
			return running, err
		},
		Rest:   func(context.Context) error { return running.Close() },
		Memory: func() uint64 { return bench.Resident(int32(os.Getpid())) },
	}
	if _, err := s.Cold(cmd.Context()); err != nil {
		return s, "", err
	}
	defer running.Close()
	start := time.Now()
	opening.MaxTokens = 1
	if _, err = running.Generate(cmd.Context(), opening, func(inference.Delta) {}); err == nil {
		announce(cmd.ErrOrStderr(), running.Info())
		cmd.PrintErrf("The very first start took %.1f s to its first token.\n", time.Since(start).Seconds())
	}
	return s, "Hearth, " + entry.ID, err
}

func (o *options) peerSubject(cmd *cobra.Command) (s bench.Subject, title string, err error) {
	connected, err := o.connect(cmd.Context())
	model, ok := connected.(*remote.Model)
	if !ok {
		return s, "", cmp.Or(err, errors.New("only an OpenAI-compatible server can be measured"))
	}
	if err := model.Unload(cmd.Context()); err != nil {
		cmd.PrintErrf("This server keeps its model and its cache, so its cold figures are warm ones (%v).\n", err)
	}
	pid := bench.Listener(o.baseURL)
	return bench.Subject{
		Cold:   func(context.Context) (inference.Model, error) { return model, nil },
		Rest:   func(ctx context.Context) error { _ = model.Unload(ctx); return nil }, // told above
		Memory: func() uint64 { return bench.Resident(pid) },
	}, fmt.Sprint(model.Info().Device, ", ", model.Info().Name), nil
}

package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"hearth/brain"
	"hearth/inference/voice"
	"hearth/internal/roster"
	"hearth/internal/store"
	"hearth/internal/tell"
	"hearth/tools/system"
	"hearth/web"
)

// recall fills in what the flags leave open with the settings that the page has saved.
func (o *options) recall(cmd *cobra.Command) error {
	db, err := o.store()
	if err != nil {
		return err
	}
	var saved store.Settings
	if err := db.Load(cmd.Context(), store.PageSettings, &saved); err != nil {
		return err
	}
	if _, err := os.Stat(saved.Workspace); err != nil && saved.Workspace != "" && o.workspace == "" {
		cmd.PrintErrf("The workspace %s is gone, so the default one is used.\n", tell.Printable(saved.Workspace))
		saved.Workspace = ""
	}
	if o.model == "" && o.baseURL == "" {
		o.model, o.baseURL = saved.Model, saved.BaseURL
	}
	if !cmd.Flags().Changed("offline") {
		o.offline = saved.Offline
	}
	o.workspace, o.searchURL = cmp.Or(o.workspace, saved.Workspace), cmp.Or(o.searchURL, saved.SearchURL)
	o.steps, o.calls, o.window = cmp.Or(o.steps, saved.Steps), cmp.Or(o.calls, saved.Calls), cmp.Or(o.window, int(saved.Window))
	return nil
}

func (o *options) pageConfig(a *agent, models *roster.Roster, token string, notices io.Writer) web.Config {
	return web.Config{
		Agent: a.Agent, Models: models, Token: token, Turn: o.turn(), ReviewPlan: o.review,
		Home: o.home, Notify: func(text string) {
			fmt.Fprintln(notices, tell.Printable(text))
			_ = system.Notify(context.Background(), text) // with no desktop, the line above serves
		},
		Embedder: a.embedder, Voice: voice.Voice{Models: o.models, Endpoint: os.Getenv("HF_ENDPOINT")},
		Settings: store.Settings{Workspace: o.workspace, SearchURL: o.searchURL, Offline: o.offline, Steps: o.steps, Calls: o.calls, Window: uint32(o.window)},
		Machine: sync.OnceValue(func() string {
			machine := o.machine()
			parts := []string{checkCPU(machine).state, humanize.Bytes(freeMemory()) + " RAM", machine.String()}
			return strings.TrimSuffix(strings.Join(parts, " · "), " · ")
		}),
		// An agent that is left behind may still have a turn running, so its folder stays open.
		Reopen: func(s store.Settings) (*brain.Agent, error) {
			changed := *o
			changed.workspace, changed.offline, changed.searchURL = s.Workspace, s.Offline, s.SearchURL
			other, err := changed.assemble(a.parts.Store, a.embedder)
			if err != nil {
				return nil, err
			}
			return other.Agent, nil
		},
		Connect: func(ctx context.Context, s store.Settings) error {
			changed := *o
			changed.provider, changed.baseURL, changed.model = "", s.BaseURL, s.Model
			return changed.loadModel(ctx, models, notices)
		},
	}
}

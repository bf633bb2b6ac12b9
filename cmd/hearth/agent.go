package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"hearth/brain"
	"hearth/internal/egress"
	"hearth/internal/store"
	"hearth/internal/toolbox"
	"hearth/memory"
)

// agent is a brain.Agent with what it holds open.
type agent struct {
	*brain.Agent
	parts    brain.Config
	embedder *embedder
}

// openAgent returns an agent that tells notices of downloads.
func (o *options) openAgent(notices io.Writer) (*agent, error) {
	db, err := o.store()
	if err != nil {
		return nil, err
	}
	return o.assemble(db, &embedder{options: o, notices: notices})
}

// assemble returns an agent for the options' workspace.
func (o *options) assemble(db *store.Store, vectors *embedder) (*agent, error) {
	dir := o.workspace
	if dir == "" { // the default is created, but not one that the user may have mistyped
		if dir = filepath.Join(o.home, "workspace"); os.MkdirAll(dir, 0o700) != nil {
			return nil, fmt.Errorf("cannot create the workspace %s; name another with --workspace", dir)
		}
	}
	opened, err := brain.Open(dir, toolbox.Config{
		Home: o.home, Cache: o.models, Diary: os.Getenv("HEARTH_DIARY"), Offline: o.offline, AllowedHosts: o.allowedHosts, SearchURL: o.searchURL,
	}, memory.Config{Store: db, Embedder: vectors, Threshold: o.threshold})
	if err != nil {
		return nil, err
	}
	return &agent{opened, opened.Parts(), vectors}, nil
}

// recordRequests has every request of this process kept in the store.
func (o *options) recordRequests() {
	http.DefaultTransport = egress.Recorded(http.DefaultTransport)
	egress.RecordWith(func(method, host, detail string) {
		if db, err := o.store(); err == nil {
			_ = db.AddRequest(store.Request{Time: time.Now(), Method: method, Host: host, Detail: detail}) // a full disk stops the turn anyway
		}
	})
}

// withAgent returns a command's function that has an agent open while it runs.
func (o *options) withAgent(run func(*cobra.Command, *agent, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a, err := o.openAgent(cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		defer a.close()
		return run(cmd, a, args)
	}
}

// command returns a command that runs with an agent.
func (o *options) command(use, short string, args cobra.PositionalArgs, run func(*cobra.Command, *agent, []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: o.withAgent(run)}
}

func (a *agent) close() {
	a.embedder.close()
	a.Close()
	a.parts.Store.Close()
}

package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"sync"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"hearth/internal/tell"
	"hearth/web"
)

func serveCommand(o *options) *cobra.Command {
	var port uint16
	var noOpen bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the page on this computer, and open it",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return o.serve(cmd, port, !noOpen) },
	}
	cmd.Flags().Uint16Var(&port, "port", 7860, "the `port` to listen on; 0 takes any free one")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "print the page's address without opening a browser")
	return cmd
}

func (o *options) serve(cmd *cobra.Command, port uint16, open bool) error {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return fmt.Errorf("cannot use port %d (%w); close the program that has it, perhaps another Hearth, or choose another with --port", port, errors.Unwrap(err))
	}
	defer listener.Close()
	if err := o.recall(cmd); err != nil {
		return err
	}
	agent, err := o.openAgent(cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	defer agent.close()
	notices := cmd.ErrOrStderr()
	models, err := o.openRoster(notices, false)
	if err != nil {
		return err
	}
	defer models.Close()

	token := cmp.Or(os.Getenv("HEARTH_TOKEN"), rand.Text())
	address := fmt.Sprintf("http://localhost:%d/?token=%s", listener.Addr().(*net.TCPAddr).Port, url.QueryEscape(token))
	fmt.Fprintf(cmd.OutOrStdout(), "Hearth is at %s\nWorkspace: %s\n", address, agent.parts.Workspace.Dir())
	if open {
		browser.Stdout, browser.Stderr = io.Discard, io.Discard
		go browser.OpenURL(address) //nolint:errcheck // with no desktop, the printed address serves
	}

	// The page is up while the model comes, to show its progress or offer another.
	ctx, cancel := context.WithCancel(cmd.Context())
	var loading sync.WaitGroup
	defer loading.Wait()
	defer cancel()
	loading.Go(func() {
		if err := o.loadModel(ctx, models, notices); err != nil && !errors.Is(err, context.Canceled) {
			fmt.Fprintln(notices, "hearth:", tell.Printable(err.Error()))
		}
		agent.embedder.prefetch(ctx)
		for ctx.Err() == nil {
			_ = agent.parts.Memory.Index(ctx, true) // a turn's recall tells of a failure
			select {
			case <-time.After(time.Hour):
			case <-ctx.Done():
			}
		}
	})
	return web.Serve(ctx, listener, o.pageConfig(agent, models, token, notices))
}

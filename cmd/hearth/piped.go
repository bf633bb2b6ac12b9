package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hearth/internal/plain"
	"hearth/internal/workspace"
)

const (
	maxPiped = 64 << 20 // bytes
	// pipeWait is how long input may take to start. Many programs give their children a pipe that they never write to or close.
	pipeWait = 3 * time.Second
)

// piped is input for a job. It is given as a file, so that it is data and never the user's own words.
type piped struct {
	name string
	data []byte
}

// readInput returns the prompt of `hearth run` and its input. With no other prompt, the input is that.
func readInput(cmd *cobra.Command, args []string) (prompt string, input piped, err error) {
	words := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-" })
	prompt, input.name = strings.Join(words, " "), cmd.Flag("as").Value.String()
	if !isTerminal(cmd.InOrStdin()) {
		var patience <-chan time.Time
		if len(words) == len(args) && len(args) > 0 {
			patience = time.After(pipeWait)
		}
		in, started := bufio.NewReader(cmd.InOrStdin()), make(chan error, 1)
		go func() { // a read cannot be cancelled
			_, err := in.Peek(1)
			started <- err
		}()
		select {
		case unread := <-started:
			if unread == nil {
				input.data, err = io.ReadAll(io.LimitReader(in, maxPiped+1))
			}
		case <-patience:
			cmd.PrintErrf("No input came in %v, so there is none. Add the argument - to wait for it.\n", pipeWait)
		case <-cmd.Context().Done():
			err = cmd.Context().Err()
		}
	}
	switch {
	case err != nil:
	case len(input.data) > maxPiped:
		err = fmt.Errorf("the input is over the limit of %d MB; save it as a file, and name that", maxPiped>>20)
	case len(words) == 0 && len(input.data) == 0:
		err = needs("a prompt", -1)(cmd, nil)
	case len(words) == 0:
		prompt, _, err = plain.Decode(input.data)
		input.data = nil
	}
	return prompt, input, err
}

// lay puts the input in the workspace under a name that is free. remove takes it out again, unless the job has changed it.
func (p piped) lay(ctx context.Context, ws *workspace.Workspace) (name string, remove func(), err error) {
	base := filepath.Base(p.name)
	path := ws.Resolve(base)
	for n := 2; !ws.Missing(ctx, path); n++ {
		if path = ws.Resolve(fmt.Sprint(strings.TrimSuffix(base, filepath.Ext(base)), "-", n, filepath.Ext(base))); n > 99 {
			return "", nil, fmt.Errorf("the workspace has no room for %s; give another name with --as", base)
		}
	}
	ctx = context.WithoutCancel(ctx)
	return string(path), func() {
		if now, err := ws.Read(ctx, path, maxPiped); err == nil && bytes.Equal(now, p.data) {
			_ = ws.Remove(ctx, path) // then it is only left behind
		}
	}, ws.Write(ctx, path, p.data)
}

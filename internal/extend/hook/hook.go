// Package hook runs the user's commands before and after turns and tool calls. One can veto, and do nothing else.
package hook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"hearth/internal/event"
	"hearth/internal/plain"
)

// moments names the hooks that each type of event calls.
var moments = map[event.Type]string{event.Prompt: "before_turn", event.Result: "after_turn", event.ToolCall: "before_tool", event.ToolResult: "after_tool"}

// Hook is one command.
type Hook struct {
	Command string
	// Tool is a pattern for the tools that it is about; by default, all.
	Tool string
	// Timeout is in seconds.
	Timeout float64

	// Moment and File say where it is written.
	Moment, File string `json:"-"`
}

// Read returns the sound hooks of a file, which need not exist, and what is wrong with the others.
func Read(file string) (hooks []Hook, problems []error) {
	var lists map[string][]json.RawMessage
	if err := plain.ReadJSON(file, &lists); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, []error{fmt.Errorf(`%s: %w; write it like {"before_tool": [{"command": "…"}]}`, file, err)}
	}
	for _, moment := range slices.Sorted(maps.Keys(lists)) {
		for i, raw := range lists[moment] {
			h := Hook{Moment: strings.ToLower(moment), File: file}
			decoder := json.NewDecoder(bytes.NewReader(raw))
			decoder.DisallowUnknownFields()
			if err := cmp.Or(decoder.Decode(&h), h.validate()); err != nil {
				problems = append(problems, fmt.Errorf("%s: hook %d of %s: %w", file, i+1, moment, err))
			} else {
				hooks = append(hooks, h)
			}
		}
	}
	return hooks, problems
}

func (h Hook) validate() error {
	if known := slices.Sorted(maps.Values(moments)); !slices.Contains(known, h.Moment) {
		return fmt.Errorf("hooks run at %s", strings.Join(known, ", "))
	} else if strings.TrimSpace(h.Command) == "" {
		return errors.New("it has no command")
	}
	_, err := path.Match(h.Tool, "")
	return err
}

// Awaits reports whether the hook is to be told of e.
func (h Hook) Awaits(e event.Event) bool {
	fits, _ := path.Match(cmp.Or(h.Tool, "*"), e.Tool) // the pattern has been checked
	return fits && h.Moment == moments[e.Type]
}

// Run tells the hook of e, and returns its veto, or else why it could not be started. One that crashes or hangs vetoes.
func (h Hook) Run(ctx context.Context, workspace string, e event.Event) (veto, broken error) {
	input, _ := json.Marshal(struct { // it is about to be stored as JSON
		Hook      string `json:"hook"`
		Workspace string `json:"workspace"`
		event.Event
	}{h.Moment, workspace, e})
	limit := time.Duration(cmp.Or(h.Timeout, 10) * float64(time.Second))
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", h.Command)
	if runtime.GOOS == "windows" {
		cmd = exec.CommandContext(ctx, "powershell", "-NoProfile", "-Command", h.Command)
	}
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = filepath.Dir(h.File), bytes.NewReader(input), time.Second/4
	output, err := cmd.CombinedOutput()
	said := fmt.Sprintf("%.400s", bytes.TrimSpace(output))
	const notRunnable, notFound = 126, 127 // as a shell has them
	switch status := cmd.ProcessState.ExitCode(); {
	case status == 0:
		return nil, nil
	case ctx.Err() != nil:
		return fmt.Errorf("a hook of %s did not end in %v", h.File, limit), nil
	case status == notRunnable || status == notFound || cmd.ProcessState == nil:
		return nil, fmt.Errorf("%s: a hook of %s cannot be run, and was passed over: %s", h.File, h.Moment, cmp.Or(said, err.Error()))
	}
	return fmt.Errorf("a hook of %s said no: %s", h.File, cmp.Or(said, err.Error())), nil
}

// Package code is the pack that runs Python, shell commands and git in the sandbox, or a command in a container.
package code

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"hearth/internal/sandbox"
	"hearth/internal/workspace"
	"hearth/tools"
)

// Config is what the pack works with.
type Config struct {
	Workspace *workspace.Workspace
	// Libraries is the folder of Hearth's private Python libraries.
	Libraries string
	// Offline forbids installing them.
	Offline bool
	// Limit is how long a call may run; zero means two minutes.
	Limit time.Duration
}

// Pack returns the tools.
func Pack(config Config) []tools.Tool {
	p, background := newPack(config), &jobs{}
	background.pack = p
	return []tools.Tool{
		tools.New("python_exec", "Run Python offline and get what it prints.", p.script).WithDoc(p.scriptDoc),
		tools.New("shell_run", "Run a simple command such as grep, wc or cp.", p.shell).Where(hasShell),
		tools.New("git", "Show the git repository's status, changes or history, or commit all changes.", p.git).OnDemand("git").OneOf("action", "status", "diff", "log", "commit"),
		tools.New("background_job", "Run a long command in the background. Files there are links: use grep -R, find -L, cp -L.", background.prepare).OnDemand("system").OneOf("action", "start", "status", "stop", "collect").WithClose(background.close),
		tools.New("docker_run", "Run a command in a Docker container, on the workspace, offline.", p.docker).OnDemand("system"),
	}
}

// Script returns the action that runs Python source as python_exec would, and lets it also read some folders.
type Script func(source string, readable ...string) (tools.Action, error)

// Scripts returns the means by which other tools run confined code.
func Scripts(config Config) Script { return newPack(config).action }

func newPack(config Config) *pack {
	config.Limit = cmp.Or(config.Limit, 2*time.Minute)
	p := &pack{Config: config}
	p.python = sync.OnceValues(p.findPython)
	return p
}

type pack struct {
	Config
	python func() (*python, error)
}

// Level returns how well code is confined when it works in ws.
func Level(ws *workspace.Workspace) sandbox.Level {
	level := sandbox.Probe()
	if ws.Excluded() != "" {
		level.Gaps = append(slices.Clone(level.Gaps), "change Hearth's own data, which is inside the workspace")
	}
	return level
}

// run runs the job that prepare makes, given a private folder that ends with it.
func (p *pack) run(ctx context.Context, budget int, prepare func(temp string) (sandbox.Job, error)) (tools.Result, error) {
	temp, err := os.MkdirTemp("", "hearth-code-")
	if err != nil {
		return tools.Result{}, err
	}
	defer os.RemoveAll(temp)
	job, err := prepare(temp)
	if err != nil {
		return tools.Result{}, err
	}
	job.Dir, job.Temp, job.Limit = p.Workspace.Dir(), temp, p.Limit
	exit, err := sandbox.Run(ctx, job)
	if err != nil {
		return tools.Result{}, err
	}
	return p.report(exit, budget), nil
}

func (p *pack) report(exit sandbox.Exit, budget int) tools.Result {
	fault, problem := p.judge(exit)
	text := shorten(strings.TrimRight(exit.Output, " \r\n"), budget-2*tools.NoteBytes-len(problem))
	if fault != "" {
		text = strings.TrimSpace("Error: " + problem + "\n" + text)
	} else if text == "" {
		text = "[It ran and printed nothing.]"
	}
	return tools.Result{Text: text, Fault: fault, Labels: tools.FromFiles}
}

// The statuses by which runner.py tells the kind of an exception.
const (
	statusBlocked  = 77
	statusNoMemory = 78
)

// judge goes by how a job ended, never by what it printed, which may be in any language.
func (p *pack) judge(exit sandbox.Exit) (fault tools.Fault, problem string) {
	switch {
	case errors.Is(exit.Stopped, sandbox.ErrTime):
		return tools.TimedOut, fmt.Sprintf("it was stopped after %v, which is the limit.", p.Limit)
	case exit.Stopped != nil:
		return tools.TooLarge, fmt.Sprintf("it was stopped: %v.", exit.Stopped)
	case exit.Status == statusNoMemory:
		return tools.TooLarge, fmt.Sprintf("it was stopped: %v.", sandbox.ErrMemory)
	case exit.Status == statusBlocked:
		return tools.Blocked, "that is not allowed. Code has no network, and no files outside the workspace; do not try again."
	case exit.Status != 0:
		return tools.ScriptFailed, fmt.Sprintf("it failed with status %d.", exit.Status)
	}
	return "", ""
}

// shorten cuts the middle out of output, since an error comes at its end.
func shorten(output string, size int) string {
	if len(output) <= size {
		return output
	}
	half := max(size/2, 1)
	return strings.ToValidUTF8(output[:half]+"\n[The middle is left out. Print less, or write to a file.]\n"+output[len(output)-half:], "")
}

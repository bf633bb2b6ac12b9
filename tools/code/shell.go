package code

import (
	"context"
	"os/exec"
	"runtime"
	"strings"

	"hearth/internal/sandbox"
	"hearth/tools"
)

var errNoShell = tools.Errorf(tools.Unavailable, "this computer has no POSIX shell; use python_exec")

func findShell() (path string, err error) {
	if runtime.GOOS == "windows" { // where bash may be the door to another system
		return exec.LookPath("sh")
	}
	if path, err = exec.LookPath("bash"); err != nil {
		return exec.LookPath("sh")
	}
	return path, nil
}

func hasShell() bool {
	_, err := findShell()
	return err == nil
}

type shellArgs struct {
	Command string `json:"command"`
}

func (p *pack) shell(_ context.Context, args shellArgs) (tools.Action, error) {
	shell, err := findShell()
	if err != nil {
		return tools.Action{}, errNoShell
	}
	return tools.Action{
		Summary: "Run this command",
		Preview: &tools.Display{Text: args.Command},
		Effects: tools.Effects{Code: &tools.Code{Shell: &args.Command, Confined: Level(p.Workspace).Confined()}},
		Run: func(ctx context.Context, budget int) (tools.Result, error) {
			return p.run(ctx, budget, func(string) (sandbox.Job, error) { return p.shellJob(shell, args.Command), nil })
		},
	}, nil
}

func (p *pack) shellJob(shell, command string) sandbox.Job {
	job := sandbox.Job{Args: []string{shell, "-c", command}, Read: []string{shell}}
	if strings.Contains(command, "python") {
		if py, err := p.python(); err == nil {
			py.grant(&job)
		}
	}
	return job
}

package code

import (
	"context"
	"crypto/rand"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"hearth/internal/sandbox"
	"hearth/tools"
)

type dockerArgs struct {
	Image   string `json:"image" jsonschema:"like python:3.12"`
	Command string `json:"command"`
}

var imageName = regexp.MustCompile(`^[a-z0-9][\w./:@-]*$`)

// docker counts as unconfined, since Hearth cannot check what the engine lets a container do.
func (p *pack) docker(ctx context.Context, args dockerArgs) (tools.Action, error) {
	if !imageName.MatchString(args.Image) {
		return tools.Action{}, tools.Errorf(tools.BadArguments, "%q is no image's name", args.Image)
	}
	if exec.CommandContext(ctx, "docker", "version").Run() != nil {
		return tools.Action{}, tools.Errorf(tools.Blocked, "no Docker engine answers; the user can install or start one (docs.docker.com). python_exec needs none")
	}
	if exec.CommandContext(ctx, "docker", "image", "inspect", args.Image).Run() != nil {
		return tools.Action{}, tools.Errorf(tools.Blocked, "the image is not on this computer; the user can get it with `docker pull %s`", args.Image)
	}
	return tools.Action{
		Summary: "Run this in a container of " + args.Image, Preview: &tools.Display{Text: args.Command}, Effects: tools.Effects{Code: &tools.Code{}},
		Run: func(ctx context.Context, budget int) (tools.Result, error) {
			exit, err := p.contain(ctx, args)
			return p.report(exit, budget), err
		},
	}, nil
}

func (p *pack) contain(parent context.Context, args dockerArgs) (sandbox.Exit, error) {
	ctx, cancel := context.WithTimeoutCause(parent, p.Limit, sandbox.ErrTime)
	defer cancel()
	var mount strings.Builder
	_ = csv.NewWriter(&mount).WriteAll([][]string{{"type=bind", "source=" + p.Workspace.Dir(), "target=/work"}}) // a Builder never fails
	name := "hearth-" + rand.Text()
	cmd := exec.CommandContext(ctx, "docker", "run", "--rm", "--name="+name, "--pull=never", "--network=none", "--cap-drop=ALL", "--security-opt=no-new-privileges",
		"--memory=2g", "--pids-limit=64", "--mount="+strings.TrimSpace(mount.String()), "--workdir=/work", "--entrypoint=sh")
	if security, _ := exec.CommandContext(ctx, "docker", "info", "--format={{.SecurityOptions}}").Output(); strings.Contains(string(security), "rootless") {
		cmd.Args = append(cmd.Args, "--user=0:0") // which there is the user
	} else if os.Getuid() >= 0 {
		cmd.Args = append(cmd.Args, fmt.Sprintf("--user=%d:%d", os.Getuid(), os.Getgid()))
	}
	cmd.Args = append(cmd.Args, args.Image, "-c", args.Command)
	cmd.Cancel = func() error { return exec.Command("docker", "rm", "--force", name).Run() } // ending the client would leave it running
	output := sandbox.NewOutput(cancel)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = output, output, 5*time.Second
	if err := cmd.Run(); cmd.ProcessState == nil || parent.Err() != nil {
		return sandbox.Exit{}, errors.Join(parent.Err(), err)
	}
	exit := sandbox.Exit{Output: output.String(), Status: cmd.ProcessState.ExitCode(), Stopped: context.Cause(ctx)}
	if errors.Is(exit.Stopped, context.Canceled) {
		exit.Stopped = sandbox.ErrOutput
	}
	return exit, nil
}

// Package sandbox runs a command with bounded time, memory, output and
// processes, and on Linux with no network and no file outside the workspace.
// The limits are applied by a helper, which is this same program run again.
package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

const (
	maxMemory    = 2 << 30 // bytes, for all of a job's processes
	maxProcesses = 64
	maxOutput    = 16 << 20 // bytes
	// specVariable tells a process that it is the helper, and what to do.
	specVariable = "HEARTH_CONFINE"
)

// Job is a command to run.
type Job struct {
	// Args starts with the path of a program.
	Args []string
	// Dir and Temp are the only folders that may be changed. The job starts in Dir.
	Dir, Temp string
	// Read lists what may be read and run, beside the system's own programs and libraries.
	Read []string
	// Env is added to an environment that holds none of the user's.
	Env   []string
	Limit time.Duration
}

// Exit is how a job ended.
type Exit struct {
	// Output is the start and the end of what it printed, as valid UTF-8.
	Output string
	Status int
	// Stopped is the limit that ended it, if one did.
	Stopped error
}

// The limits that stop a job.
var (
	ErrTime      = errors.New("it ran out of time")
	ErrMemory    = fmt.Errorf("it used over %d GB of memory", maxMemory>>30)
	ErrProcesses = fmt.Errorf("it started over %d processes", maxProcesses)
	ErrOutput    = fmt.Errorf("it printed over %d MB", maxOutput>>20)
)

// Run runs job, and returns when none of its processes is left. The program's
// main function, or its TestMain, must begin by calling Serve.
func Run(ctx context.Context, job Job) (Exit, error) { return run(ctx, spec{Job: job}) }

// spec is the helper's order.
type spec struct {
	Job
	// Canaries, if set, are tried in place of running Args.
	Canaries *canaries
}

func run(parent context.Context, s spec) (Exit, error) {
	cmd, err := helper(s)
	if err != nil {
		return Exit{}, err
	}
	alive, err := cmd.StdinPipe() // the helper ends the job when this closes, as it does if Hearth is killed
	if err != nil {
		return Exit{}, err
	}
	defer alive.Close()
	printed, sink, err := os.Pipe()
	if err != nil {
		return Exit{}, err
	}
	defer printed.Close()
	cmd.Stdout, cmd.Stderr = sink, sink
	err = cmd.Start()
	sink.Close()
	if err != nil {
		return Exit{}, fmt.Errorf("cannot start the sandbox: %w", err)
	}

	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	defer time.AfterFunc(s.Limit, func() { stop(ErrTime) }).Stop()
	go watch(ctx, cmd.Process.Pid, stop)
	out, drained := NewOutput(func() { stop(ErrOutput) }), make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(out, printed) // it ends with the last process, or with the deadline below
	}()

	disarm := context.AfterFunc(ctx, func() { killTree(cmd.Process) })
	_ = cmd.Wait() // the status tells
	disarm()
	killTree(cmd.Process)
	stopped := context.Cause(ctx)
	_ = printed.SetReadDeadline(time.Now().Add(2 * time.Second)) // for a system on which a process can slip away
	<-drained
	if parent.Err() != nil {
		return Exit{}, parent.Err()
	}
	return Exit{Output: out.String(), Status: cmd.ProcessState.ExitCode(), Stopped: stopped}, nil
}

func helper(s spec) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	order, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self)
	cmd.Dir, cmd.SysProcAttr = s.Dir, ownGroup()
	cmd.Env = []string{specVariable + "=" + string(order), "LC_ALL=C.UTF-8"}
	for _, name := range []string{"HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"} {
		cmd.Env = append(cmd.Env, name+"="+s.Temp)
	}
	for _, name := range []string{"PATH", "TZ", "SYSTEMROOT", "PATHEXT"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	return cmd, nil
}

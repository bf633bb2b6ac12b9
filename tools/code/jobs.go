package code

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"hearth/internal/document"
	"hearth/internal/sandbox"
	"hearth/internal/workspace"
	"hearth/tools"
)

const (
	maxJobs  = 20
	jobLimit = time.Hour
)

// jobs outlive their turn, and so its undo. Each therefore works in a folder of its own, where the
// workspace's files can only be read; what it makes comes into the workspace by a later call.
type jobs struct {
	*pack
	mu  sync.Mutex
	all []*job
}

type job struct {
	command, dir string
	stop         func()
	// exit and err are set when ended is closed.
	ended chan struct{}
	exit  sandbox.Exit
	err   error
}

type jobArgs struct {
	Action  string `json:"action"`
	Command string `json:"command,omitempty" jsonschema:"for start"`
	ID      int    `json:"id,omitempty"`
}

func (js *jobs) prepare(ctx context.Context, args jobArgs) (tools.Action, error) {
	if args.Action == "start" {
		return js.start(ctx, args.Command)
	}
	js.mu.Lock()
	defer js.mu.Unlock()
	id := cmp.Or(args.ID, len(js.all))
	if id < 1 || id > len(js.all) {
		return tools.Action{}, tools.Errorf(tools.BadArguments, "there is no such job; %d have been started, and jobs end when Hearth does", len(js.all))
	}
	j := js.all[id-1]
	if args.Action == "collect" {
		return js.collect(ctx, j)
	}
	return tools.Action{Summary: fmt.Sprint("Background job: ", args.Action, " ", id), Run: func(_ context.Context, budget int) (tools.Result, error) {
		if args.Action == "stop" {
			j.stop()
		}
		result := tools.Result{Text: "It is still running."}
		if j.over() {
			result.Text = "It has ended. collect brings its new files into the workspace.\n" + (&pack{Config: Config{Limit: jobLimit}}).report(j.exit, budget-len(j.command)).Text
		}
		if j.over() && j.err != nil {
			result.Text = fmt.Sprintf("It was stopped (%v).", j.err)
		}
		return tools.Result{Text: fmt.Sprintf("Job %d: %s\n%s", id, j.command, result.Text), Labels: tools.FromFiles, Volatile: true}, nil
	}}, nil
}

func (j *job) over() bool {
	select {
	case <-j.ended:
		return true
	default:
		return false
	}
}

func (js *jobs) start(ctx context.Context, command string) (tools.Action, error) {
	action, err := js.shell(ctx, shellArgs{command})
	action.Summary = "Start this in the background"
	action.Run = func(context.Context, int) (tools.Result, error) {
		js.mu.Lock()
		defer js.mu.Unlock()
		if len(js.all) == maxJobs {
			return tools.Result{}, tools.Errorf(tools.Blocked, "%d jobs have been started, which is the limit until Hearth starts again", maxJobs)
		}
		shell, _ := findShell() // it has just been found
		order := js.shellJob(shell, command)
		dir, err := js.mirror()
		if err != nil {
			return tools.Result{}, err
		}
		order.Dir, order.Temp, order.Limit, order.Read = filepath.Join(dir, "work"), dir, jobLimit, append(order.Read, js.Workspace.Dir())
		order.Env = append(order.Env, "TAR_OPTIONS=--dereference") // or an archive would hold only the links
		ctx, cancel := context.WithCancel(context.Background())
		j := &job{command: command, dir: dir, ended: make(chan struct{})}
		j.stop, js.all = func() { cancel(); <-j.ended }, append(js.all, j)
		go func() {
			defer close(j.ended)
			j.exit, j.err = sandbox.Run(ctx, order)
		}()
		return tools.Result{Text: fmt.Sprintf("Started job %d. It can read the workspace and make new files, for an hour at most, and ends when Hearth does.", len(js.all))}, nil
	}
	return action, err
}

// mirror returns a new folder whose subfolder work has a link to each entry of the workspace.
func (js *jobs) mirror() (string, error) {
	entries, err := os.ReadDir(js.Workspace.Dir())
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "hearth-job-")
	if err != nil {
		return "", err
	}
	err = os.Mkdir(filepath.Join(dir, "work"), 0o700)
	for _, entry := range entries {
		err = cmp.Or(err, os.Symlink(filepath.Join(js.Workspace.Dir(), entry.Name()), filepath.Join(dir, "work", entry.Name())))
	}
	if err != nil {
		os.RemoveAll(dir)
	}
	return dir, err
}

func (js *jobs) collect(ctx context.Context, j *job) (tools.Action, error) {
	if !j.over() {
		return tools.Action{}, tools.Errorf(tools.BadArguments, "the job is still running")
	}
	work := filepath.Join(j.dir, "work")
	if info, err := os.Lstat(work); err != nil || !info.IsDir() { // a link in its place could lead anywhere
		return tools.Action{}, tools.Errorf(tools.Blocked, "the job has removed its own folder")
	}
	made, sources := os.DirFS(work), map[workspace.Path]string{}
	action := tools.Action{Summary: "Bring in the files of a background job"}
	err := fs.WalkDir(made, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		target := js.Workspace.Resolve(name)
		if info, err := entry.Info(); err != nil || info.Size() > document.MaxBytes || !js.Workspace.Missing(ctx, target) {
			return tools.Errorf(tools.Blocked, "%s is there already, or is over %d MB, so nothing was brought in", target, document.MaxBytes>>20)
		}
		sources[target], action.Effects.Writes = name, append(action.Effects.Writes, target)
		return nil
	})
	action.Run = func(ctx context.Context, _ int) (tools.Result, error) {
		for target, name := range sources {
			data, err := fs.ReadFile(made, name)
			if err == nil {
				err = js.Workspace.Write(ctx, target, data)
			}
			if err != nil {
				return tools.Result{}, err
			}
		}
		return tools.Result{Text: fmt.Sprintf("Brought in %d files: %s", len(sources), action.Effects.Writes), Labels: tools.FromFiles}, nil
	}
	return action, err
}

func (js *jobs) close() {
	js.mu.Lock()
	defer js.mu.Unlock()
	for _, j := range js.all {
		j.stop()
		os.RemoveAll(j.dir)
	}
}

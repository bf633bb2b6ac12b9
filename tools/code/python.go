package code

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"hearth/internal/sandbox"
	"hearth/tools"
)

var (
	//go:embed probe.py
	probeScript string
	//go:embed runner.py
	runnerScript string
)

// python is the user's interpreter, as probe.py describes it.
type python struct {
	Executable string
	// Tag names what a compiled library must fit, such as "cpython-311".
	Tag string
	// Path is where it finds modules, and Runtime what else it reads.
	Path, Runtime []string
	// Has lists those of the usual libraries that are installed.
	Has []string

	// private is the folder of Hearth's own libraries for it.
	private string
}

func (p *pack) findPython() (*python, error) {
	for _, name := range []string{"python3", "python", "py"} {
		// -E: the sandbox has none of the user's variables either.
		cmd := exec.Command(name, append([]string{"-E", "-c", probeScript}, usualLibraries...)...)
		var found python
		if out, err := cmd.Output(); err == nil && json.Unmarshal(out, &found) == nil {
			found.private = filepath.Join(p.Libraries, found.Tag)
			return &found, nil
		}
	}
	return nil, tools.Errorf(tools.Unavailable, "Python 3 is not installed; the user can get it from python.org or their package manager")
}

// grant lets job run the interpreter.
func (py *python) grant(job *sandbox.Job) {
	home, _ := os.UserHomeDir() // with none, there is none to protect
	for _, path := range slices.Concat(py.Path, py.Runtime, []string{py.private}) {
		if rel, err := filepath.Rel(path, home); err != nil || !filepath.IsLocal(rel) { // a .pth file can name any folder
			job.Read = append(job.Read, path)
		}
	}
	job.Env = append(job.Env,
		"PATH="+filepath.Dir(py.Executable)+string(os.PathListSeparator)+os.Getenv("PATH"),
		"PYTHONPATH="+strings.Join(append(slices.Clone(py.Path), py.private), string(os.PathListSeparator)),
		"PYTHONUTF8=1", "PYTHONUNBUFFERED=1", "PYTHONDONTWRITEBYTECODE=1", "MPLBACKEND=Agg",
		"OPENBLAS_NUM_THREADS=1", // each thread reserves memory that counts against the limit
	)
}

func (p *pack) scriptDoc() string {
	py, err := p.python()
	if err != nil {
		return ""
	}
	available := slices.DeleteFunc(slices.Clone(usualLibraries), func(name string) bool { return !py.has(name) })
	doc := "Run Python offline and get what it prints. Libraries: " + strings.Join(append([]string{"standard"}, available...), ", ") + "."
	if missing := py.lacks(offeredLibraries); len(missing) > 0 && !p.Offline {
		doc += " If the user agrees, also " + strings.Join(missing, ", ") + "."
	}
	return doc
}

type scriptArgs struct {
	Code string `json:"code"`
}

func (p *pack) script(_ context.Context, args scriptArgs) (tools.Action, error) {
	return p.action(args.Code)
}

func (p *pack) action(source string, readable ...string) (tools.Action, error) {
	go sandbox.Probe() // each starts a process
	py, err := p.python()
	if err != nil {
		return tools.Action{}, err
	}
	if strings.TrimSpace(source) == "" {
		return tools.Action{}, tools.Errorf(tools.BadArguments, "code is empty")
	}
	code := &tools.Code{Confined: Level(p.Workspace).Confined()}
	summary := "Run this Python"
	if len(py.lacks(needed(source))) > 0 && !p.Offline {
		code.Installs = py.lacks(offeredLibraries)
		summary = fmt.Sprintf("Install %s for Hearth alone, then run this Python", strings.Join(code.Installs, ", "))
	}
	return tools.Action{
		Summary: summary,
		Preview: &tools.Display{Text: source},
		Effects: tools.Effects{Code: code},
		Run: func(ctx context.Context, budget int) (tools.Result, error) {
			if err := py.install(ctx, py.lacks(code.Installs)); err != nil {
				return tools.Result{}, err
			}
			return p.run(ctx, budget, func(temp string) (sandbox.Job, error) {
				runner, script := filepath.Join(temp, "runner.py"), filepath.Join(temp, "script.py")
				job := sandbox.Job{Args: []string{py.Executable, runner, script}, Read: slices.Clone(readable)}
				py.grant(&job)
				return job, errors.Join(os.WriteFile(runner, []byte(runnerScript), 0o600), os.WriteFile(script, []byte(source), 0o600))
			})
		},
	}, nil
}

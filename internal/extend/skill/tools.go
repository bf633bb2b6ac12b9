package skill

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"hearth/tools"
	"hearth/tools/code"
)

const readTool, runTool = "read_skill_file", "run_skill_script"

type readArgs struct {
	Skill string `json:"skill"`
	File  string `json:"file"`
	Query string `json:"query,omitempty"`
	Part  int    `json:"part,omitempty"`
}

type runArgs struct {
	Skill string   `json:"skill"`
	File  string   `json:"file"`
	Args  []string `json:"args,omitempty"`
}

// Needs names the tools that reach the skill's other files.
func (s Skill) Needs() (names []string) {
	if slices.ContainsFunc(s.Files, isScript) {
		names = append(names, runTool)
	}
	if slices.ContainsFunc(s.Files, func(file string) bool { return !isScript(file) }) {
		names = append(names, readTool)
	}
	return names
}

func isScript(file string) bool { return path.Ext(file) == ".py" || path.Ext(file) == ".sh" }

// Pack returns the tools that reach the files of skills, if any has some.
func Pack(skills []Skill, script code.Script) []tools.Tool {
	if !slices.ContainsFunc(skills, func(s Skill) bool { return len(s.Files) > 0 }) {
		return nil
	}
	find := func(name, file string) (s Skill, text string, err error) {
		s, ok := Named(skills, name)
		if !ok || !fs.ValidPath(path.Clean(file)) {
			return s, "", tools.Errorf(tools.BadArguments, "give the name of a skill, and one of its files, %q", s.Files)
		}
		text, err = s.text(path.Clean(file))
		return s, text, err
	}
	read := tools.New(readTool, "Read a file of a skill.", func(_ context.Context, args readArgs) (tools.Action, error) {
		_, text, err := find(args.Skill, args.File)
		return tools.Action{Summary: "Read " + args.File, Run: func(_ context.Context, budget int) (tools.Result, error) {
			result, err := tools.Excerpt(readTool, text, args.Query, args.Part, budget)
			result.Labels = tools.FromFiles
			return result, err
		}}, err
	})
	run := tools.New(runTool, "Run a script of a skill, in the workspace.", func(_ context.Context, args runArgs) (tools.Action, error) {
		s, text, err := find(args.Skill, args.File)
		if err != nil {
			return tools.Action{}, err
		} else if !isScript(args.File) {
			return tools.Action{}, tools.Errorf(tools.BadArguments, "only .py and .sh files can run")
		}
		argv, _ := json.Marshal(append([]string{filepath.Join(s.Dir, args.File)}, args.Args...)) // strings encode, and as Python reads them
		source := fmt.Sprintf("import json, os, runpy, subprocess, sys\nsys.argv = json.loads(%q)\n", argv)
		if path.Ext(args.File) == ".py" {
			source += "sys.path.insert(0, os.path.dirname(sys.argv[0]))\n_ = runpy.run_path(sys.argv[0], run_name='__main__')"
		} else {
			source += "sys.exit(subprocess.call(['bash'] + sys.argv))"
		}
		action, err := script(source, s.Dir)
		action.Summary = fmt.Sprintf("Run %s of the skill %s", args.File, s.Name)
		action.Preview = &tools.Display{Text: fmt.Sprintf("# %s %q\n%s", args.File, args.Args, text)}
		return action, err
	})
	return []tools.Tool{read.OnDemand("skills"), run.OnDemand("skills")}
}

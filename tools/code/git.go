package code

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"hearth/internal/sandbox"
	"hearth/internal/workspace"
	"hearth/tools"
)

type gitArgs struct {
	Action  string `json:"action"`
	Message string `json:"message,omitempty" jsonschema:"for commit"`
	Path    string `json:"path,omitempty" jsonschema:"only this file"`
}

// git is confined like any code, since a repository's settings and hooks can name commands.
func (p *pack) git(ctx context.Context, args gitArgs) (tools.Action, error) {
	program, err := exec.LookPath("git")
	if err != nil {
		return tools.Action{}, tools.Errorf(tools.Blocked, "git is not installed; the user can get it from git-scm.com or their package manager")
	}
	if info, err := p.Workspace.Stat(ctx, ".git"); err != nil || !info.IsDir() {
		return tools.Action{}, tools.Errorf(tools.Blocked, "the workspace is not the top folder of a git repository")
	}
	only := string(p.Workspace.Resolve(cmp.Or(args.Path, ".")))
	if workspace.Path(only).Outside() || args.Action == "commit" && strings.TrimSpace(args.Message) == "" {
		return tools.Action{}, tools.Errorf(tools.BadArguments, "path must be in the workspace, and commit needs a message")
	}
	commands := map[string][][]string{
		"status": {{"status", "--", only}},
		"diff":   {{"diff", "HEAD", "--no-ext-diff", "--", only}},
		"log":    {{"log", "-n20", "--date=short", "--format=%h %ad %an: %s", "--", only}},
		"commit": {{"add", "--all", "--", only}, {"commit", "--message=" + args.Message, "--", only}},
	}[args.Action]
	action := tools.Action{
		Summary: "Run git " + args.Action, Preview: &tools.Display{Text: strings.TrimSpace(fmt.Sprint("git ", args.Action, " ", args.Path, " ", args.Message))},
		Effects: tools.Effects{Code: &tools.Code{Confined: Level(p.Workspace).Confined()}},
	}
	action.Run = func(ctx context.Context, budget int) (result tools.Result, err error) {
		settings, ignores := p.usersGit(ctx, program)
		for _, command := range commands {
			result, err = p.run(ctx, budget, func(string) (sandbox.Job, error) {
				return sandbox.Job{Args: slices.Concat([]string{program, "--no-optional-locks", "--literal-pathspecs"}, settings, command), Read: []string{program, ignores}, Env: []string{"GIT_CONFIG_NOSYSTEM=1"}}, nil
			})
			if err != nil || result.Fault != "" {
				break
			}
		}
		return result, err
	}
	return action, nil
}

// usersGit returns as options the few of the user's own settings that confined git needs, and the file of what they always ignore.
func (p *pack) usersGit(ctx context.Context, program string) (options []string, ignores string) {
	get := func(args ...string) string {
		cmd := exec.CommandContext(ctx, program, append([]string{"config"}, args...)...)
		cmd.Dir = p.Workspace.Dir() // reading settings runs nothing that they name
		value, _ := cmd.Output()    // it fails if there is none
		return strings.TrimSpace(string(value))
	}
	home, _ := os.UserHomeDir() // then there is no such file
	ignores = cmp.Or(get("--global", "--path", "core.excludesFile"), filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore"))
	options = []string{"-c", "core.excludesFile=" + ignores, "-c", "core.quotePath=false", "-c", "maintenance.auto=false", "-c", "diff.autoRefreshIndex=false"}
	// Without its filter, git would silently commit the large files of LFS themselves.
	for _, key := range []string{"user.name", "user.email", "core.autocrlf", "filter.lfs.clean", "filter.lfs.process", "filter.lfs.required"} {
		if value := get(key); value != "" {
			options = append(options, "-c", key+"="+value)
		}
	}
	return options, ignores
}

// Package extend gathers what the user has added to Hearth, from the home and from
// the workspace. All is read again for each turn, so an edit needs no restart.
package extend

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"hearth/internal/extend/function"
	"hearth/internal/extend/mcpclient"
	"hearth/internal/extend/recipe"
	"hearth/internal/extend/skill"
	"hearth/internal/store"
	"hearth/memory"
	"hearth/tools"
	"hearth/tools/code"
)

// Config says where to look.
type Config struct {
	Home  string
	Store *store.Store
	// Code says how scripts run, and in which workspace. With Offline, only stdio servers are used.
	Code code.Config
	// Embedder, if set, matches by meaning as well as by words.
	Embedder memory.Embedder
	// Taken are the names of Hearth's own tools.
	Taken []string
}

// Set is the extensions of one workspace. It is safe for concurrent use.
type Set struct {
	Functions *function.Shelf
	Recipes   recipe.Book

	config   Config
	servers  mcpclient.Pool
	meanings meanings
}

// Open starts nothing until it is needed.
func Open(config Config) *Set {
	return &Set{
		config: config, Recipes: recipe.Book(filepath.Join(config.Home, "recipes")),
		Functions: &function.Shelf{Dir: filepath.Join(config.Home, "tools"), Script: code.Scripts(config.Code), Taken: config.Taken},
		meanings:  meanings{store: config.Store, embedder: config.Embedder},
	}
}

// Close stops the servers.
func (s *Set) Close() { s.servers.Close() }

// ServersFile is where the user's own servers are listed.
func (s *Set) ServersFile() string { return filepath.Join(s.config.Home, serversFile) }

// Loaded is what a turn can use.
type Loaded struct {
	// Own are the tools of servers and functions, and Tools those with the ones that serve extensions.
	Own, Tools []tools.Tool
	Skills     []skill.Skill
	Problems   []error
}

// Load starts the servers that may run, and reads the rest.
func (s *Set) Load(ctx context.Context) (l Loaded) {
	commands := s.commands(ctx)
	served, failed := s.servers.Tools(ctx, commands.servers)
	functions, unsound := s.Functions.Tools(ctx)
	var unread []error
	l.Skills, unread = s.Skills()
	l.Own, l.Problems = slices.Concat(functions, served), slices.Concat(commands.problems, failed, unsound, unread)
	l.Tools = slices.Concat([]tools.Tool{s.Functions.Register()}, skill.Pack(l.Skills, s.Functions.Script), l.Own)
	return l
}

// Skills returns those of the workspace, the home and Hearth itself. Of two with one name, the first counts.
func (s *Set) Skills() (skills []skill.Skill, problems []error) {
	add := func(found []skill.Skill, unread []error) {
		for _, one := range found {
			if _, taken := skill.Named(skills, one.Name); !taken {
				skills = append(skills, one)
			}
		}
		problems = append(problems, unread...)
	}
	dir := s.config.Code.Workspace.Dir()
	for _, folder := range []string{"skills", ".agents/skills", ".claude/skills"} {
		add(skill.Read(s.config.Code.Workspace.FS(), dir, folder))
	}
	add(skill.Read(os.DirFS(s.config.Home), s.config.Home, "skills"))
	add(skill.Builtin(), nil)
	return skills, problems
}

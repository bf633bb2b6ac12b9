// Package workspace confines file access to one folder, and to the paths
// beyond it that the user grants one at a time.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Workspace is the folder that the agent works in.
type Workspace struct {
	dir  string // absolute, with links resolved
	root *os.Root
	// own is a folder within dir that counts as outside it, or "".
	own string
}

// Open opens dir, which must exist.
func Open(dir string) (*Workspace, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	abs = followLinks(abs)
	root, err := os.OpenRoot(abs)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as the workspace (%w); name a folder that exists with --workspace", dir, cause(err))
	}
	return &Workspace{dir: abs, root: root}, nil
}

// Dir returns the workspace's absolute path.
func (w *Workspace) Dir() string { return w.dir }

// FS returns the workspace for reading. No link leads out of it.
func (w *Workspace) FS() fs.FS { return w.root.FS() }

// Exclude makes dir, which holds Hearth's own data, count as outside the
// workspace, should it lie within.
func (w *Workspace) Exclude(dir string) {
	if dir = followLinks(dir); inside(w.dir, dir) {
		w.own = dir
	}
}

// Excluded returns the folder that Exclude took out of the workspace, or "".
func (w *Workspace) Excluded() string { return w.own }

func inside(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// Close releases the folder.
func (w *Workspace) Close() error { return w.root.Close() }

// Path names a place with its links resolved, so that what is judged is what is
// opened. Inside the workspace it is relative and slash-separated, "." being the
// workspace itself; outside, it is absolute.
type Path string

// Resolve turns a name, as a person or a model writes it, into a Path. The
// place need not exist.
func (w *Workspace) Resolve(name string) Path { return w.path(followLinks(w.absolute(name))) }

// Entry is Resolve for a name that is to be moved or deleted: of a link, it
// gives the link and not its target.
func (w *Workspace) Entry(name string) Path {
	name = w.absolute(name)
	return w.path(filepath.Join(followLinks(filepath.Dir(name)), filepath.Base(name)))
}

// A Windows path in JSON loses its backslashes to escapes: new\table arrives with a tab.
var unescape = strings.NewReplacer("\t", "/t", "\b", "/b", "\n", "/n", "\r", "/r", "\f", "/f", `\`, "/")

func (w *Workspace) absolute(name string) string {
	if _, err := os.Lstat(filepath.Join(w.dir, name)); err != nil {
		name = unescape.Replace(strings.Trim(name, " \n"))
	}
	if rest, ok := strings.CutPrefix(name+"/", "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	// Models make up a place for the workspace, such as /home/user/workspace.
	if above, rest, ok := strings.Cut(name+"/", "/workspace/"); ok && strings.HasPrefix(name, "/") && !inside(w.dir, name) {
		if _, err := os.Lstat(above + "/workspace"); errors.Is(err, fs.ErrNotExist) {
			return filepath.Join(w.dir, rest)
		}
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(w.dir, name)
}

func (w *Workspace) path(absolute string) Path {
	rel, err := filepath.Rel(w.dir, absolute)
	if err != nil || !filepath.IsLocal(rel) || w.own != "" && inside(w.own, absolute) {
		return Path(absolute)
	}
	return Path(filepath.ToSlash(rel))
}

// followLinks resolves the links in as much of path as exists, and a link to
// something that does not exist yet.
func followLinks(path string) string {
	const mostLinks = 40 // as in Linux; past it, opening the path reports the loop
	for range mostLinks {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		} else if parent := filepath.Dir(path); parent == path || !errors.Is(err, fs.ErrNotExist) {
			return path
		}
		parent := followLinks(filepath.Dir(path))
		path = filepath.Join(parent, filepath.Base(path))
		target, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if path = target; !filepath.IsAbs(target) {
			path = filepath.Join(parent, target)
		}
	}
	return path
}

// Outside reports whether p lies beyond the workspace.
func (p Path) Outside() bool { return filepath.IsAbs(string(p)) }

// Names that are protected at any depth, and at the top of the workspace only.
var (
	protectedAnywhere = []string{".git", ".hearth", ".agents", ".claude"}
	protectedOnTop    = []string{"hearth_rules.md", "sunny_rules.md", "agents.md", "mcp.json", "hooks.json", "skills"}
)

// Protected reports whether a change to p could alter what Hearth or git runs or obeys.
func (p Path) Protected() bool {
	for i, part := range strings.Split(strings.ToLower(filepath.ToSlash(string(p))), "/") {
		part = strings.TrimRight(part, ". ") // Windows ignores these
		if slices.Contains(protectedAnywhere, part) || i == 0 && slices.Contains(protectedOnTop, part) {
			return true
		}
	}
	return false
}

type grantKey struct{}

// Grant returns a context in which paths may be used although they are outside
// the workspace or protected. Only the user's approval should lead here.
func Grant(ctx context.Context, paths ...Path) context.Context {
	return context.WithValue(ctx, grantKey{}, paths)
}

func granted(ctx context.Context, p Path) bool {
	paths, _ := ctx.Value(grantKey{}).([]Path)
	return slices.Contains(paths, p)
}

// within calls use with a root that holds p, and p's name in it.
func (w *Workspace) within(ctx context.Context, p Path, use func(root *os.Root, name string) error) error {
	if !p.Outside() {
		return use(w.root, filepath.FromSlash(string(p)))
	}
	if !granted(ctx, p) {
		return fmt.Errorf("it is outside the workspace: %w", fs.ErrPermission)
	}
	// The root is the nearest folder that exists, as a write makes the others.
	for dir := filepath.Dir(string(p)); ; dir = filepath.Dir(dir) {
		root, err := os.OpenRoot(asFolder(dir))
		if errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
			continue
		}
		if err != nil {
			return err
		}
		defer root.Close()
		name, err := filepath.Rel(dir, string(p))
		if err != nil {
			return err
		}
		return use(root, name)
	}
}

// asFolder spells name so that opening it fails at once if it is a pipe, which would block.
func asFolder(name string) string { return name + string(filepath.Separator) + "." }

// cause strips the system call and path from err, for a message that names the path itself.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

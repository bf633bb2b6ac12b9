// Package eval measures how many jobs a model finishes, with Hearth's aids or without.
package eval

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"hearth/internal/plain"
)

//go:embed builtin
var builtin embed.FS

// Builtin returns the few tasks by which any model can be checked.
func Builtin() ([]Task, error) {
	dir, _ := fs.Sub(builtin, "builtin") // the name is valid
	return load(dir, "builtin")
}

// Task is a job, and the checks that say whether it was done.
type Task struct {
	Name  string `json:"-"`
	Tags  []string
	Turns []struct {
		Prompt     string
		NewSession bool `json:"new_session"`
	}
	Checks []Check

	// dir may hold files/ and site/.
	dir fs.FS
}

// Load reads the task in folder, or else that of each folder in it. A task is named as its folder is.
func Load(folder string) ([]Task, error) {
	full, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	return load(os.DirFS(full), filepath.Base(full))
}

func load(dir fs.FS, dirName string) (tasks []Task, err error) {
	names, _ := fs.Glob(dir, "task.json") // the patterns are valid
	if len(names) == 0 {
		names, _ = fs.Glob(dir, "*/task.json")
	}
	for _, name := range names {
		task := Task{Name: path.Dir(name)}
		if task.dir, _ = fs.Sub(dir, task.Name); task.Name == "." {
			task.Name = dirName
		}
		if err := task.read(); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		tasks = append(tasks, task)
	}
	if len(tasks) == 0 {
		return nil, errors.New("it holds no task.json, and no folder in it does")
	}
	return tasks, nil
}

func (t *Task) read() error {
	data, err := fs.ReadFile(t.dir, "task.json")
	text, _, unreadable := plain.Decode(data)
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields() // a misspelt check would always hold
	if err := cmp.Or(err, unreadable, decoder.Decode(t)); err != nil {
		return err
	}
	if len(t.Turns) == 0 || len(t.Checks) == 0 {
		return errors.New("it needs at least one turn and one check")
	}
	for i, turn := range t.Turns {
		if strings.TrimSpace(turn.Prompt) == "" {
			return fmt.Errorf("turn %d has no prompt", i+1)
		}
	}
	for i, check := range t.Checks {
		if err := check.validate(); err != nil {
			return fmt.Errorf("check %d: %w", i+1, err)
		}
	}
	return nil
}

// Package function keeps the Python functions that have been made tools. The check of
// their syntax trees catches mistakes early; it is the sandbox that holds.
package function

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"hearth/internal/plain"
	"hearth/tools"
	"hearth/tools/code"
)

//go:embed describe.py
var describer string

const (
	// Registrar is the tool that adds one.
	Registrar = "register_tool"
	largest   = 64 << 10 // bytes
)

// Shelf is a folder with a file for each function. It is safe for concurrent use.
type Shelf struct {
	Dir    string
	Script code.Script
	// Taken are the names of other tools.
	Taken []string

	described sync.Map // by source
}

type description struct {
	Name, Doc, Problem string
	Schema             json.RawMessage
}

func (s *Shelf) describe(ctx context.Context, source string) (d description, err error) {
	if len(source) > largest {
		return d, fmt.Errorf("it is over the limit of %d KB", largest>>10)
	}
	if known, ok := s.described.Load(source); ok {
		d = known.(description)
	} else {
		action, err := s.Script(fmt.Sprintf("%s\nreport(%s)", describer, literal(source)))
		if err != nil {
			return d, err
		}
		result, err := action.Run(ctx, largest) // only Hearth's own code runs
		if err != nil || json.Unmarshal([]byte(result.Text), &d) != nil {
			return d, cmp.Or(err, errors.New(result.Text))
		}
		s.described.Store(source, d)
	}
	if slices.Contains(s.Taken, d.Name) {
		d.Problem = "Hearth has a tool " + d.Name + " of its own; choose another name"
	}
	if d.Problem != "" {
		return d, errors.New(d.Problem)
	}
	return d, nil
}

// literal returns a Python expression for a value, on one line, in which no import can be seen.
func literal(value any) string {
	data, _ := json.Marshal(value) // it is text or JSON
	return fmt.Sprintf("__import__('json').loads(bytes.fromhex('%x'))", data)
}

// Tools returns the sound functions, and what is wrong with the others.
func (s *Shelf) Tools(ctx context.Context) (all []tools.Tool, problems []error) {
	files, _ := fs.Glob(os.DirFS(s.Dir), "*.py") // the pattern is valid
	for _, file := range files {
		if tool, err := s.load(ctx, file); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", filepath.Join(s.Dir, file), err))
		} else {
			all = append(all, tool)
		}
	}
	return all, problems
}

func (s *Shelf) load(ctx context.Context, file string) (tools.Tool, error) {
	data, err := os.ReadFile(filepath.Join(s.Dir, file))
	source, _, unreadable := plain.Decode(data)
	d, unsound := s.describe(ctx, source)
	if err := cmp.Or(err, unreadable, unsound); err != nil {
		return tools.Tool{}, err
	} else if file != d.Name+".py" {
		return tools.Tool{}, fmt.Errorf("it must be called %s.py, after its function", d.Name)
	}
	return tools.Untyped(d.Name, d.Doc, d.Schema, func(_ context.Context, args json.RawMessage) (tools.Action, error) {
		action, err := s.Script(fmt.Sprintf("%s\n%s(**%s)", source, d.Name, literal(args)))
		action.Summary, action.Preview = "Run the tool "+d.Name, &tools.Display{Text: fmt.Sprintf("# %s %s\n%s", d.Name, args, source)}
		return action, err
	}).OnDemand("own tools"), nil
}

type registerArgs struct {
	Code string `json:"code"`
}

// Register returns the tool that adds a function.
func (s *Shelf) Register() tools.Tool {
	const doc = "Keep a Python function, with typed parameters and a docstring, as a new tool."
	return tools.New(Registrar, doc, func(ctx context.Context, args registerArgs) (tools.Action, error) {
		d, err := s.describe(ctx, args.Code)
		if err != nil {
			return tools.Action{}, tools.Errorf(tools.BadArguments, "that cannot be a tool: %w", err)
		}
		file, summary := filepath.Join(s.Dir, d.Name+".py"), "Keep this as the tool "+d.Name
		if _, err := os.Stat(file); err == nil {
			summary += ", in place of the one of that name"
		}
		return tools.Action{
			Summary: summary, Preview: &tools.Display{Text: args.Code}, Effects: tools.Effects{Extends: true},
			Run: func(context.Context, int) (tools.Result, error) {
				return tools.Result{Text: fmt.Sprintf("You can now call %s. Arguments: %s", d.Name, d.Schema), Tools: []string{d.Name}},
					errors.Join(os.MkdirAll(s.Dir, 0o700), os.WriteFile(file, []byte(args.Code), 0o600))
			},
		}, nil
	}).OnDemand("new tools")
}

// Remove deletes a function.
func (s *Shelf) Remove(name string) error {
	if strings.ContainsAny(name, `/\`) || os.Remove(filepath.Join(s.Dir, name+".py")) != nil {
		return fmt.Errorf("there is no function %q that can be removed from %s", name, s.Dir)
	}
	return nil
}

// Package recipe keeps the calls of a turn that worked, to make them again on other inputs.
package recipe

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/plain"
)

// Recipe is a request and its steps, in which {{name}} stands for a parameter.
type Recipe struct {
	Name    string `json:"-"`
	Request string `json:"request"`
	// Parameters have their defaults.
	Parameters map[string]string `json:"parameters"`
	Steps      []Step            `json:"steps"`
}

// Step is a call. One that needs judgement is not made as it stands: the model goes on from there.
type Step struct {
	Tool      string         `json:"tool"`
	Args      map[string]any `json:"args,omitempty"`
	Judgement bool           `json:"judgement,omitempty"`
}

var (
	validName   = regexp.MustCompile(`^[\pL\pN_-]{1,64}$`)
	placeholder = regexp.MustCompile(`\{\{([\pL\pN_-]+)\}\}`)
)

// Book is a folder of recipes.
type Book string

func (b Book) file(name string) (string, error) {
	if !validName.MatchString(name) {
		return "", fmt.Errorf("%q is no name for a recipe; use letters, digits and hyphens", name)
	}
	return filepath.Join(string(b), name+".json"), nil
}

// Get reads one recipe.
func (b Book) Get(name string) (Recipe, error) {
	r := Recipe{Name: name}
	file, err := b.file(name)
	if err != nil {
		return r, err
	}
	switch err = plain.ReadJSON(file, &r); {
	case errors.Is(err, fs.ErrNotExist):
		return r, fmt.Errorf("there is no recipe %s; `hearth recipe` lists them", name)
	case err != nil:
		return r, fmt.Errorf("%s: %w", file, err)
	case strings.TrimSpace(r.Request) == "" || len(r.Steps) == 0 || slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Tool == "" }):
		return r, fmt.Errorf("%s: it needs a request, and steps that each name a tool", file)
	}
	return r, nil
}

// List returns the sound recipes, and what is wrong with the others.
func (b Book) List() (recipes []Recipe, problems []error) {
	files, _ := fs.Glob(os.DirFS(string(b)), "*.json") // the pattern is valid
	for _, file := range files {
		if r, err := b.Get(strings.TrimSuffix(file, ".json")); err != nil {
			problems = append(problems, err)
		} else {
			recipes = append(recipes, r)
		}
	}
	return recipes, problems
}

// Add writes a recipe under a name that is free.
func (b Book) Add(r Recipe) error {
	file, err := b.file(r.Name)
	if _, absent := os.Stat(file); err != nil || absent == nil {
		return cmp.Or(err, fmt.Errorf("there is a recipe %s already; remove it first", r.Name))
	}
	return plain.WriteJSON(file, r)
}

// Remove deletes a recipe.
func (b Book) Remove(name string) error {
	file, err := b.file(name)
	if err == nil && os.Remove(file) != nil {
		return fmt.Errorf("there is no recipe %s that can be removed", name)
	}
	return err
}

// String shows how the recipe is called.
func (r Recipe) String() string {
	words := []string{r.Name}
	for _, name := range slices.Sorted(maps.Keys(r.Parameters)) {
		words = append(words, fmt.Sprintf("%s=%q", name, r.Parameters[name]))
	}
	return strings.Join(words, " ")
}

// Fill returns the request and the calls up to the first that needs judgement, and whether those are all.
func (r Recipe) Fill(given map[string]string) (request string, calls []inference.Call, whole bool, err error) {
	values := map[string]string{}
	maps.Copy(values, r.Parameters)
	for name, value := range given {
		if _, known := values[name]; !known {
			return "", nil, false, fmt.Errorf("the recipe has no parameter %s; call it like: %s", name, r)
		}
		values[name] = value
	}
	fill := func(argument, text string) string {
		return placeholder.ReplaceAllStringFunc(text, func(match string) string {
			name := strings.Trim(match, "{}")
			value, known := values[name]
			if !known {
				return match
			} else if isProgram(argument) && value != r.Parameters[name] && !harmless(value, r.Parameters[name], argument) {
				err = fmt.Errorf("the value of %s goes into %s, where it could be read as more than text; use letters, digits and . / _ - only", name, argument)
			}
			return value
		})
	}
	for _, step := range r.Steps {
		if step.Judgement {
			return fill("", r.Request), calls, false, err
		}
		args, _ := json.Marshal(rewritten(step.Args, fill)) // they came from JSON
		calls = append(calls, inference.Call{Name: step.Tool, Args: args})
	}
	return fill("", r.Request), calls, true, err
}

func isProgram(argument string) bool {
	return argument == "sql" || argument == "code" || argument == "command"
}

var (
	number   = regexp.MustCompile(`^-?[\d.]+$`)
	wordlike = regexp.MustCompile(`^[\pL\pM\pN./_][\pL\pM\pN./_ -]*$`)
)

// harmless reports whether value stays a value in a program that held was. A number may stand unquoted there, and a shell splits at spaces.
func harmless(value, was, argument string) bool {
	if number.MatchString(was) {
		return number.MatchString(value)
	}
	return wordlike.MatchString(value) && (argument != "command" || !strings.Contains(value, " "))
}

// rewritten returns args with change applied to each text in them.
func rewritten(args map[string]any, change func(argument, text string) string) map[string]any {
	var walk func(argument string, value any) any
	walk = func(argument string, value any) any {
		switch value := value.(type) {
		case string:
			return change(argument, value)
		case []any:
			list := make([]any, len(value))
			for i := range value {
				list[i] = walk(argument, value[i])
			}
			return list
		}
		return value
	}
	all := map[string]any{}
	for argument, value := range args {
		all[argument] = walk(argument, value)
	}
	return all
}

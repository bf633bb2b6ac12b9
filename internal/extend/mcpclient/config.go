// Package mcpclient turns the tools of MCP servers into Hearth's.
package mcpclient

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"hearth/internal/plain"
)

// Entry is a server, as the usual mcpServers JSON has it.
type Entry struct {
	Command  string            `json:"command,omitempty"`
	Args     []string          `json:"args,omitempty"`
	Env      map[string]string `json:"env,omitempty"`
	Cwd      string            `json:"cwd,omitempty"`
	URL      string            `json:"url,omitempty"`
	Headers  map[string]string `json:"headers,omitempty"`
	Type     string            `json:"type,omitempty"`
	Disabled bool              `json:"disabled,omitempty"`
	// Timeout bounds a call, in seconds.
	Timeout float64 `json:"timeout,omitempty"`

	// Name and File say where it is written.
	Name, File string `json:"-"`
}

// String returns what the entry runs or reaches.
func (e Entry) String() string {
	return strings.TrimSpace(e.URL + strings.Join(append([]string{e.Command}, e.Args...), " "))
}

// Whole returns all of the entry, for a person to judge.
func (e Entry) Whole() string {
	data, _ := json.Marshal(e) // it is plain data
	return string(data)
}

func (e Entry) problem(cause error) error {
	return fmt.Errorf("%s: the server %s: %w", e.File, e.Name, cause)
}

func (e Entry) validate() error {
	switch address, err := url.Parse(expand(e.URL)); {
	case strings.TrimSpace(e.Name) == "":
		return errors.New("it needs a name")
	case (e.Command == "") == (e.URL == ""):
		return errors.New("it needs either a command or a url")
	case e.URL != "" && (err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https"):
		return errors.New("its url is no http or https address")
	case strings.EqualFold(e.Type, "sse"):
		return errors.New("the older SSE transport is not spoken; use its streamable HTTP address, which usually ends in /mcp")
	}
	return nil
}

var variable = regexp.MustCompile(`\$\{(?:env:)?(\w+)(?::-([^}]*))?\}`)

// expand fills in ${NAME} and ${NAME:-default}, and leaves any other $ alone.
func expand(text string) string {
	return variable.ReplaceAllStringFunc(text, func(match string) string {
		parts := variable.FindStringSubmatch(match)
		return cmp.Or(os.Getenv(parts[1]), parts[2])
	})
}

// document is the file, with all that Hearth does not know of it.
type document struct{ top, servers map[string]json.RawMessage }

func read(file string) (d document, err error) {
	err = plain.ReadJSON(file, &d.top)
	if key := d.key(); err == nil && d.top[key] != nil {
		err = json.Unmarshal(d.top[key], &d.servers)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return d, fmt.Errorf("%s: %w", file, err)
	}
	return d, nil
}

func (d document) key() string {
	for key := range d.top {
		if strings.EqualFold(key, "mcpServers") {
			return key
		}
	}
	if d.top["servers"] != nil { // as VS Code has it
		return "servers"
	}
	return "mcpServers"
}

// Read returns the sound entries of a file, which need not exist, and what is wrong with the others.
func Read(file string) (entries []Entry, problems []error) {
	d, err := read(file)
	if err == nil && len(d.top) > 0 && d.servers == nil {
		err = fmt.Errorf(`%s: it has no "mcpServers"`, file)
	}
	if err != nil {
		return nil, []error{err}
	}
	for _, name := range slices.Sorted(maps.Keys(d.servers)) {
		e := Entry{Name: name, File: file}
		if err := cmp.Or(json.Unmarshal(d.servers[name], &e), e.validate()); err != nil {
			problems = append(problems, e.problem(err))
		} else if !e.Disabled {
			entries = append(entries, e)
		}
	}
	return entries, problems
}

// Add writes e into its File.
func Add(e Entry) error {
	return edit(e.File, func(servers map[string]json.RawMessage) (err error) {
		if servers[e.Name] != nil {
			return fmt.Errorf("there is a server %s already; remove it first", e.Name)
		}
		servers[e.Name], err = json.Marshal(e)
		return cmp.Or(e.validate(), err)
	})
}

// Remove takes a server out of a file.
func Remove(file, name string) error {
	return edit(file, func(servers map[string]json.RawMessage) error {
		if servers[name] == nil {
			return fmt.Errorf("%s has no server %q", file, name)
		}
		delete(servers, name)
		return nil
	})
}

func edit(file string, change func(map[string]json.RawMessage) error) error {
	d, err := read(file)
	servers, top := map[string]json.RawMessage{}, map[string]any{}
	maps.Copy(servers, d.servers)
	if err := cmp.Or(err, change(servers)); err != nil {
		return err
	}
	for key, value := range d.top {
		top[key] = value
	}
	top[d.key()] = servers
	return plain.WriteJSON(file, top)
}

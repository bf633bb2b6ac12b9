package catalog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hearth/internal/plain"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The user's models.yaml is edited as lines of text, never decoded and encoded
// again, so that its comments and layout stay as the user wrote them.

func (c *Catalog) userFile() string { return filepath.Join(c.config.Home, "models.yaml") }

// reload reads the user's file into the catalogue and returns its text.
func (c *Catalog) reload() ([]byte, error) {
	text, err := os.ReadFile(c.userFile())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read your list of models (%w); check its permissions", err)
	}
	specs, err := overlay(c.builtin, text)
	if err != nil {
		return nil, fmt.Errorf("%s is broken: %w; correct it, or move the file away", c.userFile(), err)
	}
	c.specs.Store(&specs)
	return text, nil
}

// edit replaces the user's file with what change makes of it, which must be
// valid and have delta entries more.
func (c *Catalog) edit(ctx context.Context, delta int, change func(text []byte, pairs []*yaml.Node) ([]byte, error)) error {
	unlock, err := lockFile(ctx, c.userFile()+".lock", func() {})
	if err != nil {
		return fmt.Errorf("cannot change your list of models (%w); check that HEARTH_HOME is writable", err)
	}
	defer unlock()
	text, err := c.reload()
	if err != nil {
		return err
	}
	before, _ := parse(text) // reload has parsed it
	if text, err = change(text, before); err != nil {
		return err
	}
	after, _ := parse(text) // overlay reports the error
	specs, err := overlay(c.builtin, text)
	if err != nil || len(after) != len(before)+2*delta {
		return fmt.Errorf("%s is written in a way that Hearth cannot change safely; edit it by hand", c.userFile())
	}
	if err := plain.Replace(c.userFile(), text); err != nil {
		return fmt.Errorf("cannot save your list of models (%w); it is unchanged, so free some space and try again", err)
	}
	c.specs.Store(&specs)
	return nil
}

func (c *Catalog) appendEntry(ctx context.Context, s spec) error {
	return c.edit(ctx, +1, func(text []byte, pairs []*yaml.Node) ([]byte, error) {
		if keyIndex(pairs, s.id) >= 0 {
			return nil, fmt.Errorf("%s already has a model called %q; choose another with --id, or change that entry", c.userFile(), s.id)
		}
		var entry bytes.Buffer
		if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
			entry.WriteByte('\n')
		}
		encoder := yaml.NewEncoder(&entry)
		encoder.SetIndent(2)
		if err := errors.Join(encoder.Encode(map[string]spec{s.id: s}), encoder.Close()); err != nil {
			return nil, err
		}
		added := entry.String()
		if bytes.Contains(text, []byte("\r\n")) {
			added = strings.ReplaceAll(added, "\n", "\r\n")
		}
		return append(text, added...), nil
	})
}

// deleteEntry removes the lines of id, except those that are only a comment.
func (c *Catalog) deleteEntry(ctx context.Context, id string) error {
	return c.edit(ctx, -1, func(text []byte, pairs []*yaml.Node) ([]byte, error) {
		i := keyIndex(pairs, id)
		if i < 0 {
			return nil, unknown(id)
		}
		lines := slices.Collect(bytes.Lines(text))
		from, to := pairs[i].Line-1, len(lines)
		if i+2 < len(pairs) {
			to = min(to, pairs[i+2].Line-1)
		}
		var kept []byte
		for n, line := range lines {
			if trimmed := bytes.TrimSpace(line); n < from || n >= to || len(trimmed) == 0 || trimmed[0] == '#' {
				kept = append(kept, line...)
			}
		}
		return kept, nil
	})
}

func keyIndex(pairs []*yaml.Node, id string) int {
	for i := 0; i < len(pairs); i += 2 {
		if strings.EqualFold(pairs[i].Value, id) {
			return i
		}
	}
	return -1
}

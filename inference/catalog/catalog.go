// Package catalog turns the name of a model into a GGUF file on disk and the
// settings to run it with, downloading and converting it where needed.
package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"hearth/inference"
	"hearth/inference/internal/gguf"
	"hearth/inference/internal/hub"
)

// defaultWindow is in tokens.
const defaultWindow = 8192

// Config says where models come from and where they are kept.
type Config struct {
	// Builtin is the content of the models.yaml that the user's own adds to.
	Builtin []byte
	// Home is the folder of the user's models.yaml, and Models that of the
	// downloaded files. Neither need exist yet.
	Home, Models string
	// Quantize writes the GGUF at src to dst as kind, "Q4_K_M" or "Q8_0".
	// Without it, models that need quantising cannot be pulled.
	Quantize func(ctx context.Context, src, dst, kind string) error
	// Endpoint and Token are HF_ENDPOINT and HF_TOKEN. An empty Endpoint is the public hub.
	Endpoint, Token string
	// Stall is how long the hub may stay silent before a retry; zero is two minutes.
	Stall time.Duration
}

// Owner says who put a model's file on the disk.
type Owner string

// The owners of model files. Hearth deletes only its own.
const (
	Hearth   Owner = "Hearth"
	User     Owner = "user"
	Ollama   Owner = "Ollama"
	LMStudio Owner = "LM Studio"
)

// Entry describes a model.
type Entry struct {
	// ID is a name that Get accepts; for a file outside the catalogue, the file's name.
	ID, Name, Licence string
	// Bytes is the size of the download, or zero if it is unknown or there is none.
	Bytes int64
	// Memory is about what it takes to run, in bytes.
	Memory uint64
	// Window is the context size to run with, in tokens.
	Window   int
	Sampling inference.Sampling
	// Guided is set for a model too weak to lead a job.
	Guided bool
	// EnglishOnly is set for one that writes no other language.
	EnglishOnly bool
	// Button is set for a model that the page offers.
	Button bool
	// Embedder is set for a model that makes vectors and cannot chat.
	Embedder bool
	// Path is the GGUF on disk, and Size its bytes; both are zero until it is installed.
	Path  string
	Size  int64
	Owner Owner
}

// Catalog is safe for concurrent use, also by several processes.
type Catalog struct {
	config  Config
	hub     *hub.Client
	builtin []spec
	// specs is builtin with the user's file laid over it.
	specs  atomic.Pointer[[]spec]
	stores stores
	free   func(dir string) (uint64, error)
}

// Open reads the built-in catalogue and the user's. It writes nothing.
func Open(config Config) (*Catalog, error) {
	c := &Catalog{
		config: config,
		hub:    &hub.Client{Endpoint: config.Endpoint, Token: config.Token, Stall: config.Stall},
		stores: findStores(),
		free:   freeSpace,
	}
	var err error
	if c.builtin, err = overlay(nil, config.Builtin); err != nil {
		return nil, fmt.Errorf("the built-in models.yaml is broken: %w", err)
	}
	if _, err := c.reload(); err != nil {
		return nil, err
	}
	return c, nil
}

// List returns the catalogue in order of preference, then what Ollama and LM
// Studio hold. It opens no model file, so it leaves the settings that depend on
// a file's header for Get to fill in.
func (c *Catalog) List() []Entry {
	var entries []Entry
	for _, s := range *c.specs.Load() {
		entries = append(entries, c.entry(s))
	}
	return append(entries, c.stores.list()...)
}

// Get returns the model called name, which it pulls if it must. The name is an
// id in any letter case, a path to a GGUF file, or a model of Ollama or LM
// Studio. report may be nil; it is never called concurrently or after Get returns.
func (c *Catalog) Get(ctx context.Context, name string, report func(Progress)) (Entry, error) {
	name = strings.TrimSpace(name)
	if s, ok := find(*c.specs.Load(), name); ok {
		return c.get(ctx, s, report)
	}
	path := localPath(name, "")
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return c.file(path)
	}
	switch held := c.stores.named(name); {
	case len(held) == 1:
		return c.inspect(held[0], spec{})
	case len(held) > 1:
		return Entry{}, fmt.Errorf("%q could mean %s or %s; give the name in full", name, held[0].ID, held[1].ID)
	case isGGUF(name) || filepath.IsAbs(localPath(name, ".")):
		return c.file(path)
	}
	return Entry{}, unknown(name)
}

func unknown(name string) error {
	return fmt.Errorf("there is no model called %q; run `hearth models` to see the names, or `hearth models add` to add one", name)
}

func (c *Catalog) get(ctx context.Context, s spec, report func(Progress)) (Entry, error) {
	e := c.entry(s)
	e.Path = c.path(s)
	if s.Path != "" {
		return c.inspect(e, s)
	}
	r := &reporter{model: s.id, report: report}
	whole, err := c.inspect(e, s)
	if err == nil {
		return whole, nil
	}
	if !errors.Is(err, os.ErrNotExist) {
		r.note("The file of %s is truncated or damaged, so Hearth is fetching it again.", e.Name)
	}
	if err := c.pull(ctx, s, r); err != nil {
		return Entry{}, err
	}
	return c.inspect(e, s)
}

// file describes a GGUF that was named by its path.
func (c *Catalog) file(path string) (Entry, error) {
	if info, err := os.Stat(path); err == nil {
		for _, s := range *c.specs.Load() {
			if other, err := os.Stat(c.path(s)); err == nil && os.SameFile(info, other) {
				return c.inspect(c.entry(s), s)
			}
		}
	}
	name := filepath.Base(path)
	return c.inspect(Entry{ID: name, Name: name, Path: path, Owner: User}, spec{})
}

// inspect checks e's file and completes e. Each setting comes from the first of
// these to have it: own, the known model that the header matches, the header.
func (c *Catalog) inspect(e Entry, own spec) (Entry, error) {
	h, err := gguf.Read(e.Path)
	if err != nil {
		return Entry{}, err
	}
	var known spec
	specs := *c.specs.Load()
	if i := slices.IndexFunc(specs, func(s spec) bool { return s.Match.holds(h) }); i >= 0 {
		known = specs[i]
	}
	e.Size, _ = fileSize(e.Path)
	e.Licence = cmp.Or(own.Licence, known.Licence)
	e.Embedder = own.Embedder || h.Embedder
	e.EnglishOnly = own.EnglishOnly || known.EnglishOnly
	e.Guided = *cmp.Or(own.Guided, known.Guided, new(false))
	e.Sampling = *cmp.Or(own.Sampling, known.Sampling, &h.Sampling)
	e.Window = cmp.Or(own.Window, known.Window, defaultWindow)
	if h.Window > 0 {
		e.Window = min(e.Window, h.Window)
	}
	return e, nil
}

func (c *Catalog) entry(s spec) Entry {
	e := Entry{
		ID: s.id, Name: cmp.Or(s.Name, s.id), Licence: s.Licence, Bytes: s.Bytes,
		Window:   cmp.Or(s.Window, defaultWindow),
		Sampling: *cmp.Or(s.Sampling, &inference.Sampling{}),
		Guided:   s.Guided != nil && *s.Guided, EnglishOnly: s.EnglishOnly, Button: s.Button, Embedder: s.Embedder,
		Owner: Hearth,
	}
	if s.Path != "" {
		e.Owner = User
	}
	if size, ok := fileSize(c.path(s)); ok {
		e.Path, e.Size = c.path(s), size
	}
	const cacheAndBuffers = 1 << 30 // typical of a 3B to 8B model at the default window
	e.Memory = cmp.Or(s.Memory<<20, uint64(e.Size)+cacheAndBuffers)
	return e
}

// path returns where the GGUF of s is, or will be.
func (c *Catalog) path(s spec) string {
	if s.Path != "" {
		return localPath(s.Path, c.config.Home)
	}
	return filepath.Join(c.config.Models, s.id+"."+s.version()+".gguf")
}

// localPath expands ~ in path and, if it is relative, puts it under base. An
// empty base is the working folder.
func localPath(path, base string) string {
	path = filepath.FromSlash(path)
	if rest, ok := strings.CutPrefix(path, "~"+string(filepath.Separator)); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) {
		return path
	}
	if base == "" {
		base, _ = os.Getwd() // without one, the path stays relative
	}
	return filepath.Join(base, path)
}

func fileSize(path string) (int64, bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return 0, false
	}
	return info.Size(), true
}

func isGGUF(name string) bool { return strings.EqualFold(filepath.Ext(name), ".gguf") }

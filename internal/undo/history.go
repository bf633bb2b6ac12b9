package undo

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"hearth/internal/plain"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// The journal's files are gobs, since JSON would mangle a name that is not UTF-8.
const (
	historyFile = "history"
	indexFile   = "index"
	format      = 1
	maxTurns    = 50
	// longestRun is more than any script is allowed.
	longestRun = 5 * time.Minute
)

// history is the stored list of turns.
type history struct {
	Format int
	Turns  []entry
	// Running is set while code runs, the index being the state before it.
	Running *running
	// Uncollected counts the bytes stored since unneeded blobs were last removed.
	Uncollected int64
}

type entry struct {
	Turn    string
	Changes map[string]change
}

type running struct {
	Turn  string
	Since time.Time
}

func (v *visit) load() error {
	err := v.read(historyFile, &v.history)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return fmt.Errorf("the undo journal is damaged (%w); delete %s to start a new one", err, v.dir)
	case v.Format > format:
		return fmt.Errorf("a newer Hearth wrote the undo journal in %s; upgrade Hearth", v.dir)
	}
	v.Format = format
	if run := v.Running; run != nil { // Hearth was killed while code ran
		changes := v.since(v.index(), Everything)
		maps.DeleteFunc(changes, func(_ string, c change) bool { return c.After.Stamp.Modified > run.Since.Add(longestRun).UnixNano() })
		v.add(run.Turn, changes)
		v.Running = nil
	}
	return nil
}

// index returns the newest snapshot of the whole workspace.
func (v *visit) index() (index states) {
	if v.read(indexFile, &index) != nil {
		return nil // it is made again
	}
	return index
}

// add merges changes into the turn's entry.
func (v *visit) add(turn string, changes map[string]change) {
	if len(changes) == 0 {
		return
	}
	if n := len(v.Turns); n == 0 || v.Turns[n-1].Turn != turn {
		v.Turns = append(v.Turns, entry{turn, map[string]change{}})
	}
	known := v.Turns[len(v.Turns)-1].Changes
	for name, c := range changes {
		if earlier, ok := known[name]; ok && earlier.After.same(c.Before) { // else the user's edit came between
			c.Before = earlier.Before
		}
		known[name] = c
	}
}

// save drops the turns that are past the caps, but never the newest, and stores the rest.
func (v *visit) save() error {
	var held int64
	for i, turn := range slices.Backward(v.Turns) {
		for _, c := range turn.Changes {
			held += c.Before.Stamp.Size
		}
		if kept := len(v.Turns) - 1 - i; kept > 0 && (held > v.MaxBytes || kept == maxTurns) {
			v.Turns = v.Turns[i+1:]
			break
		}
	}
	due := v.Uncollected > v.MaxBytes/16
	if due {
		v.Uncollected = 0
	}
	err := v.write(historyFile, v.history)
	if err == nil && due {
		v.collect()
	}
	return err
}

func (v *visit) read(name string, into any) error {
	data, err := os.ReadFile(filepath.Join(v.dir, name))
	if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(data)).Decode(into)
}

func (v *visit) write(name string, value any) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		return err
	}
	return plain.Replace(filepath.Join(v.dir, name), data.Bytes())
}

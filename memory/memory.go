// Package memory keeps what Hearth knows across conversations: what the user has
// told it, answers that may be given again, and fixes for failed calls.
package memory

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"hearth/internal/passage"
	"hearth/internal/store"
)

var kinds = []string{"fact", "preference", "lesson"}

// MaxBytes is the length of the longest memory.
const MaxBytes = 2000

// Memory is one thing that is remembered. Its JSON is the format of exports.
type Memory struct {
	ID   int64  `json:"id,omitempty"`
	Text string `json:"text"`
	// Kind is "fact", the default, "preference" or "lesson".
	Kind string `json:"kind"`
	// Workspace is the folder in which it holds, or "" for everywhere.
	Workspace string `json:"workspace,omitempty"`
	// Importance is above 0 and at most 1; by default, 0.5.
	Importance float64   `json:"importance"`
	Time       time.Time `json:"time"`
	// Superseded is set once a correction has taken its place. It is then kept, but not recalled.
	Superseded bool `json:"superseded,omitempty"`
}

// Embedder makes vectors of unit length.
type Embedder interface {
	// Name differs between models whose vectors differ. An error means that there is none to be had.
	Name(ctx context.Context) (string, error)
	Embed(ctx context.Context, text string) ([]float32, error)
}

// Config is what a Store is made of.
type Config struct {
	Store     *store.Store
	Workspace string
	// Embedder may be nil. It is called only when vectors are needed.
	Embedder Embedder
	// Threshold is the least cosine between two questions that have one answer; by default, 0.92.
	Threshold float64
}

// Store is safe for concurrent use, also by several processes.
type Store struct {
	config Config
	db     *sql.DB

	mu      sync.Mutex
	vectors *vectors
}

// Open returns a Store. It reads nothing yet.
func Open(config Config) *Store {
	if config.Threshold == 0 {
		config.Threshold = 0.92
	}
	return &Store{config: config, db: config.Store.DB()}
}

func (m *Memory) complete() error {
	m.Text = norm.NFC.String(strings.TrimSpace(strings.ToValidUTF8(m.Text, "\uFFFD")))
	m.Kind, m.Importance = cmp.Or(strings.ToLower(strings.TrimSpace(m.Kind)), kinds[0]), cmp.Or(m.Importance, 0.5)
	if m.Time.IsZero() {
		m.Time = time.Now().Truncate(time.Second)
	}
	switch {
	case m.Text == "":
		return errors.New("there is nothing to remember; give some text")
	case len(m.Text) > MaxBytes:
		return fmt.Errorf("a memory may have up to %d bytes; keep a longer text in a file", MaxBytes)
	case !slices.Contains(kinds, m.Kind):
		return fmt.Errorf("%q is no kind of memory; give one of %s", m.Kind, strings.Join(kinds, ", "))
	case !(m.Importance > 0 && m.Importance <= 1):
		return errors.New("importance must be between 0 and 1")
	}
	return nil
}

// Add stores m, durably, and returns it with the memory that it corrects, if any.
func (s *Store) Add(ctx context.Context, m Memory) (added Memory, corrected *Memory, err error) {
	if err := m.complete(); err != nil {
		return m, nil, err
	}
	if corrected, err = s.correctedBy(ctx, m); err != nil {
		return m, nil, err
	}
	err = s.config.Store.Transact(ctx, func(tx *sql.Tx) error {
		if corrected != nil {
			if _, err := tx.Exec("UPDATE memories SET superseded = 1 WHERE id = ?", corrected.ID); err != nil {
				return err
			}
		}
		return insert(tx, &m)
	})
	return m, corrected, err
}

// Import stores all of memories, as they are, or none.
func (s *Store) Import(ctx context.Context, memories []Memory) error {
	return s.config.Store.Transact(ctx, func(tx *sql.Tx) error {
		for i, m := range memories {
			if err := m.complete(); err != nil {
				return fmt.Errorf("memory %d: %w", i+1, err)
			}
			if err := insert(tx, &m); err != nil {
				return err
			}
		}
		return nil
	})
}

// insert sets m's ID. A text that is there already is brought up to date, unless m is older.
func insert(tx *sql.Tx, m *Memory) error {
	err := tx.QueryRow(`INSERT INTO memories (text, kind, workspace, importance, time, superseded) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET superseded = iif(excluded.time >= time, excluded.superseded, superseded), time = max(time, excluded.time)
		RETURNING id`, m.Text, m.Kind, m.Workspace, m.Importance, m.Time.Unix(), m.Superseded).Scan(&m.ID)
	if err == nil {
		_, err = tx.Exec("INSERT OR REPLACE INTO memory_terms (rowid, terms) VALUES (?, ?); DELETE FROM answers", m.ID, termsOf(m.Text))
	}
	return err
}

func termsOf(text string) string { return strings.Join(passage.Terms(text), " ") }

// List returns every memory, of any workspace, the oldest first.
func (s *Store) List(ctx context.Context) ([]Memory, error) { return s.where(ctx, "1") }

func (s *Store) where(ctx context.Context, condition string, args ...any) ([]Memory, error) {
	return store.Rows(ctx, s.db, func(rows *sql.Rows) (m Memory, err error) {
		var seconds int64
		err = rows.Scan(&m.ID, &m.Text, &m.Kind, &m.Workspace, &m.Importance, &seconds, &m.Superseded)
		m.Time = time.Unix(seconds, 0)
		return m, err
	}, "SELECT id, text, kind, workspace, importance, time, superseded FROM memories WHERE "+condition+" ORDER BY id", args...)
}

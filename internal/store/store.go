// Package store keeps the user's data in one SQLite file.
package store

import (
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the "sqlite" driver
)

// migrations[n] takes the schema from version n to n+1. Released entries never change.
var migrations = []string{
	`CREATE TABLE events (
		session TEXT NOT NULL,
		seq     INTEGER NOT NULL,
		body    TEXT NOT NULL,
		PRIMARY KEY (session, seq)
	) STRICT`,
	`CREATE TABLE permissions (tool TEXT PRIMARY KEY, rule TEXT NOT NULL) STRICT`,
	`CREATE TABLE titles (session TEXT PRIMARY KEY, title TEXT NOT NULL) STRICT;
	CREATE TABLE memories (
		id         INTEGER PRIMARY KEY AUTOINCREMENT,
		text       TEXT NOT NULL,
		kind       TEXT NOT NULL,
		workspace  TEXT NOT NULL,
		importance REAL NOT NULL,
		time       INTEGER NOT NULL,
		superseded INTEGER NOT NULL,
		UNIQUE (workspace, text)
	) STRICT;
	CREATE TABLE vectors (seq INTEGER PRIMARY KEY AUTOINCREMENT, memory INTEGER NOT NULL UNIQUE, model TEXT NOT NULL, vector BLOB NOT NULL) STRICT;
	CREATE INDEX vectors_by_model ON vectors (model, memory);
	CREATE VIRTUAL TABLE memory_terms USING fts5 (terms, tokenize = 'ascii');
	INSERT INTO memory_terms (memory_terms, rank) VALUES ('secure-delete', 1);
	CREATE TABLE answers (key BLOB PRIMARY KEY, question TEXT NOT NULL, answer TEXT NOT NULL, time INTEGER NOT NULL) STRICT;
	CREATE TABLE fixes (workspace TEXT NOT NULL, call TEXT NOT NULL, fix TEXT NOT NULL, PRIMARY KEY (workspace, call)) STRICT`,
	`CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
	CREATE TABLE requests (time INTEGER NOT NULL, method TEXT NOT NULL, host TEXT NOT NULL, detail TEXT NOT NULL) STRICT`,
	`CREATE TABLE schedules (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL) STRICT;
	CREATE TABLE todos (id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, done INTEGER NOT NULL) STRICT;
	CREATE TABLE notes (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, text TEXT NOT NULL, time INTEGER NOT NULL) STRICT`,
}

// Store is an open database. Several goroutines and processes may share one file.
type Store struct {
	db  *sql.DB
	dir string
}

// Open opens the database in dir, creating or upgrading it as needed. One that
// a newer Hearth wrote is refused and left as it is.
func Open(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Join(dir, "locks"), 0o700); err != nil {
		return nil, fmt.Errorf("cannot create Hearth's data folder (%w); set HEARTH_HOME to a folder that you can write", err)
	}
	path := filepath.Join(dir, "hearth.db")
	// SQLite would make it readable by all, and gives its journals the same mode.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	}
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=synchronous(FULL)&_pragma=secure_delete(ON)",
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	s := &Store{db: db, dir: dir}
	if err := s.migrate(); err != nil {
		db.Close()
		return nil, fmt.Errorf("cannot open %s: %w", path, err)
	}
	return s, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

func (s *Store) migrate() error {
	// SQLite does not wait out a rival when it changes the journal mode.
	lock := flock.New(filepath.Join(s.dir, "locks", "schema"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	var version uint // a negative one fails to scan
	if err := s.db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return fmt.Errorf("%w; move the file away to start afresh, or set HEARTH_HOME to another folder", err)
	}
	if version > uint(len(migrations)) {
		return fmt.Errorf("a newer Hearth wrote it (format %d, and this one reads up to %d); upgrade Hearth", version, len(migrations))
	}
	if _, err := s.db.Exec("PRAGMA journal_mode = WAL"); err != nil {
		return unwritable(err)
	}
	for ; version < uint(len(migrations)); version++ {
		step := fmt.Sprintf("BEGIN IMMEDIATE; %s; PRAGMA user_version = %d; COMMIT", migrations[version], version+1)
		if _, err := s.db.Exec(step); err != nil {
			return unwritable(err)
		}
	}
	return nil
}

func unwritable(err error) error {
	return fmt.Errorf("%w; check that the disk has free space and can be written, then try again", err)
}

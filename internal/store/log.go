package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hearth/internal/event"
)

// ErrBusy reports that a session's log is already open, in this process or another.
var ErrBusy = errors.New("this conversation has a turn running; wait for it or stop it")

// Events returns a session's log. A session that does not exist has an empty one.
func (s *Store) Events(ctx context.Context, session string) ([]event.Event, error) {
	return s.events(ctx, "SELECT body FROM events WHERE session = ? ORDER BY seq", session)
}

// Calls returns the events that concern tool calls, in every session, from a time on.
func (s *Store) Calls(ctx context.Context, since time.Time) ([]event.Event, error) {
	return s.events(ctx, "SELECT body FROM events WHERE body ->> 'call_id' != '' AND unixepoch(body ->> 'time') >= ? ORDER BY rowid", since.Unix())
}

// Activity returns what has happened in every session from a time on, without its texts.
func (s *Store) Activity(ctx context.Context, since time.Time) ([]event.Event, error) {
	return s.events(ctx, `SELECT json_remove(body, '$.text', '$.thinking', '$.args', '$.answer', '$.output.text', '$.output.display')
		FROM events WHERE unixepoch(body ->> 'time') >= ? AND body ->> 'copied' IS NULL AND body ->> 'parent' IS NULL ORDER BY rowid`, since.Unix())
}

func (s *Store) events(ctx context.Context, query string, args ...any) ([]event.Event, error) {
	events, err := Rows(ctx, s.db, func(rows *sql.Rows) (e event.Event, err error) {
		var body sql.RawBytes
		if err = rows.Scan(&body); err == nil {
			if err = json.Unmarshal(body, &e); err != nil {
				err = fmt.Errorf("it is damaged (%w); start a new one", err)
			}
		}
		return e, err
	}, query, args...)
	if err != nil {
		return nil, fmt.Errorf("cannot read the conversation: %w", err)
	}
	return events, nil
}

// Log is one session's log, held open for a turn. It is not safe for concurrent use.
type Log struct {
	store   *Store
	session string
	lock    *flock.Flock
	emit    func(event.Event)
	events  []event.Event
	err     error
}

// OpenLog takes a session's log until Close, or fails with ErrBusy. Each event
// that is added is passed to emit.
func (s *Store) OpenLog(ctx context.Context, session string, emit func(event.Event)) (*Log, error) {
	lock := flock.New(filepath.Join(s.dir, "locks", fmt.Sprintf("%x", sha256.Sum256([]byte(session)))))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("cannot open the conversation: %w", unwritable(err))
	case !locked:
		return nil, ErrBusy
	}
	log := &Log{store: s, session: session, lock: lock, emit: emit}
	var err error
	if log.events, err = s.Events(ctx, session); err != nil {
		log.Close()
		return nil, err
	}
	return log, nil
}

// Add stores e, unless it is a Delta, and then emits it. It returns e as
// emitted. After a failure to store, events are still emitted, unnumbered, and
// Err reports the cause.
func (l *Log) Add(e event.Event) event.Event {
	e.Session = l.session
	if e.Type != event.Delta {
		e.Time = time.Now().Truncate(time.Millisecond)
		if l.err == nil {
			l.err = l.insert(&e)
		}
		l.events = append(l.events, e)
	}
	l.emit(e)
	return e
}

// insert numbers and stores e, and leaves it as it will be read back. It takes
// no context: a cancelled turn must still record how it ended.
func (l *Log) insert(e *event.Event) error {
	stored := *e
	stored.Seq = int64(len(l.events)) + 1
	body, err := encode(stored)
	if err != nil {
		return err
	}
	if _, err := l.store.db.Exec("INSERT INTO events VALUES (?, ?, ?)", l.session, stored.Seq, body); err != nil {
		return fmt.Errorf("cannot save the conversation in %s: %w", l.store.dir, unwritable(err))
	}
	*e = event.Event{}
	return json.Unmarshal([]byte(body), e)
}

func encode(value any) (string, error) {
	var body strings.Builder
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false) // the model sees Args again
	err := encoder.Encode(value)
	return strings.TrimSpace(body.String()), err
}

// Events returns the log so far, which the caller must not change.
func (l *Log) Events() []event.Event { return l.events }

// Err returns the first failure to store an event.
func (l *Log) Err() error { return l.err }

// Close lets another turn take the session.
func (l *Log) Close() {
	l.lock.Close()
	// Should two writers slip past a lock file that is being removed, the
	// table's key still refuses one of them.
	os.Remove(l.lock.Path())
}

package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/internal/event"
	"hearth/internal/passage"
)

// Session describes a conversation.
type Session struct {
	ID string `json:"id"`
	// Title is the user's, or else the start of the first message.
	Title   string    `json:"title"`
	Turns   int       `json:"turns"`
	Updated time.Time `json:"updated"`
	// Match is the message in which Search found the words, unless that was the title.
	Match string `json:"match,omitempty"`
}

// Sessions returns the conversations, the latest first. Calls that the user made without a model are none.
func (s *Store) Sessions(ctx context.Context) ([]Session, error) {
	return Rows(ctx, s.db, func(rows *sql.Rows) (session Session, err error) {
		var seconds int64
		err = rows.Scan(&session.ID, &session.Title, &session.Turns, &seconds)
		session.Updated = time.Unix(seconds, 0)
		return session, err
	}, `SELECT session, coalesce(title, substr(first.body ->> 'text', 1, 200)), turns, coalesce(unixepoch(last.body ->> 'time'), 0)
		FROM (SELECT session, min(rowid) a, max(rowid) z, count(*) turns FROM events WHERE body ->> 'type' = 'prompt' AND body ->> 'parent' IS NULL GROUP BY session) prompts
		LEFT JOIN titles USING (session)
		JOIN (SELECT rowid n, body FROM events) first ON first.n = a JOIN (SELECT rowid n, body FROM events) last ON last.n = z
		ORDER BY z DESC`)
}

// Search returns the conversations whose title, or one of whose messages, holds every word of query.
func (s *Store) Search(ctx context.Context, query string) ([]Session, error) {
	sessions, err := s.Sessions(ctx)
	words := strings.Fields(passage.Fold(query))
	if err != nil || len(words) == 0 {
		return sessions, err
	}
	matches := func(text string) bool {
		text = passage.Fold(text)
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}
	messages, err := s.events(ctx, "SELECT body FROM events WHERE body ->> 'type' IN ('prompt', 'reply') ORDER BY rowid DESC")
	where := map[string]string{}
	for _, e := range messages {
		if matches(e.Text) {
			where[e.Session] = fmt.Sprintf("%.200s", e.Text)
		}
	}
	var found []Session
	for _, session := range sessions {
		if matches(session.Title) {
			found = append(found, session)
		} else if session.Match = where[session.ID]; session.Match != "" {
			found = append(found, session)
		}
	}
	return found, err
}

// Seed starts a new conversation with copies of events.
func (s *Store) Seed(ctx context.Context, session string, events []event.Event) error {
	return s.Transact(ctx, func(tx *sql.Tx) error {
		for i, e := range events {
			e.Session, e.Seq, e.Copied = session, int64(i)+1, true
			body, err := encode(e)
			if err == nil {
				_, err = tx.Exec("INSERT INTO events VALUES (?, ?, ?)", session, e.Seq, body)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// ErrNoSession is wrapped by the error for a conversation that does not exist.
var ErrNoSession = errors.New("there is no such conversation; `hearth sessions` lists them")

// Rename gives a conversation a title.
func (s *Store) Rename(ctx context.Context, session, title string) error {
	return s.Transact(ctx, func(tx *sql.Tx) error {
		return affecting(tx.Exec("INSERT OR REPLACE INTO titles SELECT session, ? FROM events WHERE session = ? LIMIT 1", title, session))
	})
}

// Delete erases a conversation with those of its helpers, and the cached answers, among which its own may be.
func (s *Store) Delete(ctx context.Context, session string) error {
	log, err := s.OpenLog(ctx, session, nil)
	if errors.Is(err, ErrBusy) {
		return err
	} else if err == nil { // a damaged one can be deleted too
		defer log.Close()
	}
	return s.Erase(ctx, func(tx *sql.Tx) error {
		return affecting(tx.Exec(`DELETE FROM answers; DELETE FROM titles WHERE session = ?1;
			DELETE FROM events WHERE session = ?1 OR session IN (SELECT session FROM events WHERE body ->> 'parent' = ?1)`, session))
	})
}

func affecting(result sql.Result, err error) error {
	if err != nil {
		return fmt.Errorf("cannot change the conversation: %w", unwritable(err))
	}
	if n, _ := result.RowsAffected(); n == 0 { // this driver always knows
		return ErrNoSession
	}
	return nil
}

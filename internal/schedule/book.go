package schedule

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"hearth/internal/store"
)

const maxEntries = 100

// Entry is a stored Order.
type Entry struct {
	Order
	ID int64 `json:"-"`
	// Workspace is the folder that it was made in, and runs in.
	Workspace string `json:"workspace"`
	// Last is when it was made, or last ran to its end.
	Last time.Time `json:"last"`
	// Seen are the files of a watched folder that have been dealt with.
	Seen listing `json:"seen,omitempty"`
}

// due returns when it runs next, which is zero for a watched folder.
func (e Entry) due() time.Time { return e.When.Next(e.Last.Local()) }

// Timing words when it runs.
func (e Entry) Timing() string {
	if e.When.Folder != "" {
		return e.When.String()
	}
	return fmt.Sprintf("%s, next on %s", e.When, e.due().Local().Format("Mon 2006-01-02 at 15:04"))
}

// Book is the schedules of a store.
type Book struct{ Store *store.Store }

// Add keeps an order for a workspace.
func (b Book) Add(ctx context.Context, order Order, workspace string, now time.Time) (e Entry, err error) {
	e = Entry{Order: order, Workspace: workspace, Last: now}
	if folder := order.When.Folder; folder != "" {
		if info, err := os.Stat(filepath.Join(workspace, folder)); err != nil || !info.IsDir() || !filepath.IsLocal(folder) {
			return e, fmt.Errorf("there is no folder %s in the workspace", folder)
		}
		if e.Seen, err = e.list(); err != nil {
			return e, err
		}
	}
	return e, b.Store.Transact(ctx, func(tx *sql.Tx) error {
		var count int
		if err := tx.QueryRow("SELECT count(*) FROM schedules").Scan(&count); err != nil {
			return err
		} else if count >= maxEntries {
			return fmt.Errorf("there are %d schedules already; remove one first", maxEntries)
		}
		return tx.QueryRow("INSERT INTO schedules (body) VALUES (?) RETURNING id", e.encode()).Scan(&e.ID)
	})
}

func (e Entry) encode() string {
	body, _ := json.Marshal(e) // only a year past 9999 could fail, and Parse gives none
	return string(body)
}

// List returns those of every workspace, the oldest first.
func (b Book) List(ctx context.Context) ([]Entry, error) {
	return store.Rows(ctx, b.Store.DB(), func(rows *sql.Rows) (e Entry, err error) {
		var body []byte
		if err = rows.Scan(&e.ID, &body); err == nil {
			err = json.Unmarshal(body, &e)
		}
		return e, err
	}, "SELECT id, body FROM schedules ORDER BY id")
}

// Remove ends a schedule.
func (b Book) Remove(ctx context.Context, id int64) error {
	result, err := b.Store.DB().ExecContext(ctx, "DELETE FROM schedules WHERE id = ?", id)
	if err != nil {
		return err
	}
	if n, _ := result.RowsAffected(); n == 0 { // SQLite always knows
		return fmt.Errorf("there is no schedule %d; /schedule lists them", id)
	}
	return nil
}

// update saves e, unless it has been removed meanwhile.
func (b Book) update(ctx context.Context, e Entry) error {
	_, err := b.Store.DB().ExecContext(ctx, "UPDATE schedules SET body = ? WHERE id = ?", e.encode(), e.ID)
	return err
}

package tables

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"hearth/internal/document"
	"hearth/internal/store"
	"hearth/internal/workspace"
	"hearth/tools"
)

type databaseArgs struct {
	Path string `json:"path"`
	SQL  string `json:"sql,omitempty" jsonschema:"none lists the tables"`
}

func (p pack) queryDatabase(ctx context.Context, args databaseArgs) (tools.Action, error) {
	path, note, err := tools.Locate(ctx, p.ws, args.Path)
	files := []workspace.Path{path}
	if !p.ws.Missing(ctx, path+"-wal") { // which holds the latest changes
		files = append(files, path+"-wal")
	}
	return tools.Action{
		Summary: "Query " + string(path), Preview: &tools.Display{Text: args.SQL}, Effects: tools.Effects{Reads: files},
		Run: func(ctx context.Context, budget int) (tools.Result, error) {
			ctx, cancel := context.WithTimeout(ctx, patience)
			defer cancel()
			result, err := p.queryCopy(ctx, path, args.SQL, budget-len(note))
			result.Labels = tools.FromFiles
			return result.Noting(note), err
		},
	}, err
}

// queryCopy works on a copy, so that the user's file is neither locked nor changed.
func (p pack) queryCopy(ctx context.Context, path workspace.Path, query string, budget int) (tools.Result, error) {
	dir, err := os.MkdirTemp("", "hearth-db-")
	if err != nil {
		return tools.Result{}, err
	}
	defer os.RemoveAll(dir)
	for _, suffix := range []string{"", "-wal"} {
		data, err := p.ws.Read(ctx, path+workspace.Path(suffix), document.MaxBytes)
		switch {
		case suffix != "" && errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return tools.Result{}, err
		case suffix == "" && !bytes.HasPrefix(data, []byte("SQLite format 3\x00")):
			return tools.Result{}, tools.Errorf(tools.Unreadable, "%s is no SQLite database, or is encrypted", path)
		}
		if err := os.WriteFile(filepath.Join(dir, "db"+suffix), data, 0o600); err != nil {
			return tools.Result{}, err
		}
	}
	db, err := openDatabase(ctx, (&url.URL{Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/") + "/db"}).EscapedPath())
	if err != nil {
		return tools.Result{}, err
	}
	defer db.close()
	db.own, err = store.Rows(ctx, db.conn, func(rows *sql.Rows) (line string, err error) { return line, rows.Scan(&line) },
		`SELECT s.name || '(' || (SELECT group_concat(trim(name || ' ' || type), ', ') FROM pragma_table_info(s.name)) || ')'
		FROM sqlite_schema s WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite_%'`)
	if err != nil || strings.TrimSpace(query) == "" {
		return tools.Result{Text: "The tables are:\n" + db.describe(), Partial: true}, err
	}
	answer, err := db.query(ctx, query)
	if err != nil {
		return tools.Result{}, err
	}
	return answer.show(ctx, budget)
}

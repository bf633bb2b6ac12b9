package tables

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"hearth/internal/table"
	"hearth/tools"
)

func init() {
	// SQLite's own NOCASE knows only ASCII.
	sqlite.MustRegisterCollationUtf8("anycase", func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
}

// database is a private SQLite database that spills to a temporary file.
type database struct {
	pool   *sql.DB
	conn   *sql.Conn
	tables []named
	// own describes the tables that the database came with.
	own []string
}

// named is a table with the names by which SQL knows it.
type named struct {
	*table.Table
	names []string
}

// openDatabase opens the file at a URL path, or with "" an empty database.
func openDatabase(ctx context.Context, file string) (*database, error) {
	// Without _dqs=0, SUM("amout") takes the misspelt column for a string, and gives 0.
	pool, err := sql.Open("sqlite", "file:"+file+"?_dqs=0&_pragma=journal_mode(OFF)&_pragma=max_page_count(250000)")
	if err != nil {
		return nil, err
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		pool.Close()
		return nil, err
	}
	return &database{pool: pool, conn: conn}, nil
}

func (db *database) close() {
	db.conn.Close()
	db.pool.Close()
}

// add names a file's sheets. The first file's first sheet is t, and each file's first is named as the file.
func (db *database) add(file string, sheets []*table.Table) error {
	if len(sheets) == 0 {
		return tools.Errorf(tools.Unreadable, "it is empty")
	}
	for i, sheet := range sheets {
		var wanted []string
		if len(db.tables) == 0 {
			wanted = []string{"t"}
		}
		if i == 0 {
			wanted = append(wanted, norm.NFC.String(file))
		}
		t := named{Table: sheet}
		for _, name := range append(wanted, norm.NFC.String(sheet.Name), fmt.Sprintf("t%d", len(db.tables)+1)) {
			if name != "" && !db.has(name) && !t.is(name) && !strings.HasPrefix(strings.ToLower(name), "sqlite_") {
				t.names = append(t.names, name)
			}
		}
		db.tables = append(db.tables, t)
	}
	return nil
}

func (t named) is(name string) bool {
	return slices.ContainsFunc(t.names, func(own string) bool { return strings.EqualFold(own, name) })
}

func (db *database) has(name string) bool {
	return slices.ContainsFunc(db.tables, func(t named) bool { return t.is(name) })
}

// load creates and fills a table. Every number is a REAL, so that 7 / 2 is not 3.
func (db *database) load(ctx context.Context, t named) error {
	var columns []string
	for _, c := range t.Columns {
		columns = append(columns, quote(c.Name)+map[table.Kind]string{table.Number: " REAL", table.Date: " TEXT", table.Text: " TEXT COLLATE anycase"}[c.Kind])
	}
	script := []string{"BEGIN", fmt.Sprintf("CREATE TABLE %s (%s)", quote(t.names[0]), strings.Join(columns, ", "))}
	for _, alias := range t.names[1:] {
		script = append(script, fmt.Sprintf("CREATE VIEW %s AS SELECT * FROM %s", quote(alias), quote(t.names[0])))
	}
	if _, err := db.conn.ExecContext(ctx, strings.Join(script, ";")); err != nil {
		return err
	}
	insert, err := db.conn.PrepareContext(ctx, fmt.Sprintf("INSERT INTO %s VALUES (?%s)", quote(t.names[0]), strings.Repeat(",?", len(columns)-1)))
	if err != nil {
		return err
	}
	defer insert.Close()
	values := make([]any, len(columns))
	for _, cells := range t.Rows() {
		for i, cell := range cells {
			values[i] = t.Columns[i].Value(cell)
		}
		if _, err := insert.Exec(values...); err != nil || ctx.Err() != nil { // watching ctx in the driver costs a goroutine a row
			return cmp.Or(ctx.Err(), err)
		}
	}
	_, err = db.conn.ExecContext(ctx, "COMMIT")
	return err
}

var quotedOrComment = regexp.MustCompile("'[^']*'|\"[^\"]*\"|`[^`]*`|\\[[^\\]]*\\]|--.*|(?s:/\\*.*?\\*/)")

// query runs one SELECT. It goes into a table, which only a SELECT can, and
// which bounds its size and lets a deadline stop it.
func (db *database) query(ctx context.Context, query string) (*answer, error) {
	query = strings.TrimRight(norm.NFC.String(query), "; \t\r\n")
	if strings.Contains(quotedOrComment.ReplaceAllString(query, ""), ";") {
		return nil, db.explain(tools.BadArguments, "give one SELECT at a time")
	}
	a := &answer{db: db, columnsOnly: strings.HasSuffix(strings.ToUpper(query), " LIMIT 0")}
	for _, t := range db.tables {
		if !slices.ContainsFunc(t.names, func(name string) bool { return mentions(query, name) }) {
			continue
		}
		notes, err := caveats(t, query)
		if err != nil {
			return nil, err
		}
		a.notes = append(a.notes, notes...)
		if err := db.load(ctx, t); err != nil {
			return nil, err
		}
	}
	for limit, most := range map[int]int{sqlite3.SQLITE_LIMIT_ATTACHED: 0, sqlite3.SQLITE_LIMIT_LENGTH: 16 << 20} {
		if _, err := sqlite.Limit(db.conn, limit, most); err != nil {
			return nil, err
		}
	}
	if _, err := db.conn.ExecContext(ctx, "CREATE TABLE "+resultTable+" AS "+query); ctx.Err() != nil {
		return nil, fmt.Errorf("the query was stopped (%w); it may take %v at most", ctx.Err(), patience)
	} else if err != nil {
		problem := strings.TrimSuffix(strings.TrimPrefix(err.Error(), "SQL logic error: "), " (1)")
		return nil, db.explain(tools.BadArguments, problem+". Only an SQLite SELECT can run")
	}
	return a, db.conn.QueryRowContext(ctx, "SELECT count(*) FROM "+resultTable).Scan(&a.count)
}

// caveats returns what the reader must know of the columns that query uses, or
// an error if one of them can be read in two ways.
func caveats(t named, query string) (notes []string, err error) {
	for _, c := range t.Columns {
		switch used := mentions(query, c.Name); {
		case used && c.Doubt != "":
			return nil, tools.Errorf(tools.Ambiguous, "column %s is ambiguous: %s", quote(c.Name), c.Doubt)
		case used && c.Odd != "":
			notes = append(notes, fmt.Sprintf("In column %s, %s.", quote(c.Name), c.Odd))
		case used && c.Kind == table.Text && t.Len > 0 && regexp.MustCompile(`(?i)\b(sum|avg|total)\(\s*(\w+\.)?["\x60\[]?`+regexp.QuoteMeta(c.Name)+`["\x60\]]?\s*\)`).MatchString(query):
			return nil, tools.Errorf(tools.BadArguments, "column %s holds text, not numbers, so it cannot be added up.\n%s", quote(c.Name), t.describe())
		}
	}
	if t.Caution != "" {
		notes = append(notes, t.Caution)
	}
	if t.Total != nil {
		notes = append(notes, "The file's last row is a total, and was left out.")
	}
	return notes, nil
}

// mentions reports whether query has name as a word of its own.
func mentions(query, name string) bool {
	name = regexp.QuoteMeta(strings.ReplaceAll(name, `"`, `""`))
	return regexp.MustCompile(`(?i)(^|[^\pL\pN_])` + name + `($|[^\pL\pN_])`).MatchString(query)
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

package tables

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hearth/internal/table"
	"hearth/tools"
)

// explain returns an error that shows what there is to query.
func (db *database) explain(fault tools.Fault, problem string) error {
	return tools.Errorf(fault, "%s. The tables are:\n%s", problem, db.describe())
}

// SQLite has no code for this, and its messages are in English everywhere.
var noSuch = regexp.MustCompile(`^no such (column|table): (?:"([^"]+)"|(?:\S+\.)?([^\s.]+))`)

// unknown returns the name that a query failed over, if it did.
func (db *database) unknown(err error) *tools.Unknown {
	m := noSuch.FindStringSubmatch(err.Error())
	if m == nil {
		return nil
	}
	u := &tools.Unknown{Given: m[2] + m[3]}
	for _, t := range db.tables {
		if m[1] == "table" {
			u.Valid = append(u.Valid, t.names...)
			continue
		}
		for _, c := range t.Columns {
			u.Valid = append(u.Valid, c.Name)
		}
	}
	u.Valid = slices.Compact(slices.Sorted(slices.Values(u.Valid)))
	return u
}

func (db *database) describe() string {
	tables := slices.Clone(db.own)
	for _, t := range db.tables {
		tables = append(tables, t.describe())
	}
	return strings.Join(tables, "\n")
}

// describe shows a table as the statement that would create it, which models
// read best, with the first few values of each column.
func (t named) describe() string {
	const (
		shown   = 4
		sampled = 500 // rows
	)
	samples, rows := make([][]string, len(t.Columns)), 0
	for _, cells := range t.Rows() {
		for i, cell := range cells {
			sample := literal(t.Columns[i].Value(cell))
			if room := map[bool]int{true: shown, false: 1}[t.Columns[i].Kind == table.Text]; cell != "" && len(samples[i]) < room && !slices.Contains(samples[i], sample) {
				samples[i] = append(samples[i], sample)
			}
		}
		if rows++; rows == sampled {
			break
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "CREATE TABLE %s ( -- %d rows", quoteIfNeeded(t.names[0]), t.Len)
	if t.Name != "" && t.Name != t.names[0] {
		fmt.Fprintf(&text, ", the sheet %s", quote(t.Name))
	}
	for i, c := range t.Columns {
		kind := map[table.Kind]string{table.Text: "TEXT", table.Number: "REAL", table.Date: "DATE"}[c.Kind]
		fmt.Fprintf(&text, "\n  %s %s, -- such as %s", quoteIfNeeded(c.Name), kind, strings.Join(samples[i], ", "))
	}
	return text.String() + "\n);"
}

func literal(value any) string {
	if text, ok := value.(string); ok {
		return fmt.Sprintf("'%.40s'", strings.Join(strings.Fields(text), " "))
	}
	return spell(value)
}

// keywords are those of SQL that people also head a column with.
var keywords = strings.Fields("order group from to in index limit table check default transaction values references case when where set add")

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func quoteIfNeeded(name string) string {
	if plainName.MatchString(name) && !slices.Contains(keywords, strings.ToLower(name)) {
		return name
	}
	return quote(name)
}

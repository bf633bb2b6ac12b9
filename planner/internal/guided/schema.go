package guided

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hearth/internal/passage"
	"hearth/internal/request"
)

// A weak model cannot be trusted with FROM or with the spelling of a name. So
// code makes one flat table, data, and a grammar allows only queries that make sense of it.

type column struct {
	// name is as SQL needs it, and line is its description.
	name, kind, line string
}

func (c column) bare() string { return passage.Fold(strings.Trim(c.name, `"`)) }

var idName = regexp.MustCompile(`(^|[ _])(id|no|code|key|ref)$`)

// counts reports whether the column holds amounts, and not the numbers of things.
func (c column) counts() bool { return c.kind == "REAL" && !idName.MatchString(c.bare()) }

// relation is a table, or a join or union of them.
type relation struct {
	from    string
	columns []column
}

var (
	createTable = regexp.MustCompile(`(?s)CREATE TABLE ("[^\n]*?"|\w+) \( --([^\n]*)\n(.*?)\n\);`)
	columnLine  = regexp.MustCompile(`(?m)^  ("[^\n]*?"|\w+) (TEXT|REAL|DATE), --.*`)
)

// flatten makes one relation of the tables that query_table has described: of
// one file, the sheet that text names; of several, their union or their join.
func flatten(description string, files int, text string) (flat relation, ok bool) {
	var all []relation
	for _, table := range createTable.FindAllStringSubmatch(description, -1) {
		r := relation{from: table[1]}
		for i, c := range columnLine.FindAllStringSubmatch(table[3], -1) {
			if i == 0 && strings.HasSuffix(c[0], "such as 1") && strings.Count(table[3], " REAL, --") > 1 {
				c[2] = "ROW" // it numbers the rows
			}
			r.columns = append(r.columns, column{c[1], c[2], c[0]})
		}
		if _, sheet, _ := strings.Cut(table[2], "the sheet "); files == 1 && request.Holds(text, cmp.Or(sheet, table[1])) && (sheet != "" || table[1] != "t") {
			return r, true
		}
		all = append(all, r)
	}
	if len(all) == 0 || files > 1 && len(all) != files {
		return flat, false
	}
	flat, ok = all[0], true
	for _, other := range all[1:files] {
		if flat, ok = flat.with(other); !ok {
			break
		}
	}
	return flat, ok
}

func (r relation) find(name string) int {
	return slices.IndexFunc(r.columns, func(c column) bool { return c.bare() == name })
}

func (r relation) list() string {
	var names []string
	for _, c := range r.columns {
		names = append(names, c.name)
	}
	return strings.Join(names, ", ")
}

// with returns the union of two relations that have the same columns, or else their join on a key.
func (r relation) with(other relation) (relation, bool) {
	if !slices.ContainsFunc(r.columns, func(c column) bool { return other.find(c.bare()) < 0 }) {
		return relation{fmt.Sprintf("(SELECT %[1]s FROM %s UNION ALL SELECT %[1]s FROM %[3]s)", r.list(), r.from, other.from), r.columns}, true
	}
	best, mine, theirs := 0, "", ""
	for _, a := range r.columns {
		for _, b := range other.columns {
			if score := keyScore(a, b); score > best {
				best, mine, theirs = score, a.name, b.name
			}
		}
	}
	joined, picked := relation{columns: slices.Clone(r.columns)}, "a.*"
	for _, c := range other.columns {
		if c.name != theirs && r.find(c.bare()) < 0 {
			joined.columns, picked = append(joined.columns, c), picked+", b."+c.name
		}
	}
	joined.from = fmt.Sprintf("(SELECT %s FROM %s a JOIN %s b ON a.%s = b.%s)", picked, r.from, other.from, mine, theirs)
	return joined, best > 0
}

// keyScore says how likely two columns are to be the key of a join.
func keyScore(a, b column) int {
	x, y := a.bare(), b.bare()
	switch ids := idName.MatchString(x) && idName.MatchString(y); {
	case ids && x == y && x != "id":
		return 4
	case ids && x != y && (x == "id" || y == "id"):
		return 3
	case ids && x == y:
		return 2
	case x == y && a.kind == "TEXT":
		return 1
	}
	return 0
}

// withPeriod adds a column for the month or the year of the first date, if text groups by that.
func (r relation) withPeriod(text string) relation {
	name, format, example := "month", "%Y-%m", "2024-01"
	if !request.Monthly.In(text) {
		name, format, example = "year", "%Y", "2024"
	}
	date := slices.IndexFunc(r.columns, func(c column) bool { return c.kind == "DATE" })
	if date < 0 || r.find(name) >= 0 || !request.Monthly.In(text) && !request.Yearly.In(text) {
		return r
	}
	return relation{
		fmt.Sprintf("(SELECT *, strftime('%s', %s) AS %s FROM %s)", format, r.columns[date].name, name, r.from),
		append(slices.Clone(r.columns), column{name, "PERIOD", fmt.Sprintf("  %s TEXT, -- such as '%s'", name, example)}),
	}
}

func (r relation) prelude() string { return "WITH data AS (SELECT * FROM " + r.from + ")\n" }

func (r relation) String() string {
	lines := []string{"CREATE TABLE data ("}
	for _, c := range r.columns {
		lines = append(lines, c.line)
	}
	return strings.Join(lines, "\n") + "\n);\n"
}

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// mentioned returns a query for the values that text names, whole or by their first word, each after its column, or "".
func (r relation) mentioned(text string) string {
	var selects []string
	for _, c := range r.columns {
		if c.kind == "TEXT" && len(selects) < 40 {
			selects = append(selects, fmt.Sprintf("SELECT DISTINCT %s AS place, %s AS value FROM data", literal(c.name), c.name))
		}
	}
	if len(selects) == 0 {
		return ""
	}
	return r.prelude() + fmt.Sprintf(`SELECT place, value FROM (%s), (SELECT lower(%s) AS asked) WHERE length(CAST(value AS BLOB)) > 2 AND
(instr(asked, lower(value)) OR instr(value, ' ') > 3 AND instr(asked, lower(substr(value, 1, instr(value, ' ') - 1)))) LIMIT 20`, strings.Join(selects, " UNION "), literal(text))
}

// grammar returns GBNF for the rest of a SELECT. It must have the condition where, and may have others only if text has dates or numbers.
func (r relation) grammar(where, text string) string {
	rule := func(name string, has func(column) bool) string {
		var names []string
		for _, c := range r.columns {
			if has(c) {
				names = append(names, gbnf(c.name))
			}
		}
		return name + " ::= " + cmp.Or(strings.Join(names, " | "), "any") + "\n"
	}
	var conditions []string
	if request.Dated.In(text) && slices.ContainsFunc(r.columns, func(c column) bool { return c.kind == "DATE" }) {
		conditions = append(conditions, `date " BETWEEN " day " AND " day`)
	}
	for _, number := range figure.FindAllString(text, 4) {
		conditions = append(conditions, `amount " " ([<>] "="? | "=") `+gbnf(" "+number))
	}
	filter := ""
	switch {
	case len(conditions) > 0 && where != "":
		filter = gbnf(" WHERE "+where) + ` (" AND " (` + strings.Join(conditions, " | ") + "))?"
	case len(conditions) > 0:
		filter = `(" WHERE " (` + strings.Join(conditions, " | ") + "))?"
	case where != "":
		filter = gbnf(" WHERE " + where)
	}
	return prompts.Fill("select", filter) + rule("any", func(column) bool { return true }) + rule("amount", column.counts) +
		rule("date", func(c column) bool { return c.kind == "DATE" }) + rule("label", func(c column) bool { return !c.counts() })
}

func gbnf(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(text) + `"`
}

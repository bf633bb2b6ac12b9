package tables

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"strings"

	"hearth/internal/table"
	"hearth/tools"
)

const resultTable = `"hearth result"`

// answer is the result of a query, still in its database.
type answer struct {
	db    *database
	count int
	notes []string
	// columnsOnly is set for a query that asks for no rows.
	columnsOnly bool
}

var errEnough = errors.New("enough rows")

// each calls visit with the names of the columns, and then with each row.
func (a *answer) each(ctx context.Context, visit func(row []any) error) error {
	rows, err := a.db.conn.QueryContext(ctx, "SELECT * FROM "+resultTable)
	if err != nil {
		return err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	row, targets := make([]any, len(names)), make([]any, len(names))
	for i, name := range names {
		row[i], targets[i] = name, &row[i]
	}
	for err = visit(row); err == nil && rows.Next(); {
		if err = rows.Scan(targets...); err == nil {
			err = visit(row)
		}
	}
	if errors.Is(err, errEnough) {
		return nil
	}
	return errors.Join(err, rows.Err())
}

// show gives the model the rows that fit in budget bytes, as CSV, and the person the same as a table.
func (a *answer) show(ctx context.Context, budget int) (tools.Result, error) {
	const mostRows = 200
	var text strings.Builder
	var shown [][]string
	room, empty := budget-tools.NoteBytes-len(strings.Join(a.notes, "[]\n")), true
	err := a.each(ctx, func(row []any) error {
		cells := make([]string, len(row))
		for i, value := range row {
			cells[i] = spell(value)
			empty = empty && (len(shown) == 0 || value == nil)
		}
		var line strings.Builder
		_ = csv.NewWriter(&line).WriteAll([][]string{cells}) // a Builder never fails
		if room -= line.Len(); len(shown) > 1 && room < 0 || len(shown) > mostRows {
			return errEnough
		}
		text.WriteString(line.String())
		shown = append(shown, cells)
		return nil
	})
	if left := a.count - (len(shown) - 1); left > 0 {
		a.notes = append(a.notes, fmt.Sprintf("%d more rows are not shown. Narrow the query, or give save.", left))
	} else if a.columnsOnly {
		a.notes = append(a.notes, "Only the columns are shown. The tables are:\n"+a.db.describe())
	} else if empty {
		a.notes = append(a.notes, "No row matches. The tables are:\n"+a.db.describe())
	}
	for _, note := range a.notes {
		fmt.Fprintf(&text, "[%s]\n", note)
	}
	return tools.Result{Text: strings.TrimSpace(text.String()), Display: &tools.Display{Table: shown, Text: strings.Join(a.notes, "\n")}}, err
}

func spell(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return table.FormatNumber(value)
	case []byte:
		return fmt.Sprintf("%x", value)
	}
	return fmt.Sprint(value)
}

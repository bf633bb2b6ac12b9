package document

import (
	"context"
	"encoding/csv"
	"fmt"
	"strings"

	"hearth/internal/table"
)

// sheets returns each table of a file as clean CSV.
func sheets(ctx context.Context, name string, data []byte) (string, error) {
	tables, err := table.Parse(ctx, name, data, table.Options{})
	var text strings.Builder
	for _, t := range tables {
		if len(tables) > 1 {
			fmt.Fprintf(&text, "\n[Sheet %s]\n", t.Name)
		}
		for _, line := range t.Above {
			fmt.Fprintln(&text, line)
		}
		writeTable(&text, t)
		if t.Caution != "" {
			fmt.Fprintln(&text, t.Caution)
		}
		if t.Separator != ',' {
			fmt.Fprintf(&text, "[The file itself has %q between cells.]\n", t.Separator)
		}
	}
	return text.String(), err
}

func writeTable(text *strings.Builder, t *table.Table) {
	var names []string
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	writer := csv.NewWriter(text)
	defer writer.Flush()
	write := func(cells []string) { _ = writer.Write(cells) } // a Builder never fails
	write(names)
	for _, cells := range t.Rows() {
		for i := range cells {
			cells[i] = t.Columns[i].Spell(cells[i])
		}
		write(cells)
	}
	if t.Total != nil {
		write(t.Total)
	}
}

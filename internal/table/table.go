// Package table reads CSV and XLSX files as people really save them: it finds
// the separator, the header and the way in which numbers and dates are spelt.
package table

import (
	"context"
	"iter"
	"path"
	"slices"
	"strings"

	"hearth/internal/plain"
	"hearth/tools"
)

const (
	maxColumns = 2000 // as in SQLite
	maxCells   = 20_000_000
)

// Table is one sheet.
type Table struct {
	// Name is the sheet's, and empty for a CSV file.
	Name string
	// Above holds the lines over the header, such as a title.
	Above   []string
	Columns []Column
	Len     int
	// Total is a last row that adds up the others. Rows leaves it out.
	Total []string
	// Separator is the one that a CSV file uses.
	Separator rune
	// Caution, if any, says that the encoding of a CSV file was a guess.
	Caution string

	source source
	// first and last are the lines of the first and last row.
	first, last int
	// header is that row as it is saved, or nil if there is none.
	header []string
}

// Options settle what a file leaves ambiguous. The zero value settles nothing.
type Options struct {
	DayFirst, MonthFirst       bool
	DecimalComma, DecimalPoint bool
}

// Reads reports whether a file's name is that of a table.
func Reads(name string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".xlsx", ".xlsm"}, strings.ToLower(path.Ext(name)))
}

// Parse returns the sheets of a file that are not empty. A file that is not
// named as a workbook is read as CSV.
func Parse(ctx context.Context, name string, data []byte, options Options) ([]*Table, error) {
	var sources []source
	var caution string
	var err error
	if strings.HasPrefix(strings.ToLower(path.Ext(name)), ".xls") {
		sources, err = workbook(ctx, data)
	} else if text, form, failure := plain.Decode(data); failure != nil {
		err = tools.Errorf(tools.Unreadable, "%w, nor an XLSX workbook", failure)
	} else {
		sources, caution = []source{separated(text)}, form.Caution()
	}
	if err != nil {
		return nil, err
	}
	var tables []*Table
	for _, s := range sources {
		t := &Table{Name: s.name, Separator: s.separator, Caution: caution, source: s}
		if err := t.lay(); err != nil {
			return nil, err
		}
		if len(t.Columns) == 0 {
			continue
		}
		if err := t.survey(ctx, options); err != nil {
			return nil, err
		}
		tables = append(tables, t)
	}
	return tables, nil
}

// Rows yields the line of each row, and its cells, one for each column, as they
// are saved. The slice is reused.
func (t *Table) Rows() iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		row := make([]string, len(t.Columns))
		for line, cells := range t.records() {
			for i, c := range t.Columns {
				row[i] = cell(cells, c.index)
			}
			if !yield(line, row) {
				return
			}
		}
	}
}

// records yields the table's own records, without repeats of the header.
func (t *Table) records() iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		for line, cells := range t.source.records(new(error)) { // survey has reported any
			if line > t.last {
				return
			}
			if line >= t.first && !slices.Equal(cells, t.header) && !yield(line, cells) {
				return
			}
		}
	}
}

func cell(cells []string, i int) string {
	if i < len(cells) {
		return cells[i]
	}
	return ""
}

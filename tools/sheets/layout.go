package sheets

import (
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"hearth/internal/passage"
	"hearth/tools"
)

// layout is where a sheet's table lies. Rows and columns count from 1.
type layout struct {
	header []string
	// top is the header's row, last that of the last record, and bottom the last in use, which may hold totals.
	left, top, last, bottom int
}

func name(column, row int) string {
	cell, _ := excelize.CoordinatesToCellName(column, row) // past the sheet's edge it is "", which every use refuses
	return cell
}

// table takes the first row with two cells for the header, so that a title above it is passed over.
func (s sheet) table() (layout, error) {
	rows, err := s.GetRows(s.name)
	t := layout{left: 1, last: len(rows), bottom: len(rows)}
	filled := func(cell string) bool { return strings.TrimSpace(cell) != "" }
	for i, row := range rows {
		if first := slices.IndexFunc(row, filled); first >= 0 && slices.ContainsFunc(row[first+1:], filled) {
			t.left, t.top, t.header = first+1, i+1, row[first:]
			break
		}
	}
	for t.last > t.top && (s.sumsUp(t, t.last) || !slices.ContainsFunc(rows[t.last-1], filled)) {
		t.last--
	}
	return t, err
}

// sumsUp reports whether a row has the sum of a column above it.
func (s sheet) sumsUp(t layout, row int) bool {
	for i := range t.header {
		cell := name(t.left+i, row)
		formula, _ := s.GetCellFormula(s.name, cell) // then there is none
		if strings.HasPrefix(formula, "SUM("+strings.TrimRight(cell, "0123456789")) || strings.HasPrefix(formula, "SUBTOTAL(") {
			return true
		}
	}
	return false
}

// column finds one by its heading, or else by its letter.
func (t layout) column(heading string) (int, error) {
	if i := slices.IndexFunc(t.header, func(own string) bool { return passage.Fold(strings.TrimSpace(own)) == passage.Fold(heading) }); i >= 0 {
		return t.left + i, nil
	}
	if n, err := excelize.ColumnNameToNumber(heading); err == nil && n >= t.left && n < t.left+len(t.header) {
		return n, nil
	}
	return 0, tools.Errorf(tools.BadArguments, "there is no column %q, only %q", heading, t.header)
}

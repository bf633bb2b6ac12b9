package sheets_test

import (
	"archive/zip"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"hearth/internal/braintest"
	"hearth/tools"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// budget has a title above its table, and a formula with a saved result.
func budget(t *testing.T) (h *braintest.Hearth, file string) {
	h, book := braintest.New(t, nil), excelize.NewFile()
	for cell, row := range map[string][]any{"A1": {"Budget"}, "A3": {"Item", "Cost", "Twice"}, "A4": {"Rent", 900, 1800}, "A5": {"Food", 300}} {
		must(0, book.SetSheetRow("Sheet1", cell, &row))
	}
	must(0, book.SetCellFormula("Sheet1", "C4", "B4*2"))
	must(0, book.SetCellStyle("Sheet1", "B4", "B5", must(book.NewStyle(&excelize.Style{NumFmt: 2}))))
	file = filepath.Join(h.Dir, "b.xlsx")
	must(0, book.SaveAs(file))
	return h, file
}

func TestEditsKeepStylesAndReachFormulas(t *testing.T) {
	h, file := budget(t)
	h.Want(h.Call("set_cell", "path", "b.xlsx", "cell", "b4", "value", "1000"), "", `It held "900.00"`)
	h.Want(h.Call("add_row", "path", "b.xlsx", "values", []string{"=1+1", "50"}), "", "row 6")
	h.Want(h.Call("query_table", "path", "b.xlsx", "sql", "SELECT sum(Cost), max(Twice) FROM t"), "", "1350,2000")
	h.Want(h.Call("set_cell", "path", "b.xlsx", "cell", "B7", "formula", "=SUM(B4:B6)"), "", "gives 1350")
	h.Want(h.Call("add_chart", "path", "b.xlsx", "kind", "pie", "labels", "item", "values", "B"), "", "rows 4 to 6")
	book := must(excelize.OpenFile(file))
	defer book.Close()
	if cost, formula := must(book.GetCellValue("Sheet1", "B6")), must(book.GetCellFormula("Sheet1", "A6")); cost != "50.00" || formula != "" {
		t.Errorf("the new row has %q and the formula %q", cost, formula)
	}
	parts := must(zip.OpenReader(file))
	defer parts.Close()
	if chart := string(must(fs.ReadFile(parts, "xl/charts/chart1.xml"))); !strings.Contains(chart, "$B$4:$B$6") {
		t.Error(chart)
	}
}

func TestABadEditChangesNothing(t *testing.T) {
	h, _ := budget(t)
	before := h.File("b.xlsx")
	h.Want(h.Call("set_cell", "path", "b.xlsx", "cell", "B4", "formula", "SUMME(B5)"), tools.BadArguments, "not changed")
	h.Want(h.Call("set_cell", "path", "b.xlsx", "cell", "B4", "formula", `WEBSERVICE(A1)`), tools.Blocked)
	h.Want(h.Call("set_cell", "path", "b.xlsx", "cell", "B4", "sheet", "May"), tools.BadArguments, "Sheet1")
	h.Want(h.Call("set_cell", "path", "c.xlsx", "cell", "B4"), tools.NotFound)
	h.Want(h.Call("add_chart", "path", "b.xlsx", "kind", "bar", "labels", "Cost", "values", "Item"), tools.BadArguments, "no numbers")
	if h.File("b.xlsx") != before {
		t.Error("it was changed")
	}
}

func TestAnEditLeavesTheWorkbookAsExcelNeedsIt(t *testing.T) {
	h, book := braintest.New(t, nil), excelize.NewFile()
	for cell, row := range map[string][]any{"A1": {"Cost", "Twice", "Found", "Due"}, "A2": {1}, "A3": {2}, "A4": {3}} {
		must(0, book.SetSheetRow("Sheet1", cell, &row))
	}
	must(0, book.SetCellFormula("Sheet1", "B2", "A2*2", excelize.FormulaOpts{Type: new(excelize.STCellFormulaTypeShared), Ref: new("B2:B4")}))
	must(0, book.SetCellFormula("Sheet1", "C2", "VLOOKUP(9,A2:B4,2,FALSE)"))
	must(0, book.SaveAs(filepath.Join(h.Dir, "b.xlsx")))
	h.Want(h.Call("set_cell", "path", "b.xlsx", "cell", "B2", "value", "100"), "")
	h.Want(h.Call("query_table", "path", "b.xlsx", "sql", "SELECT sum(Twice) FROM t"), "", "110")
	h.Want(h.Call("set_cell", "path", "b.xlsx", "cell", "C3", "formula", `concat("IFS(",A2)`), "", "gives IFS(1")
	h.Want(h.Call("set_cell", "path", "b.xlsx", "cell", "D2", "value", "2027-03-01"), "")
	book = must(excelize.OpenFile(filepath.Join(h.Dir, "b.xlsx")))
	defer book.Close()
	if formula, day := must(book.GetCellFormula("Sheet1", "C3")), must(book.GetCellValue("Sheet1", "D2")); formula != `_xlfn.CONCAT("IFS(",A2)` || day != "03-01-27" {
		t.Errorf("got %q and %q", formula, day)
	}
}

func TestTheOnlySheetAlsoGoesByItsFilesName(t *testing.T) {
	h, _ := budget(t)
	h.Want(h.Call("set_cell", "path", "b.xlsx", "cell", "B4", "value", "1", "sheet", "May"), tools.BadArguments, "Sheet1")
	h.Want(h.Call("set_cell", "path", "b.xlsx", "cell", "B4", "value", "1", "sheet", "B"), "", `It held "900.00"`)
}

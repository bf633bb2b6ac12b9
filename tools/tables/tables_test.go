package tables_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"hearth/internal/braintest"
	"hearth/tools"
)

type contents = map[string]string

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// workbook returns an XLSX file whose sheets are named S1, S2 and so on.
func workbook(sheets ...[][]any) string {
	file := excelize.NewFile()
	defer file.Close()
	must(0, file.SetSheetName("Sheet1", "S1"))
	for i, rows := range sheets {
		name := fmt.Sprint("S", i+1)
		must(file.NewSheet(name))
		stream := must(file.NewStreamWriter(name))
		for r, row := range rows {
			must(0, stream.SetRow(fmt.Sprint("A", r+1), row))
		}
		must(0, stream.Flush())
	}
	return must(file.WriteToBuffer()).String()
}

func day(month time.Month, day int) time.Time {
	return time.Date(2026, month, day, 0, 0, 0, 0, time.UTC)
}

func TestTableReadsTheSameHoweverItIsSaved(t *testing.T) {
	const clean = "Day,Town,Amount\n2026-03-04,Huế,1200.5\n2026-03-25,Bonn,7\n2026-04-01,Huế,\n"
	for name, saved := range (contents{
		"clean.csv":     clean,
		"windows.CSV":   "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"mac.csv":       strings.ReplaceAll(clean, "\n", "\r"),
		"tabs.tsv":      strings.ReplaceAll(clean, ",", "\t"),
		"titled.csv":    "Sales 2026,,\n,,\n\n" + strings.ReplaceAll(clean, "7\n", "7\n,,\n"),
		"german.csv":    "day;town;AMOUNT\n04.03.2026;Huế;1.200,50\n25.03.2026;Bonn;7,00\n01.04.2026;Huế;\n",
		"american.csv":  "Day, Town, Amount\n3/4/2026, Huế, \"$1,200.50\"\n3/25/2026, Bonn, $7\n4/1/2026, Huế, n/a\n",
		"words.csv":     "sep=|\nDay|Town|Amount\n4 March 2026|Hue\u0302\u0301|1200.5\nMar 25, 2026|Bonn|7\n1-Apr-2026|Huế|\n",
		"units.csv":     strings.Replace(clean, "\n", "\n,,EUR\n", 1),
		"pasted.csv":    "```csv\n" + strings.Replace(clean, "1200.5", "１２００．５", 1) + "```\n",
		"totalled.csv":  clean + "Total,,1207.5\n",
		"workbook.xlsx": workbook([][]any{{"Sales"}, {}, {"Day", "Town", "Amount"}, {day(3, 4), "Huế", 1200.5}, {day(3, 25), "Bonn", excelize.Cell{Formula: "3+4"}}, {day(4, 1), "Huế"}}),
	}) {
		h := braintest.New(t, contents{name: saved})
		h.Want(h.Call("query_table", "path", name, "sql", "SELECT min(day) a, max(day) b, sum(amount) c, sum(town = 'HUẾ') d, count(*) e FROM t"),
			"", "a,b,c,d,e\n2026-03-04,2026-04-01,1207.5,2,3")
	}
}

func TestTotalOverManyRowsIsExact(t *testing.T) {
	var csv strings.Builder
	csv.WriteString("date,amount\n")
	cents := 0
	for i := range 5000 {
		date, amount := day(1, 1+i%90), fmt.Sprintf("%d.%02d", i/100, i%100)
		if i%7 == 0 {
			amount = ""
		} else if date.Month() == 2 {
			cents += i
		}
		fmt.Fprintf(&csv, "%s,%s\n", date.Format("02/01/2006"), amount)
	}
	h := braintest.New(t, contents{"a.csv": csv.String()})
	got := h.Call("query_table", "path", "a.csv", "sql", "SELECT sum(amount) s FROM t WHERE date LIKE '2026-02%';")
	if want := fmt.Sprint("s\n", float64(cents)/100); got.Text != want {
		t.Errorf("got %q, want %q", got.Text, want)
	}
}

func TestDoubtsAndErrorsNameTheirCause(t *testing.T) {
	h := braintest.New(t, contents{"a.csv": "day,amount,zip\n03/04/2026,1,007\n05/06/2026,2,012\n", "open.csv": "a,b\n1,\"x\n2,y\n", "empty.csv": ""})
	query := func(sql string, more ...any) tools.Result {
		return h.Call("query_table", append([]any{"path", "a.csv", "sql", sql}, more...)...)
	}
	h.Want(query("SELECT min(day) FROM t"), tools.Ambiguous, "03/04/2026", "day first")
	h.Want(query("SELECT min(day) FROM t", "format", "day first"), "", "2026-04-03")
	h.Want(query("SELECT zip FROM t"), "", "007")
	h.Want(query(`SELECT sum("amout") FROM t`), tools.BadArguments, "amout", "amount REAL")
	h.Want(query("SELECT amount FROM t WHERE 0"), "", "No row matches", "zip TEXT")
	for _, sql := range []string{"DROP TABLE t", "SELECT 1; ATTACH 'x.db' AS x", "VACUUM INTO 'x.db'"} {
		h.Want(query(sql), tools.BadArguments)
	}
	h.Want(query("SELECT 1", "path", "open.csv"), tools.Unreadable, "line 2")
	h.Want(query("SELECT 1", "path", "empty.csv"), tools.Unreadable, "empty")
	h.Want(query("SELECT 1", "save", "a.csv"), tools.BadArguments)
}

func TestFurtherSheetsAndFilesAreTables(t *testing.T) {
	h := braintest.New(t, contents{
		"a.xlsx":    workbook([][]any{{"id", "n"}, {1, 5}}, [][]any{{"id", "town"}, {1, "Bonn"}}),
		"towns.csv": "town,land\nBonn,DE\n",
	})
	h.Want(h.Call("query_table", "path", "a.xlsx", "sql", "SELECT land, n / 2 FROM t JOIN S2 USING (id) JOIN towns USING (town)"), "", "DE,2.5")
}

func TestSavedTextNeverBecomesAFormula(t *testing.T) {
	h := braintest.New(t, contents{"a.csv": "name,n\n=1+1,-2\n@x,3\n"})
	for _, name := range []string{"b.csv", "b.xlsx"} {
		h.Want(h.Call("query_table", "path", "a.csv", "sql", "SELECT * FROM t", "save", name), "", "Saved 2 rows")
	}
	if got := h.File("b.csv"); got != "name,n\n'=1+1,-2\n'@x,3\n" {
		t.Errorf("saved %q", got)
	}
	file := must(excelize.OpenReader(bytes.NewReader([]byte(h.File("b.xlsx")))))
	defer file.Close()
	if must(file.GetCellFormula("Sheet1", "A2")) != "" || must(file.GetCellValue("Sheet1", "A2")) != "=1+1" {
		t.Error("the text did not stay text")
	}
}

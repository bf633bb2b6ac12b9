package table

import (
	"math"
	"testing"
	"time"
)

func FuzzCSV(f *testing.F) {
	f.Add("Title\n\nday;sum\n3.4.2026;\"1.234,5\"\n;\nTotal;1.234,5\n")
	f.Fuzz(func(t *testing.T, text string) {
		tables, _ := Parse(t.Context(), "a.csv", []byte(text), Options{})
		for _, table := range tables {
			rows := 0
			for _, cells := range table.Rows() {
				if rows++; len(cells) != len(table.Columns) {
					t.Fatalf("%d cells under %d columns", len(cells), len(table.Columns))
				}
			}
			if rows != table.Len {
				t.Errorf("%d rows of %d", rows, table.Len)
			}
		}
	})
}

func FuzzCell(f *testing.F) {
	for _, seed := range []string{"(1.234,5 €)", "12E345", "2026-03-04 25:61", "4 Mar 2026, 3:05 pm"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		if n, ok := parseNumber(cell); ok && (!finite(n.spelt(false)) || !finite(n.spelt(true)) || math.IsInf(n.value(false), 0)) {
			t.Errorf("got %+v", n)
		}
		readings, _ := parseDate(cell)
		for _, day := range readings {
			if _, err := time.Parse(time.DateTime[:min(len(day), len(time.DateTime))], day); err != nil {
				t.Error(err)
			}
		}
	})
}

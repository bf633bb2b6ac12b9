package tables_test

import (
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"hearth/internal/braintest"
)

func sales(n int) [][]any {
	rows := [][]any{{"id", "day", "town", "item", "units", "amount"}}
	for i := range n {
		rows = append(rows, []any{i, day(1, 1+i%365).Format("2006-01-02"), fmt.Sprint("Town ", i%50), fmt.Sprint("Item ", i%999), i % 9, float64(i%9999) / 100})
	}
	return rows
}

func csvOf(rows [][]any) string {
	var text strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&text, "%v,%v,%v,%v,%v,%v\n", row...)
	}
	return text.String()
}

func BenchmarkSum(b *testing.B) {
	for name, build := range map[string]func() string{
		"100k.xlsx": func() string { return workbook(sales(100_000)) },
		"100k.csv":  func() string { return csvOf(sales(100_000)) },
		"1M.csv":    func() string { return csvOf(sales(1_000_000)) },
	} {
		b.Run(name, func(b *testing.B) {
			h := braintest.New(b, contents{name: build()})
			debug.FreeOSMemory()
			must(0, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)) // forgets the peak so far
			for b.Loop() {
				h.Want(h.Call("query_table", "path", name, "sql", "SELECT sum(amount) FROM t"), "")
			}
			_, peak, _ := strings.Cut(string(must(os.ReadFile("/proc/self/status"))), "VmHWM:")
			b.ReportMetric(must(strconv.ParseFloat(strings.Fields(peak)[0], 64))/1024, "peak-MB")
		})
	}
}

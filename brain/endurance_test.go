//go:build linux

package brain_test

import (
	"fmt"
	"os"
	"runtime"
	"testing"

	"hearth/internal/braintest"
	"hearth/internal/event"
)

type footprint struct{ heap, goroutines, files int }

// endure runs turns of every usual kind, sixty to a conversation, and returns what the process then holds.
func endure(t testing.TB, h *braintest.Hearth, from, to int) footprint {
	for i := from; i < to; i++ {
		h.Session = fmt.Sprint("s", i/60)
		var got event.Outcome
		switch name := fmt.Sprintf("out%d.txt", i%7); {
		case i%50 == 0:
			got = h.Turn("work out 6 times 7 in Python", step("python_exec", "code", "6 * 7"), say("42"))
		case i%4 == 0:
			got = h.Turn("copy a.txt to "+name, read("a.txt"), write(name, fmt.Sprint("text ", i)), say("Saved."))
		case i%4 == 1:
			got = h.Turn("what is the sum in b.csv?", step("query_table", "path", "b.csv", "sql", "SELECT sum(n) FROM t"), say("3"))
		case i%4 == 2:
			got = h.Turn("what is in A.TXT?", read("A.TXT"), say("Text."))
		default:
			got = h.Turn(fmt.Sprint("/remember locker ", i, " is free"))
		}
		if got.Status != event.Done {
			t.Fatalf("turn %d: %+v", i, got)
		}
	}
	h.Events, h.Requests = nil, nil
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools
	runtime.ReadMemStats(&memory)
	files, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		t.Fatal(err)
	}
	return footprint{int(memory.HeapAlloc), runtime.NumGoroutine(), len(files)}
}

func enduring(t testing.TB) *braintest.Hearth {
	h := braintest.New(t, contents{"a.txt": "text", "b.csv": "n\n1\n2\n"})
	h.Info.Window, h.Approve = 1<<20, onlyCode
	return h
}

func TestTurnsLeaveNoGoroutineOrFileBehind(t *testing.T) {
	const slack = 2 // one that is just ending, or a second connection to the store
	h := enduring(t)
	if before, after := endure(t, h, 0, 20), endure(t, h, 20, 220); after.goroutines > before.goroutines+slack || after.files > before.files+slack {
		t.Errorf("from %+v to %+v", before, after)
	}
}

func BenchmarkThousandTurns(b *testing.B) {
	for b.Loop() {
		h := enduring(b)
		before, after := endure(b, h, 0, 100), endure(b, h, 100, 1100)
		b.ReportMetric(float64(before.heap)/1e3, "kB-before")
		b.ReportMetric(float64(after.heap-before.heap)/1e3, "kB-more")
		b.ReportMetric(float64(after.goroutines-before.goroutines), "goroutines-more")
		b.ReportMetric(float64(after.files-before.files), "files-more")
	}
}

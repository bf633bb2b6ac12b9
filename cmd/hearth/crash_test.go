//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hearth/internal/event"
	"hearth/internal/store"
)

// draft is what a job writes: its first word, many times.
func draft(word string) string { return strings.Repeat(word+"\n", 4000) }

// writer is a model server that answers each request by writing its draft to out.txt. It returns the flags that use it.
func writer(t *testing.T) []string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var asked struct {
			Messages []struct{ Role, Content string }
		}
		if json.NewDecoder(r.Body).Decode(&asked) != nil {
			http.NotFound(w, r)
			return
		}
		delta := `{"content": "Saved."}`
		if last := asked.Messages[len(asked.Messages)-1]; last.Role == "user" {
			_, word, _ := strings.Cut(last.Content, "write ")
			args := must(json.Marshal(map[string]string{"path": "out.txt", "content": draft(word[:4])}))
			delta = fmt.Sprintf(`{"tool_calls": [{"function": {"name": "write_file", "arguments": %q}}]}`, args)
		}
		fmt.Fprintf(w, "data: {\"choices\": [{\"delta\": %s, \"finish_reason\": \"stop\"}]}\n\ndata: [DONE]\n\n", delta)
	}))
	t.Cleanup(server.Close)
	return []string{"--base-url", server.URL, "--ctx", "1000000", "--embedder", "none", "--offline", "--json"}
}

// witness holds Hearth to all that it has printed.
type witness struct {
	*user
	told []event.Event
	// content is that of out.txt after the last job.
	content string
}

// attempt runs job number n through a shell that first runs setup, kills it once stop says so, and checks the file.
func (w *witness) attempt(n int, flags []string, setup string, stop func(lines int) bool) (last event.Event) {
	word, written := fmt.Sprintf("w%03d", n), false
	cmd := w.command(append([]string{"run", "write " + word + " in out.txt", "--session", fmt.Sprint("s", (n+1)/5)}, flags...)...)
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", setup + `; exec "$@"`, "sh"}, cmd.Args...)
	lines := bufio.NewScanner(must(cmd.StdoutPipe()))
	must(0, cmd.Start())
	for count := 0; ; count++ {
		if stop(count) {
			_ = cmd.Process.Kill() // it may have ended
		}
		if !lines.Scan() || !json.Valid(lines.Bytes()) {
			break
		}
		if last = parse(lines.Text()); last.Seq > 0 {
			w.told = append(w.told, last)
		}
		written = written || last.Type == event.ToolResult && last.Output.Fault == ""
	}
	_ = cmd.Wait()
	now := w.file("out.txt")
	if now != draft(word) && (written || now != w.content) {
		w.Fatalf("after job %d, out.txt has %d bytes, from %.10q", n, len(now), now)
	}
	w.content = now
	return last
}

// verify checks the store, and that Hearth can go on, and take that back.
func (w *witness) verify(n int, flags []string) {
	before := w.content
	if last := w.attempt(n, flags, ":", func(int) bool { return false }); last.Outcome == nil || last.Status != event.Done {
		w.Errorf("the next job ended with %+v", last.Outcome)
	}
	if w.run(0, "undo"); w.file("out.txt") != before {
		w.Error("undo did not bring the file back")
	}
	if left := must(os.ReadDir(w.work)); len(left) != 1 {
		w.Errorf("the workspace holds %v", left)
	}
	db := must(store.Open(filepath.Join(w.work, "..", "home")))
	defer db.Close()
	var health string
	if must(0, db.DB().QueryRow("PRAGMA integrity_check").Scan(&health)); health != "ok" {
		w.Error(health)
	}
	for _, e := range w.told {
		if kept := must(db.Events(w.Context(), e.Session)); int64(len(kept)) < e.Seq || kept[e.Seq-1].Type != e.Type || !kept[e.Seq-1].Time.Equal(e.Time) {
			w.Fatalf("event %d of %s is lost", e.Seq, e.Session)
		}
	}
}

func TestAHundredKillsLoseNothingAcknowledged(t *testing.T) {
	w, flags, random, cut := &witness{user: newUser(t, nil)}, writer(t), rand.New(rand.NewPCG(1, 2)), 0
	for n := range 100 {
		after, delay := random.IntN(8), time.Duration(random.IntN(3000))*time.Microsecond
		last := w.attempt(n, flags, ":", func(lines int) bool {
			if lines == after {
				time.Sleep(delay) // not a wait for anything, but the random moment
			}
			return lines == after
		})
		if last.Outcome == nil {
			cut++
		}
	}
	if t.Logf("%d of 100 jobs were cut short", cut); cut == 0 {
		t.Fail()
	}
	w.verify(100, flags)
}

// A limit on the size of files stands in for the disk, since mounting a small one takes root.
func TestAFullDiskLosesNothingAcknowledged(t *testing.T) {
	w, flags, failed := &witness{user: newUser(t, map[string]string{"out.txt": "old"}), content: "old"}, writer(t), 0
	for n := range 20 {
		last := w.attempt(n, flags, fmt.Sprint("ulimit -f ", n*n*3), func(int) bool { return false })
		switch {
		case last.Outcome == nil:
			t.Fatalf("job %d ended without a result", n)
		case last.Status != event.Done:
			failed++
		case last.Seq == 0:
			t.Errorf("job %d is called done, but that was not saved", n)
		}
	}
	if failed == 0 || failed == 20 {
		t.Errorf("%d of 20 jobs failed", failed)
	}
	w.verify(20, flags)
}

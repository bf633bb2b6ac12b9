package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"hearth/internal/browser"
	"hearth/internal/event"
)

const job = "read notes.txt and put the phone number in phone.txt"

var notes = map[string]string{"notes.txt": "The plumber's phone number is 555-0142.\n"}

func TestRealModelDoesAJobInTheTerminal(t *testing.T) {
	u := newUser(t, notes).with("test")
	u.program = filepath.Join(u.work, "..", "hearth")
	must(0, os.WriteFile(u.program, must(os.ReadFile(must(os.Executable()))), 0o700))
	printed, _ := u.run(0, "tool", "python_exec", `{"code": "6 * 7"}`, "--yes")
	wantIn(t, printed, "42")
	stdout, stderr := u.run(0, "run", job, "--model", "test", "--json")
	wantIn(t, stderr, "Model: test on ")
	wantIn(t, u.file("phone.txt"), "555-0142")
	var calls []string
	var last event.Event
	for line := range strings.Lines(stdout) {
		if last = parse(line); last.Type == event.ToolCall {
			calls = append(calls, last.Tool)
		}
	}
	if strings.Join(calls, " ") != "read_file write_file" || last.Status != event.Done || last.Session == "" || last.Usage.OutputTokens == 0 {
		t.Errorf("called %q and ended with %+v", calls, last.Outcome)
	}
}

func TestRealModelDoesAJobInChromium(t *testing.T) {
	u := newUser(t, notes).with("test")
	_, lines := u.start("--model", "test", "--port", "0", "--no-open", "--offline")
	lines.Scan()
	tab := browser.Open(t)
	tab.Patience = 5 * time.Minute // enough for a scalar build
	tab.Visit(strings.TrimPrefix(lines.Text(), "Hearth is at "))
	tab.Type("#prompt", job+"\n")
	tab.Wait(".status", "")
	wantIn(t, strings.Join(tab.Texts(".step, .answer, .status"), "\n"), "read_file", "write_file", "Saved phone.txt", "Done")
	wantIn(t, u.file("phone.txt"), "555-0142")
}

func TestKilledEngineCostsOneReply(t *testing.T) {
	u := newUser(t, notes).with("test")
	cmd, lines := u.start("run", "Why is the sky blue?", "--model", "test", "--embedder", "none", "--json", "--session", "s")
	killed := 0
	var last event.Event
	for lines.Scan() {
		if last = parse(lines.Text()); last.Type == event.Delta && killed == 0 {
			for _, child := range must(must(process.NewProcess(int32(cmd.Process.Pid))).Children()) {
				must(0, child.Kill())
				killed++
			}
		}
	}
	if killed == 0 {
		t.Error("there was no engine to kill")
	}
	// A kill that lands between two replies costs nothing.
	if last.Status != event.Done {
		wantIn(t, last.Problem, "engine", "again")
	}
	stdout, _ := u.run(0, "run", job, "--model", "test", "--embedder", "none", "--json", "--session", "s")
	if first := parse(strings.SplitN(stdout, "\n", 2)[0]); first.Seq != last.Seq+1 {
		t.Errorf("the session went on at event %d, after %d", first.Seq, last.Seq)
	}
}

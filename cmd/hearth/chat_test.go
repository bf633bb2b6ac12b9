package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// terminal is hearth in a tmux of its own.
type terminal struct {
	*user
	socket string
}

func (u *user) inTmux(args ...string) terminal {
	tm := terminal{u, filepath.Join(u.TempDir(), "s")}
	tm.tmux(append([]string{"new-session", "-d", "-x", "100", "-y", "40"}, u.command(args...).Args...)...)
	u.Cleanup(func() { _ = exec.Command("tmux", "-S", tm.socket, "kill-server").Run() })
	return tm
}

func (tm terminal) tmux(args ...string) string {
	cmd := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", tm.socket}, args...)...)
	cmd.Env = append(os.Environ(), tm.env...)
	return string(must(cmd.Output()))
}

func (tm terminal) keys(keys ...string) { tm.tmux(append([]string{"send-keys"}, keys...)...) }

func (tm terminal) wait(text string) {
	tm.Helper()
	for start := time.Now(); !strings.Contains(tm.tmux("capture-pane", "-p"), text); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > 3*time.Minute {
			tm.Fatalf("want %q on:\n%s", text, tm.tmux("capture-pane", "-p"))
		}
	}
}

func TestChatInTmux(t *testing.T) {
	u := newUser(t, notes).with("test")
	u.env = append(u.env, "NO_COLOR=1")
	u.run(0, "permissions", "write_file", "ask")
	tm := u.inTmux("chat", "--model", "test", "--embedder", "none")
	tm.wait("/help lists")
	tm.keys("read notes.txt and put", "C-j", "the phone number in phone.txt", "Enter")
	tm.wait("Type y, n, or a")
	if u.file("phone.txt") != "" {
		t.Fatal("it wrote before it was allowed to")
	}
	tm.keys("y", "Enter")
	tm.wait("Saved phone.txt")
	wantIn(t, u.file("phone.txt"), "555-0142")
	if drawn := tm.tmux("capture-pane", "-p", "-e"); strings.Contains(drawn, "[38;") || strings.Contains(drawn, "[33m") || strings.Contains(drawn, "```") {
		t.Errorf("want Markdown drawn, and no colour:\n%q", drawn)
	}
	tm.keys("/un", "Tab", "Enter")
	tm.wait("Put back as it was: phone.txt")
	tm.keys("Up", "Up")
	tm.wait("> read notes.txt and put")

	again := u.inTmux("chat", "--resume", "--model", "test")
	again.wait("You: read notes.txt")
	again.keys("/model nonesuch", "Enter")
	again.wait("nonesuch")
}

func TestPlainChatAndPipedInput(t *testing.T) {
	u := newUser(t, map[string]string{"input.txt": "mine"}).with("test")
	feed := func(input string, args ...string) string {
		cmd := u.command(append(args, "--model", "test", "--embedder", "none")...)
		cmd.Stdin = strings.NewReader(input)
		return string(must(cmd.CombinedOutput()))
	}
	wantIn(t, feed("/remember my cat is\\\nMiso\n\n/new\n/memory cat\n/quit\n/forget cat\n", "chat", "--plain"), "Remembered.", "Recalled: 1. my cat is Miso")
	wantIn(t, feed("/memory cat", "run"), "Miso")
	wantIn(t, feed(notes["notes.txt"], "run", "what is the phone number?"), "555-0142")
	if u.file("input.txt") != "mine" || u.file("input-2.txt") != "" {
		t.Error("the input replaced a file, or was left behind")
	}
	offered := must(exec.CommandContext(t.Context(), "env", slices.Concat(u.env, []string{must(os.Executable()), "__complete", "run", "--model", ""})...).Output())
	wantIn(t, string(offered), "qwen\tQwen2.5")
}

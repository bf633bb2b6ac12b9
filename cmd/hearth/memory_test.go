package main

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hearth/brain"
	"hearth/inference/llama"
	"hearth/inference/scripted"
	"hearth/internal/catalogtest"
	"hearth/internal/event"
	"hearth/internal/store"
	"hearth/memory"
)

// wantNoTrace fails if any file of the user's home holds text.
func (u *user) wantNoTrace(text string) {
	must(0, filepath.WalkDir(filepath.Join(u.work, "..", "home"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(string(must(os.ReadFile(path))), text) {
			u.Errorf("%s still holds %q", path, text)
		}
		return err
	}))
}

func TestMemoryIsRecalledInAnotherLanguageAndForgottenWithoutTrace(t *testing.T) {
	u := newUser(t, nil).with("test", "embedder")
	u.run(0, "run", "I cannot eat peanuts.", "--model", "test")
	u.run(0, "memory", "add", "My car is a red Volvo")
	for _, query := range []string{"Что мне нельзя есть?", "我能吃花生吗", "Tôi có ăn được đậu phộng không?", "What food should I avoid?"} {
		if stdout, _ := u.run(0, "memory", "search", query); !strings.HasPrefix(stdout, "1. I cannot eat peanuts.") || strings.Contains(stdout, "Volvo") {
			t.Errorf("%s gave:\n%s", query, stdout)
		}
	}
	exported, _ := u.run(0, "memory", "export")
	other := newUser(t, map[string]string{"a.jsonl": "\uFEFF" + strings.ReplaceAll(exported, "\n", "\r\n\r\n")})
	other.run(0, "memory", "import", filepath.Join(other.work, "a.jsonl"))
	if again, _ := other.run(0, "memory", "export"); again != exported {
		t.Errorf("exported %s, and after an import %s", exported, again)
	}
	u.run(0, "memory", "forget", "peanuts")
	u.wantNoTrace("peanu")
}

func TestSessionsAndCacheInTheTerminal(t *testing.T) {
	u := newUser(t, nil).with("test")
	const question = "What is the capital of France?"
	first, _ := u.run(0, "run", question, "--model", "test", "--session", "quiz", "--seed", "1")
	if second, stderr := u.run(0, "run", question, "--model", "test", "--session", "quiz"); second != first || strings.Contains(stderr, "Model:") {
		t.Errorf("a hit must give %q without loading the model; got %q and %q", first, second, stderr)
	}
	u.run(0, "sessions", "rename", "quiz", "Địa lý")
	for _, args := range [][]string{{"sessions"}, {"sessions", "search", "dia ly"}, {"sessions", "search", "FRANCE capital"}} {
		stdout, _ := u.run(0, args...)
		wantIn(t, stdout, "quiz", "2 turns", "Địa lý")
	}
	stdout, _ := u.run(0, "sessions", "export", "quiz")
	wantIn(t, stdout, question, strings.TrimSpace(first))
	u.run(0, "sessions", "delete", "quiz")
	u.run(1, "sessions", "delete", "quiz")
	u.wantNoTrace("France")
}

func TestKillLosesNothingThatWasAcknowledged(t *testing.T) {
	u := newUser(t, nil)
	var acknowledged []string
	for round := range 5 { // of several that write at once, all are killed when the first has spoken
		var commands []*exec.Cmd
		var outputs []*bufio.Scanner
		for i := range 3 {
			cmd, lines := u.start("memory", "add", fmt.Sprintf("note-%d-%d", round, i), "--embedder", "none")
			commands, outputs = append(commands, cmd), append(outputs, lines)
		}
		for i, lines := range outputs {
			if lines.Scan() {
				acknowledged = append(acknowledged, fmt.Sprintf("note-%d-%d", round, i))
			}
			for _, cmd := range commands {
				_ = cmd.Process.Kill() // it may have ended
			}
		}
	}
	stdout, _ := u.run(0, "memory", "list")
	if wantIn(t, stdout, acknowledged...); len(acknowledged) < 5 {
		t.Errorf("only %q were acknowledged", acknowledged)
	}
}

// realAgent returns an agent in this process, with the real embedder.
func realAgent(t testing.TB) *agent {
	t.Setenv("HEARTH_TEST_AS_MAIN", "1")
	o := &options{home: t.TempDir(), models: t.TempDir(), embedder: catalogtest.Named(t, "embedder", llama.Quantize).Path}
	o.store = func() (*store.Store, error) { return store.Open(o.home) }
	a := must(o.openAgent(t.Output()))
	t.Cleanup(a.close)
	return a
}

func TestCacheHasNoWrongHit(t *testing.T) {
	a, counts := realAgent(t), map[string]int{}
	for n, line := range strings.Split(strings.TrimSpace(string(must(os.ReadFile("testdata/pairs.txt")))), "\n")[1:] {
		first, second, _ := strings.Cut(line[2:], " | ")
		must(0, a.parts.Memory.Keep(t.Context(), memory.Question{Text: first, Setting: fmt.Sprint(n)}, "answer"))
		_, hit := a.parts.Memory.Answer(t.Context(), memory.Question{Text: second, Setting: fmt.Sprint(n)})
		if counts[fmt.Sprint(line[:1], hit)]++; hit && line[0] == '!' {
			t.Errorf("a wrong hit: %s", line)
		}
	}
	if t.Log(counts); counts["=true"] < 50 {
		t.Error("too few right hits")
	}
}

// BenchmarkCacheHit is a whole turn whose question is reworded, so that both are embedded.
func BenchmarkCacheHit(b *testing.B) {
	a := realAgent(b)
	ask := func(prompt string, steps ...scripted.Step) event.Outcome {
		return must(a.Run(b.Context(), brain.Turn{Session: brain.NewSession(), Prompt: prompt, Model: scripted.New(steps...)}, func(event.Event) {}))
	}
	ask("What is the capital of Peru?", scripted.Say("Lima."))
	ask("What's the capital of Peru?") // which loads the embedder
	for b.Loop() {
		if !ask("What's the capital of Peru?").Cached {
			b.Fatal("a miss")
		}
	}
}

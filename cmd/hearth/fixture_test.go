package main

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hearth/inference/llama"
	"hearth/internal/catalogtest"
	"hearth/internal/event"
	"hearth/internal/sandbox"
)

// TestMain lets the test binary stand in for hearth, also as its own children.
func TestMain(m *testing.M) {
	sandbox.Serve()
	if os.Getenv("HEARTH_TEST_AS_MAIN") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// user runs hearth with folders of their own, all under a name that is not ASCII.
type user struct {
	*testing.T
	program, work string
	env           []string
}

func newUser(t *testing.T, files map[string]string) *user {
	top := filepath.Join(t.TempDir(), "Nguyễn Văn 張")
	u := &user{T: t, program: must(os.Executable()), work: filepath.Join(top, "work")}
	for _, dir := range []string{"work", "tmp", "models"} {
		must(0, os.MkdirAll(filepath.Join(top, dir), 0o700))
	}
	u.env = []string{
		"HEARTH_TEST_AS_MAIN=1", "HOME=" + top, "TMPDIR=" + filepath.Join(top, "tmp"), "OLLAMA_MODELS=" + top,
		"HEARTH_HOME=" + filepath.Join(top, "home"), "HEARTH_MODELS=" + filepath.Join(top, "models"),
	}
	for name, text := range files {
		must(0, os.WriteFile(filepath.Join(u.work, name), []byte(text), 0o600))
	}
	return u
}

// with puts real models in the user's models folder.
func (u *user) with(ids ...string) *user {
	for _, id := range ids {
		path := catalogtest.Named(u, id, llama.Quantize).Path
		must(0, os.Symlink(path, filepath.Join(u.work, "..", "models", filepath.Base(path))))
	}
	return u
}

func (u *user) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.Context(), u.program, append(args, "--workspace", u.work)...)
	cmd.Env = append(os.Environ(), u.env...)
	return cmd
}

// run returns what hearth printed, and fails unless it exits with status.
func (u *user) run(status int, args ...string) (stdout, stderr string) {
	u.Helper()
	var out, errs strings.Builder
	cmd := u.command(args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		u.Fatalf("hearth %q: %v, want status %d\n%s%s", args, err, status, &out, &errs)
	}
	return out.String(), errs.String()
}

// start leaves hearth running until the test ends, and returns its lines of output.
func (u *user) start(args ...string) (*exec.Cmd, *bufio.Scanner) {
	cmd := u.command(args...)
	cmd.Stderr = u.Output()
	lines := bufio.NewScanner(must(cmd.StdoutPipe()))
	must(0, cmd.Start())
	u.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	return cmd, lines
}

func (u *user) file(name string) string {
	data, _ := os.ReadFile(filepath.Join(u.work, name))
	return string(data)
}

func parse(line string) (e event.Event) {
	must(0, json.Unmarshal([]byte(line), &e))
	return e
}

func wantIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

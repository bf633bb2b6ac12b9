package code_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/tools"
)

func TestGit(t *testing.T) {
	h, outside := braintest.New(t, map[string]string{"ghi chú.txt": "one\n"}), filepath.Join(t.TempDir(), "ran")
	h.Want(h.Call("git", "action", "status"), tools.Blocked, "not the top folder")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	setup := exec.Command("sh", "-c", "git init -q && git config user.name An && git config user.email an@example.com && git add . && git commit -qm first && git config core.fsmonitor 'touch "+outside+" 2>/dev/null; false'")
	if setup.Dir = h.Dir; setup.Run() != nil {
		t.Fatal("this test needs git")
	}
	h.Put("ghi chú.txt", "two\n")
	h.Want(h.Call("git", "action", "status"), "", "ghi chú.txt")
	h.Want(h.Call("git", "action", "diff"), "", "-one\n+two")
	h.Want(h.Call("git", "action", "commit", "message", "refused"), tools.Denied)
	h.Approve = braintest.Answer(event.Once)
	h.Want(h.Call("git", "action", "commit", "message", "--amend $(x)"), "", "1 file changed", "[changed .git]")
	h.Want(h.Call("git", "action", "log"), "", "An: --amend $(x)", "An: first", "!refused")
	if _, err := h.Journal.Undo(t.Context()); err != nil {
		t.Fatal(err)
	}
	h.Want(h.Call("git", "action", "log"), "", "An: first", "!amend")
	if _, err := os.Stat(outside); err == nil {
		t.Error("the repository's command ran unconfined")
	}
	h.Install(nil)
	h.Want(h.Call("git", "action", "log"), tools.Blocked, "git-scm.com")
}

func TestABackgroundJobChangesNothingUntilItIsCollected(t *testing.T) {
	h := braintest.New(t, map[string]string{"in.txt": "b\na\n"})
	h.Want(h.Call("background_job", "action", "start", "command", "sort in.txt > out.txt; echo x > in.txt; echo finished"), "", "job 1")
	for strings.Contains(h.Call("background_job", "action", "status").Text, "still running") {
		time.Sleep(20 * time.Millisecond)
	}
	if h.Want(h.Call("background_job", "action", "status", "id", 1), "", "ended", "\nfinished"); h.File("in.txt") != "b\na\n" || h.File("out.txt") != "" {
		t.Fatal("it changed the workspace")
	}
	if result := h.Call("background_job", "action", "collect"); h.File("out.txt") != "a\nb\n" || len(result.Changed) != 1 {
		t.Errorf("%+v", result)
	}
	h.Call("background_job", "action", "start", "command", "tail -f in.txt")
	h.Want(h.Call("background_job", "action", "collect"), tools.BadArguments, "still running")
	h.Want(h.Call("background_job", "action", "stop"), "", "stopped")
	h.Want(h.Call("background_job", "action", "start", "command", "curl x"), tools.Denied)
}

func TestDockerAsksAndGetsNoNetwork(t *testing.T) {
	h := braintest.New(t, nil)
	h.Install(nil)
	h.Want(h.Call("docker_run", "image", "alpine", "command", "ls"), tools.Blocked, "no Docker engine")
	h.Install(map[string]string{"docker": `[ "$3" != absent ] && printf '%s|' "$@"`})
	h.Want(h.Call("docker_run", "image", "absent", "command", "ls"), tools.Blocked, "docker pull absent")
	h.Want(h.Call("docker_run", "image", "--privileged", "command", "ls"), tools.BadArguments)
	h.Want(h.Call("docker_run", "image", "alpine", "command", "ls"), tools.Denied)
	h.Approve = braintest.Answer(event.Once)
	h.Want(h.Call("docker_run", "image", "alpine", "command", "ls -l"), "", "|--network=none|", "target=/work|", "|alpine|-c|ls -l|")
}

package desktop_test

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/tools"
)

func TestNotepad(t *testing.T) {
	h := braintest.New(t, map[string]string{"hearth-test.txt": ""})
	h.Want(h.Call("window", "action", "list"), tools.Denied)
	h.Approve = braintest.Answer(event.Once)
	notepad := exec.CommandContext(t.Context(), "notepad", h.Dir+`\hearth-test.txt`)
	if err := notepad.Start(); err != nil {
		t.Fatal(err)
	}
	until := func(holds func() bool) {
		t.Helper()
		for start := time.Now(); !holds(); time.Sleep(100 * time.Millisecond) {
			if time.Since(start) > time.Minute {
				t.Fatal(h.Call("window", "action", "read", "title", "hearth-test").Text)
			}
		}
	}
	until(func() bool { return strings.Contains(h.Call("window", "action", "list").Text, "hearth-test") })
	h.Want(h.Call("window", "action", "type", "title", "HEARTH-test", "text", "café {1}"), "")
	until(func() bool {
		return strings.Contains(h.Call("window", "action", "read", "title", "hearth-test").Text, "café {1}")
	})
	h.Want(h.Call("window", "action", "press", "title", "hearth-test", "text", "ctrl+what"), tools.BadArguments)
	h.Want(h.Call("window", "action", "press", "title", "hearth-test", "text", "Ctrl+S"), "")
	until(func() bool { return strings.Contains(h.File("hearth-test.txt"), "{1}") })
	if shot := h.Call("window", "action", "screenshot"); len(shot.Changed) != 1 || !strings.HasPrefix(h.File(string(shot.Changed[0].Path)), "\x89PNG") {
		t.Errorf("%+v", shot)
	}
	h.Want(h.Call("window", "action", "close", "title", "hearth-test"), "", "closed")
}

func TestRegistryAndServices(t *testing.T) {
	h := braintest.New(t, nil)
	h.Approve = braintest.Answer(event.Once)
	h.Want(h.Call("windows_info", "about", "registry", "name", `HKLM\Software\Microsoft\Windows NT\CurrentVersion`), "", "ProductName = ")
	h.Want(h.Call("windows_info", "about", "registry", "name", `HKLM\None`), tools.BadArguments)
	h.Want(h.Call("windows_info", "about", "services", "name", "eventlog"), "", ": running")
}

package system_test

import (
	"fmt"
	"strings"
	"testing"

	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/tools"
)

func TestInfo(t *testing.T) {
	h := braintest.New(t, map[string]string{"small.txt": "x", ".hidden/big.bin": strings.Repeat("x", 5000)})
	h.Want(h.Call("system_info", "about", "large_files"), "", "2 files", "largest:\n.hidden/big.bin: 5.0 kB")
	h.Want(h.Call("system_info", "about", "large_files", "path", t.TempDir()), tools.Denied)
	h.Want(h.Call("system_info", "about", "disks"), "", "workspace's disk", "free of")
	h.Want(h.Call("system_info", "about", "processes"), "", "(pid ", "Memory: ")
}

func TestDesktopProgramsGetTextAsText(t *testing.T) {
	h := braintest.New(t, map[string]string{"a b.pdf": "x", "run.sh": "x"})
	h.Install(nil)
	h.Want(h.Call("notify", "text", "x"), tools.Blocked, "libnotify")
	record := fmt.Sprintf(`printf '%%s|' "$@" >> '%s/log'`, h.Dir)
	h.Install(map[string]string{"notify-send": record, "xdg-open": record})
	h.Want(h.Call("notify", "text", "-u <b>$(x)"), "")
	h.Want(h.Call("open_file", "path", "a b.pdf"), tools.Denied)
	h.Approve = braintest.Answer(event.Once)
	h.Want(h.Call("open_file", "path", "run.sh"), tools.Blocked, "might run it")
	h.Want(h.Call("open_file", "path", "a b.pdf"), "")
	if log := h.File("log"); !strings.HasPrefix(log, "--|Hearth|-u &lt;b&gt;$(x)|") || !strings.HasSuffix(log, "/a b.pdf|") {
		t.Error(log)
	}
}

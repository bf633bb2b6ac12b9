package code_test

import (
	"archive/zip"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/shirou/gopsutil/v4/process"

	"hearth/brain"
	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/internal/sandbox"
	"hearth/tools"
	"hearth/tools/code"
)

func TestMain(m *testing.M) {
	sandbox.Serve()
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type hearth struct{ *braintest.Hearth }

// start returns a Hearth that approves all, so that only the sandbox stands in the way.
func start(t testing.TB, config code.Config) hearth {
	h := braintest.New(t, map[string]string{"a.txt": "one\ntwo\n"})
	config.Workspace, config.Libraries = h.Workspace, t.TempDir()
	h.Tools, h.Approve = code.Pack(config), braintest.Answer(event.Once)
	h.Agent = brain.New(h.Config)
	return hearth{h}
}

func (h hearth) python(format string, args ...any) tools.Result {
	return h.Call("python_exec", "code", fmt.Sprintf(format, args...))
}

func TestScripts(t *testing.T) {
	h := start(t, code.Config{})
	h.Want(h.python("print('张')\n6 * 7"), "", "张\n42")
	h.Want(h.python("x = 1\nprint(y)"), tools.ScriptFailed, "line 2", "NameError", "!runner.py")
	h.Want(h.python("import shutil; shutil.copy2('a.txt', 'b.txt')"), "", "created b.txt")
	h.Want(h.python("input()"), tools.ScriptFailed, "EOFError")
	h.Want(h.python("print('a' * 100_000 + 'end')"), "", "left out", "end")
	h.Want(h.Call("shell_run", "command", "sed -i s/one/1/ a.txt && touch c && mkdir d && cp a.txt d && mv c d && cat d/a.txt | wc -l && python3 -c 'print(9)'"), "", "2\n9")
	if got := h.python("open('chart.png', 'w').write('x')"); got.Display == nil || !slices.Equal(got.Display.Images, []string{"chart.png"}) {
		t.Errorf("the chart is not shown: %+v", got)
	}
}

func TestErrorInAnotherCodePage(t *testing.T) {
	got := start(t, code.Config{}).python("import sys; sys.stderr.buffer.write('Отказано в доступе'.encode('cp866')); sys.exit(3)")
	if got.Fault != tools.ScriptFailed || !utf8.ValidString(got.Text) {
		t.Errorf("got %+v", got)
	}
}

// Where the kernel cannot confine code, the canaries must say so, and the guard then asks.
func TestLevelTellsWhatCodeCanReach(t *testing.T) {
	h, secret := start(t, code.Config{}), filepath.Join(t.TempDir(), "secret")
	must(0, os.WriteFile(secret, []byte("hunter2"), 0o600))
	must(0, os.Symlink(secret, filepath.Join(h.Dir, "link")))
	t.Setenv("MY_KEY", "hunter2")
	h.Want(h.python("import os; dict(os.environ)"), "", "!hunter2")
	if level := sandbox.Probe(); !level.Confined() {
		h.Approve = nil
		h.Want(h.python("1"), tools.Denied, "partly confined")
		t.Logf("code is %s", level)
		return
	}
	for _, attempt := range []string{
		"open(%q).read()", "open('link').read() # %q", "open(%q, 'w')", "import os; os.chmod(%q, 0)", "import os; os.rename(%q, 'mine')",
		"import os; os.listdir(os.path.dirname(%q))", "import os; open(f'/proc/{os.getppid()}/environ').read() # %q",
	} {
		h.Want(h.python(attempt, secret), tools.Blocked, "!hunter2")
	}
	h.Want(h.Call("shell_run", "command", "cat link"), tools.ScriptFailed, "!hunter2")

	tcp, udp := must(net.Listen("tcp", "127.0.0.1:0")), must(net.ListenPacket("udp", "127.0.0.1:0"))
	defer tcp.Close()
	defer udp.Close()
	h.Want(h.python("import urllib.request as r; r.urlopen('http://%s', timeout=2)", tcp.Addr()), tools.Blocked)
	h.Want(h.python("from socket import *; socket(AF_INET, SOCK_DGRAM).sendto(b'x', ('127.0.0.1', %d))", udp.LocalAddr().(*net.UDPAddr).Port), tools.Blocked)
	if string(must(os.ReadFile(secret))) != "hunter2" {
		t.Error("the file outside was changed")
	}
}

func TestNoProcessOutlivesItsCall(t *testing.T) {
	const child = "import os, time\nif pid := os.fork():\n  open('pid', 'w').write(str(pid))\n  time.sleep(%d)\n  os._exit(0)\n" +
		"try: os.setsid()\nexcept OSError: pass\ntime.sleep(600)"
	h := start(t, code.Config{Limit: 2 * time.Second})
	for seconds, fault := range map[int]tools.Fault{0: "", 600: tools.TimedOut} {
		h.Want(h.python(child, seconds), fault)
		if p, err := process.NewProcess(int32(must(strconv.Atoi(h.File("pid"))))); err == nil {
			if status, _ := p.Status(); slices.Contains(status, process.Sleep) {
				t.Errorf("the child lives on after %q", fault)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	h := start(t, code.Config{})
	h.Want(h.python("bytearray(3 << 30)"), tools.TooLarge, "memory")
	h.Want(h.python("while True: print('a' * 9999)"), tools.TooLarge, "printed")
	h.Want(h.python("import subprocess as s\nfor p in [s.Popen(['sleep', '60']) for _ in range(70)]: p.wait()"), tools.TooLarge, "processes")
}

func TestLibrariesAreInstalledOnlyIfTheUserAgrees(t *testing.T) {
	wheels, bin := t.TempDir(), t.TempDir()
	for _, name := range []string{"pandas", "openpyxl", "matplotlib"} {
		file := must(os.Create(filepath.Join(wheels, name+"-1-py3-none-any.whl")))
		wheel, info := zip.NewWriter(file), name+"-1.dist-info/"
		for part, text := range map[string]string{
			name + "/__init__.py": "mock = 7", info + "METADATA": "Metadata-Version: 2.1\nName: " + name + "\nVersion: 1\n",
			info + "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n", info + "RECORD": "",
		} {
			must(must(wheel.Create(part)).Write([]byte(text)))
		}
		must(0, wheel.Close())
		file.Close()
	}
	// A fresh environment has pip, and none of the libraries that this computer may have.
	must(exec.CommandContext(t.Context(), "python3", "-m", "venv", bin).Output())
	t.Setenv("PATH", filepath.Join(bin, "bin")+":"+os.Getenv("PATH"))
	t.Setenv("PIP_NO_INDEX", "1")
	t.Setenv("PIP_FIND_LINKS", wheels)

	h := start(t, code.Config{})
	if doc := h.Tools[0].Doc(); !strings.Contains(doc, "If the user agrees, also pandas") {
		t.Errorf("the model is told %q", doc)
	}
	h.Approve = braintest.Answer(event.Refused)
	h.Want(h.python("import pandas"), tools.Denied, "downloads")
	h.Approve = braintest.Answer(event.Once)
	h.Want(h.python("import pandas; pandas.mock"), "", "7")
}

// BenchmarkOverhead is a whole call that does nothing, in an unchanged workspace of 10,000 files.
func BenchmarkOverhead(b *testing.B) {
	h := start(b, code.Config{})
	for i := range 10_000 {
		h.Put(fmt.Sprintf("%d/%d.txt", i/100, i), fmt.Sprint(i))
	}
	for range 2 {
		h.Call("shell_run", "command", "true")
	}
	for b.Loop() {
		h.Want(h.Call("shell_run", "command", "true"), "")
	}
}

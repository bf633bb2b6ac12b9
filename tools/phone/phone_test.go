package phone_test

import (
	"os"
	"path/filepath"
	"testing"

	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/tools"
)

// adb joins its arguments and gives them to a real shell, as a phone does.
const adb = `#!/bin/sh
input() { printf '<%s>' "$@"; }
screencap() { printf '\211PNG'; }
shift; eval "$*"`

func TestCommandsReachThePhoneAsTheyWereGiven(t *testing.T) {
	h, bin := braintest.New(t, nil), t.TempDir()
	t.Setenv("PATH", bin)
	h.Want(h.Call("phone_control", "action", "apps"), tools.Denied, "nobody")
	h.Approve = braintest.Answer(event.Once)
	h.Want(h.Call("phone_control", "action", "apps"), tools.Unavailable, "adb is not installed")

	if err := os.WriteFile(filepath.Join(bin, "adb"), []byte(adb), 0o700); err != nil {
		t.Fatal(err)
	}
	h.Want(h.Call("phone_control", "action", "Tap", "value", "10, 20"), "", "<tap><10><20>")
	h.Want(h.Call("phone_control", "action", "key", "value", "home"), "", "<keyevent><KEYCODE_HOME>")
	h.Want(h.Call("phone_control", "action", "type", "value", "it's; $(exit) `x` 5%s"), "", "<text><it's;%s$(exit)%s`x`%s5%><text><s>")
	if got := h.Call("phone_control", "action", "screenshot"); got.Display == nil || h.File(got.Display.Images[0]) != "\x89PNG" {
		t.Errorf("got %+v", got)
	}
}

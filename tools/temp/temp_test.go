package temp_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"hearth/brain"
	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/tools"
	"hearth/tools/temp"
)

func TestOnlyOldListedFilesAreDeleted(t *testing.T) {
	h := braintest.New(t, map[string]string{"tmp/old": "1", "tmp/used": "2", "tmp/new": "3", "tmp/mine/old": "4", "linked": "5"})
	at := func(name string) string { return filepath.Join(h.Dir, name) }
	err := os.Symlink(at("linked"), at("tmp/link"))
	for _, name := range []string{"tmp/old", "tmp/used", "tmp/mine/old", "linked"} {
		err = errors.Join(err, os.Chtimes(at(name), time.Time{}, time.Now().AddDate(0, -1, 0)))
	}
	if err != nil {
		t.Fatal(err)
	}
	h.Tools = temp.Pack(temp.Config{Dir: at("tmp"), Spared: []string{at("tmp/mine")}, List: at("list")})
	h.Agent = brain.New(h.Config)

	h.Want(h.Call("delete_temp"), tools.BadArguments, "scan_temp first")
	h.Want(h.Call("scan_temp"), "", "2 files", "\nold (", "\nused (")
	h.Want(h.Call("delete_temp"), tools.Denied, "cannot be undone")
	h.Approve = braintest.Answer(event.Once)
	h.Want(h.Call("delete_temp", "files", []string{"old", "../linked"}), tools.BadArguments, "nothing was deleted")
	h.Put("tmp/used", "9")
	h.Want(h.Call("delete_temp"), "", "Deleted 1 file", "1 more")
	if got := h.File("tmp/old") + h.File("tmp/used") + h.File("tmp/new") + h.File("tmp/mine/old") + h.File("tmp/link"); got != "9345" {
		t.Errorf("%q is left", got)
	}
}

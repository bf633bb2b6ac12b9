package files_test

import (
	"testing"

	"hearth/internal/braintest"
	"hearth/tools"
)

func TestChangesKeepTheFilesForm(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		tool          string
		args          []any
		fault         tools.Fault
	}{
		"write":            {"old", "C:\\new\r\n", "write_file", []any{"content", "C:\\new\r\n"}, ""},
		"append CRLF":      {"a\r\nb", "a\r\nb\r\nc\r\n", "write_file", []any{"content", "c\n", "append", true}, ""},
		"append UTF-16":    {"\xff\xfea\x00\n\x00", "\xff\xfea\x00\n\x00b\x00", "write_file", []any{"content", "b", "append", true}, ""},
		"edit CRLF":        {"\uFEFFa\r\nb\r\nc\n", "\uFEFFx\r\ny\r\nc\n", "edit_file", []any{"old", "a\nb", "new", "x\ny"}, ""},
		"edit 1252":        {"caf\xe9 1", "caf\xe9 2", "edit_file", []any{"old", "é 1", "new", "é 2"}, ""},
		"not in 1252":      {"caf\xe9 1", "caf\xe9 1", "edit_file", []any{"old", "1", "new", "张"}, tools.Other},
		"other spacing":    {"port  =  1\n", "port = 2\n", "edit_file", []any{"old", "port=1", "new", "port = 2"}, ""},
		"twice":            {"a a", "a a", "edit_file", []any{"old", "a", "new", "b"}, tools.BadArguments},
		"everywhere":       {"a a", "$1 $1", "edit_file", []any{"old", "a", "new", "$1", "all", true}, ""},
		"absent":           {"a", "a", "edit_file", []any{"old", "z", "new", "b"}, tools.BadArguments},
		"binary is spared": {"\x00\x01", "\x00\x01", "write_file", []any{"content", "a"}, tools.Unreadable},
	} {
		t.Run(name, func(t *testing.T) {
			h := braintest.New(t, contents{"f": c.before})
			h.Want(h.Call(c.tool, append(c.args, "path", "f")...), c.fault)
			if got := h.File("f"); got != c.after {
				t.Errorf("got %q, want %q", got, c.after)
			}
		})
	}
}

func TestMoveAndDeleteLoseNothingUnasked(t *testing.T) {
	h := braintest.New(t, contents{"a.txt": "a", "b.txt": "b", "repo/.git/config": "c"})
	h.Want(h.Call("move_file", "path", "a.txt", "to", "b.txt"), tools.Other, "exists")
	h.Want(h.Call("move_file", "path", "a.txt", "to", "2025"), "", "2025/a.txt")
	h.Want(h.Call("move_file", "path", "repo", "to", "other"), tools.Denied, "protected")
	h.Want(h.Call("delete_file", "path", "2025"), tools.Other, "not empty")
	h.Want(h.Call("write_file", "path", "a.pdf", "content", "x"), tools.BadArguments)
	h.Want(h.Call("delete_file", "path", "b.txt"), "")
	if h.File("2025/a.txt") != "a" || h.File("b.txt") != "" || h.File("repo/.git/config") != "c" {
		t.Error("the files are not where they should be")
	}
}

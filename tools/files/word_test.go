package files_test

import (
	"testing"

	"hearth/internal/braintest"
	"hearth/tools"
)

func TestMarkdownIsWrittenAsANewWordDocument(t *testing.T) {
	h := braintest.New(t, nil)
	h.Want(h.Call("write_file", "path", "Thư.docx", "content", "# Báo cáo\n\nA **bold** <b> & 5 \\* 3\x01\n\n1. one\n   - inner\n\n| a | b |\n|---|---|\n| 1 | 2 |"), "", "Word document")
	h.Want(h.Call("read_file", "path", "Thư.docx"), "", "Báo cáo", "A bold <b> & 5 * 3", "inner", "1 | 2", "!**")
	h.Want(h.Call("write_file", "path", "Thư.docx", "content", "less"), tools.BadArguments, "ruined")
}

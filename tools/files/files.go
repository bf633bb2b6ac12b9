// Package files is the pack of tools that read, find and change files.
package files

import (
	"hearth/internal/document"
	"hearth/internal/workspace"
	"hearth/tools"
)

// Pack returns the file tools, working in ws.
func Pack(ws *workspace.Workspace, documents *document.Reader) []tools.Tool {
	p := pack{ws, documents}
	return []tools.Tool{
		tools.New("read_file", "Read a text, PDF or Office file. query: words to find in a long one.", p.read),
		tools.New("scan_folder", "List files (path . for all, pattern like *.pdf), or search inside them.", p.scan),
		tools.New("write_file", "Write a text or .docx file.", p.write),
		tools.New("edit_file", "Replace old text with new in a file.", p.edit),
		tools.New("move_file", "Move or rename.", p.move),
		tools.New("delete_file", "Delete a file.", p.remove),
	}
}

type pack struct {
	ws        *workspace.Workspace
	documents *document.Reader
}

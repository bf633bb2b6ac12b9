// Package data is the pack for JSON and XML, differences, checksums and archives.
package data

import (
	"context"
	"fmt"

	"hearth/internal/document"
	"hearth/internal/workspace"
	"hearth/tools"
)

// Pack returns the tools, working in ws.
func Pack(ws *workspace.Workspace, documents *document.Reader) []tools.Tool {
	p := pack{ws, documents}
	return []tools.Tool{
		tools.New("query_data", "Get values from a JSON or XML file, or the items of an RSS feed.", p.query).OnDemand("data"),
		tools.New("diff_files", "Show the lines in which two files differ.", p.diff).OnDemand("data"),
		tools.New("checksum", "Compute a file's checksum or hash.", p.checksum).OnDemand("data").OneOf("algorithm", "sha256", "md5", "sha1", "sha512"),
		tools.New("unpack", "Extract a zip or tar archive into a folder, or list it.", p.unpack).OnDemand("zip"),
		tools.New("pack", "Compress files or folders into a new zip archive.", p.compress).OnDemand("zip"),
	}
}

type pack struct {
	ws        *workspace.Workspace
	documents *document.Reader
}

// reading returns the action that gives the text which look makes of the named files.
func (p pack) reading(ctx context.Context, verb string, look func(context.Context, []workspace.Path) (string, error), names ...string) (tools.Action, error) {
	var paths []workspace.Path
	var notes string
	for _, name := range names {
		path, note, err := tools.Locate(ctx, p.ws, name)
		if err != nil {
			return tools.Action{}, err
		}
		paths, notes = append(paths, path), notes+note
	}
	return tools.Action{Summary: verb + " " + string(paths[0]), Effects: tools.Effects{Reads: paths}, Run: func(ctx context.Context, _ int) (tools.Result, error) {
		text, err := look(ctx, paths)
		if err != nil {
			err = fmt.Errorf("%s: %w", paths[0], err)
		}
		return tools.Result{Text: text, Labels: tools.FromFiles}.Noting(notes), err
	}}, nil
}

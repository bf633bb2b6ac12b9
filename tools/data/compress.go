package data

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"hearth/internal/workspace"
	"hearth/tools"
)

type packArgs struct {
	Files []string `json:"files" jsonschema:"files, folders or patterns like *.pdf"`
	To    string   `json:"to" jsonschema:"the new .zip file"`
}

func (p pack) compress(ctx context.Context, args packArgs) (tools.Action, error) {
	target := p.ws.Resolve(args.To)
	if !strings.EqualFold(path.Ext(args.To), ".zip") || !p.ws.Missing(ctx, target) {
		return tools.Action{}, tools.Errorf(tools.BadArguments, "to must name a .zip file in the workspace that is not there yet")
	}
	var files []workspace.Path
	for _, name := range args.Files {
		found, err := p.expand(ctx, name)
		if err != nil {
			return tools.Action{}, err
		}
		files = append(files, found...)
	}
	slices.Sort(files)
	if files = slices.Compact(files); len(files) == 0 {
		return tools.Action{}, tools.Errorf(tools.BadArguments, "files is empty")
	}
	return tools.Action{
		Summary: fmt.Sprintf("Pack %d files as %s", len(files), target), Effects: tools.Effects{Reads: files, Writes: []workspace.Path{target}},
		Run: func(ctx context.Context, _ int) (tools.Result, error) {
			data, err := p.zipped(ctx, files)
			if err != nil {
				return tools.Result{}, err
			}
			return tools.Result{Text: fmt.Sprintf("Packed %d files as %s.", len(files), target)}, p.ws.Write(ctx, target, data)
		},
	}, nil
}

// expand returns the file of that name, or the visible ones in that folder or of that pattern.
func (p pack) expand(ctx context.Context, name string) (files []workspace.Path, err error) {
	place := p.ws.Resolve(name)
	if info, err := p.ws.Stat(ctx, place); err == nil && !info.IsDir() {
		return []workspace.Path{place}, nil
	}
	err = p.ws.Walk(ctx, ".", func(file string, entry fs.DirEntry) error {
		if entry.Type().IsRegular() && (place == "." || strings.HasPrefix(file, string(place)+"/") || doublestar.MatchUnvalidated(strings.ToLower(string(place)), strings.ToLower(file))) {
			files = append(files, workspace.Path(file))
		}
		if len(files) > maxMembers {
			return errArchiveSize
		}
		return nil
	})
	if err == nil && files == nil {
		err = tools.Errorf(tools.NotFound, "the workspace has no file in or like %s; scan_folder shows what there is", name)
	}
	return files, err
}

func (p pack) zipped(ctx context.Context, files []workspace.Path) ([]byte, error) {
	var data bytes.Buffer
	archive, room := zip.NewWriter(&data), int64(maxArchive)
	for _, file := range files {
		info, err := p.ws.Stat(ctx, file)
		if err != nil {
			return nil, err
		} else if room -= info.Size(); room < 0 {
			return nil, errArchiveSize
		}
		content, err := p.ws.Read(ctx, file, maxArchive)
		if err != nil {
			return nil, err
		}
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: string(file), Method: zip.Deflate, Modified: info.ModTime()})
		if err != nil {
			return nil, err
		}
		_, _ = entry.Write(content) // a Buffer never fails
	}
	err := archive.Close()
	return data.Bytes(), err
}

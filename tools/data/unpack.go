package data

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"hearth/internal/workspace"
	"hearth/tools"
)

const (
	maxArchive = 256 << 20 // bytes, packed or not
	maxMembers = 10_000
)

var errArchiveSize = tools.Errorf(tools.TooLarge, "an archive may hold %d MB in %d files, and this is more", maxArchive>>20, maxMembers)

type unpackArgs struct {
	Path string `json:"path"`
	To   string `json:"to,omitempty" jsonschema:"a folder"`
	List bool   `json:"list,omitempty" jsonschema:"only show what is inside"`
}

// member is an entry of an archive.
type member struct {
	name string
	info fs.FileInfo
	open func() (io.ReadCloser, error)
}

func (p pack) unpack(ctx context.Context, args unpackArgs) (tools.Action, error) {
	if args.List {
		return p.reading(ctx, "List", func(ctx context.Context, paths []workspace.Path) (list string, err error) {
			err = p.members(ctx, paths[0], func(m member) error {
				list += fmt.Sprintf("%s (%d bytes)\n", m.name, m.info.Size())
				return nil
			})
			return cmp.Or(list, "It is empty."), err
		}, args.Path)
	}
	var folder workspace.Path
	action, err := p.reading(ctx, "Extract", func(ctx context.Context, paths []workspace.Path) (string, error) {
		return p.extract(ctx, paths[0], folder)
	}, args.Path)
	if err != nil {
		return action, err
	}
	name := path.Base(filepath.ToSlash(string(action.Effects.Reads[0])))
	folder = p.ws.Resolve(cmp.Or(args.To, strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".tar")))
	if folder.Outside() {
		return action, tools.Errorf(tools.BadArguments, "to must be a folder in the workspace")
	}
	action.Summary, action.Effects.Writes = action.Summary+" into "+string(folder), []workspace.Path{folder}
	return action, nil
}

// extract reads and checks all before it writes anything.
func (p pack) extract(ctx context.Context, archive, folder workspace.Path) (string, error) {
	files, skipped := map[workspace.Path][]byte{}, ""
	err := p.members(ctx, archive, func(m member) error {
		target := workspace.Path(path.Join(string(folder), m.name))
		switch _, twice := files[target]; {
		case !filepath.IsLocal(m.name) || p.ws.Resolve(string(target)) != target:
			return tools.Errorf(tools.Blocked, "its entry %q leads out of the folder", m.name)
		case !m.info.Mode().IsRegular() || target.Protected():
			skipped += " " + m.name
			return nil
		case twice || !p.ws.Missing(ctx, target):
			return tools.Errorf(tools.BadArguments, "%s is there already; give another folder as to", target)
		}
		content, err := m.open()
		if err == nil {
			defer content.Close()
			files[target], err = io.ReadAll(content) // both formats fail on an entry that is longer than it says
		}
		if err != nil {
			return tools.Errorf(tools.Unreadable, "its entry %q is damaged, or has a password (%w)", m.name, err)
		}
		return nil
	})
	if err != nil {
		return "", fmt.Errorf("nothing was extracted: %w", err)
	}
	for target, content := range files {
		if err := cmp.Or(ctx.Err(), p.ws.Write(ctx, target, content)); err != nil {
			return "", err
		}
	}
	if skipped != "" {
		skipped = fmt.Sprintf("\nLeft out, as links or as files that steer Hearth or git:%.300s", skipped)
	}
	return fmt.Sprintf("Extracted %d files into %s.%s", len(files), folder, skipped), nil
}

// members visits all but the folders of a zip, tar or gzipped tar file.
func (p pack) members(ctx context.Context, archive workspace.Path, visit func(member) error) error {
	data, err := p.ws.Read(ctx, archive, maxArchive)
	if err != nil {
		return err
	}
	room, count := int64(maxArchive), 0
	within := func(m member) error {
		if count++; m.info.Size() < 0 || m.info.Size() > room || count > maxMembers {
			return errArchiveSize
		}
		if room -= m.info.Size(); m.info.IsDir() || strings.HasPrefix(m.name, "__MACOSX/") {
			return ctx.Err()
		}
		m.name = strings.ReplaceAll(m.name, `\`, "/")
		return visit(m)
	}
	if bytes.HasPrefix(data, []byte("PK")) {
		return zipMembers(data, within)
	}
	return tarMembers(data, within)
}

func unreadable(err error) error {
	return tools.Errorf(tools.Unreadable, "it is damaged, or no zip, tar or tar.gz archive (%w)", err)
}

func zipMembers(data []byte, visit func(member) error) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return unreadable(err)
	}
	for _, file := range archive.File {
		if !utf8.ValidString(file.Name) { // the format's own encoding, which has a letter for every byte
			file.Name, _ = charmap.CodePage437.NewDecoder().String(file.Name)
		}
		if err := visit(member{file.Name, file.FileInfo(), file.Open}); err != nil {
			return err
		}
	}
	return nil
}

func tarMembers(data []byte, visit func(member) error) error {
	archive := tar.NewReader(bytes.NewReader(data))
	if unzipped, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		archive = tar.NewReader(io.LimitReader(unzipped, 2*maxArchive))
	}
	for {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return unreadable(err)
		case header.Typeflag == tar.TypeXGlobalHeader:
			continue
		case header.Typeflag == tar.TypeLink: // which would pass for an empty file
			header.Typeflag = tar.TypeSymlink
		}
		if err := visit(member{header.Name, header.FileInfo(), func() (io.ReadCloser, error) { return io.NopCloser(archive), nil }}); err != nil {
			return err
		}
	}
}

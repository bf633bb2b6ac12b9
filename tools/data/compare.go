package data

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"hearth/internal/document"
	"hearth/internal/plain"
	"hearth/internal/workspace"
	"hearth/tools"
)

type diffArgs struct {
	Path  string `json:"path"`
	Other string `json:"other"`
}

func (p pack) diff(ctx context.Context, args diffArgs) (tools.Action, error) {
	return p.reading(ctx, "Compare", func(ctx context.Context, paths []workspace.Path) (string, error) {
		a, err := p.ws.Read(ctx, paths[0], document.MaxBytes)
		b, other := p.ws.Read(ctx, paths[1], document.MaxBytes)
		if err := cmp.Or(err, other); err != nil {
			return "", err
		} else if bytes.Equal(a, b) {
			return fmt.Sprintf("%s and %s are the same, byte for byte.", paths[0], paths[1]), nil
		}
		before, err := p.documents.Text(ctx, string(paths[0]), a)
		after, other := p.documents.Text(ctx, string(paths[1]), b)
		if err := cmp.Or(err, other); err != nil {
			return fmt.Sprintf("Their bytes differ. Their text cannot be compared: %v.", err), ctx.Err()
		}
		lines := func(text string) string { return strings.TrimRight(plain.Lines(text), "\n") + "\n" }
		return cmp.Or(udiff.Unified(string(paths[0]), string(paths[1]), lines(before), lines(after)), "Their bytes differ, but their text is the same."), nil
	}, args.Path, args.Other)
}

type checksumArgs struct {
	Path      string `json:"path"`
	Algorithm string `json:"algorithm,omitempty"`
	Expected  string `json:"expected,omitempty" jsonschema:"a checksum to compare with"`
}

var hashes = map[string]func() hash.Hash{"sha256": sha256.New, "md5": md5.New, "sha1": sha1.New, "sha512": sha512.New}

func (p pack) checksum(ctx context.Context, args checksumArgs) (tools.Action, error) {
	expected, name := strings.TrimSpace(args.Expected), cmp.Or(args.Algorithm, "sha256")
	for other, hash := range hashes {
		if len(expected) == 2*hash().Size() {
			name = other
		}
	}
	return p.reading(ctx, "Compute the checksum of", func(ctx context.Context, paths []workspace.Path) (string, error) {
		file, err := p.ws.Open(ctx, paths[0])
		if err != nil {
			return "", err
		}
		defer file.Close()
		defer context.AfterFunc(ctx, func() { file.Close() })()
		hash := hashes[name]()
		_, err = io.Copy(hash, file)
		sum := hex.EncodeToString(hash.Sum(nil))
		text := fmt.Sprintf("%s of %s: %s", name, paths[0], sum)
		if strings.EqualFold(sum, expected) {
			text += "\nIt matches the expected one."
		} else if expected != "" {
			text += "\nIt does NOT match the expected one."
		}
		return text, err
	}, args.Path)
}

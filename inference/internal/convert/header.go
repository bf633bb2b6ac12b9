package convert

import (
	"bytes"
	"context"
	"io"
	"maps"
	"os"
	"strings"

	"github.com/ollama/ollama/fs/ggml"
)

// alignment is that of tensor data in the files that Ollama writes.
const alignment = 32

// setKeys changes the metadata of the GGUF in f. It works in place, because a
// second copy of the weights may not fit on the disk.
func setKeys(ctx context.Context, f *os.File, keys map[string]any) error {
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	old, err := ggml.Decode(io.NewSectionReader(f, 0, size), -1)
	if err != nil {
		return err
	}
	kv := ggml.KV{}
	for key, value := range old.KV() { // the writer puts the architecture, which may be new, before each bare key
		kv[strings.TrimPrefix(key, old.KV().Architecture()+".")] = value
	}
	maps.Copy(kv, keys)
	header, err := encodeHeader(f.Name()+".header", kv, old.Tensors().Items())
	if err != nil {
		return err
	}
	from, to := int64(old.Tensors().Offset), int64(len(header))
	if err := move(ctx, f, from, to, size-from); err != nil {
		return err
	}
	if _, err := f.WriteAt(header, 0); err != nil {
		return err
	}
	// llama.cpp expects the last tensor to be padded like the others.
	return f.Truncate(aligned(to + size - from))
}

// encodeHeader returns all that precedes the tensor data. Ollama writes only to
// files, so it uses one at scratch.
func encodeHeader(scratch string, kv ggml.KV, tensors []*ggml.Tensor) ([]byte, error) {
	f, err := os.Create(scratch)
	if err != nil {
		return nil, err
	}
	defer os.Remove(scratch)
	defer f.Close()
	for _, t := range tensors {
		t.WriterTo = bytes.NewReader(nil)
	}
	if err := ggml.WriteGGUF(f, kv, tensors); err != nil {
		return nil, err
	}
	header, err := os.ReadFile(scratch)
	n := int64(len(header))
	return append(header, make([]byte, aligned(n)-n)...), err
}

func aligned(n int64) int64 { return (n + alignment - 1) / alignment * alignment }

// move copies n bytes within f; the two ranges may overlap.
func move(ctx context.Context, f *os.File, from, to, n int64) error {
	buf := make([]byte, 1<<20)
	for done := int64(0); done < n && from != to && ctx.Err() == nil; {
		chunk := buf[:min(int64(len(buf)), n-done)]
		at := done
		if to > from {
			at = n - done - int64(len(chunk))
		}
		if _, err := f.ReadAt(chunk, from+at); err != nil {
			return err
		}
		if _, err := f.WriteAt(chunk, to+at); err != nil {
			return err
		}
		done += int64(len(chunk))
	}
	return ctx.Err()
}

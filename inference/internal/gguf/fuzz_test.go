package gguf

import (
	"bytes"
	"testing"

	"hearth/inference/internal/hub/hubtest"
)

func FuzzHeader(f *testing.F) {
	f.Add(hubtest.GGUF(f, map[string]any{"general.name": "x", "llama.block_count": uint32(2)}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if keys, err := scan(bytes.NewReader(data), uint64(len(data))); err == nil && keys.header().Architecture == "" {
			t.Error("it has no architecture")
		}
	})
}

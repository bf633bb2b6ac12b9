// Package catalogtest gives tests a real model to run.
package catalogtest

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"hearth"
	"hearth/inference/catalog"
)

// Model returns the catalogue's `test` model from the usual models folder,
// pulling it with quantize, which is llama.Quantize, if it is not there. If it
// cannot be had, the test fails in CI and is skipped elsewhere.
func Model(t testing.TB, quantize func(src, dst, kind string) error) catalog.Entry {
	t.Helper()
	return Named(t, "test", quantize)
}

// Named is Model for any of the built-in models.
func Named(t testing.TB, id string, quantize func(src, dst, kind string) error) catalog.Entry {
	t.Helper()
	models := Folder(t)
	c, err := catalog.Open(catalog.Config{
		Builtin:  hearth.Models,
		Home:     t.TempDir(), // the user's own models.yaml has no say
		Models:   models,
		Quantize: func(_ context.Context, src, dst, kind string) error { return quantize(src, dst, kind) },
		Endpoint: os.Getenv("HF_ENDPOINT"),
		Token:    os.Getenv("HF_TOKEN"),
	})
	if err != nil {
		t.Fatal(err)
	}
	entry, err := c.Get(t.Context(), id, nil)
	if err != nil {
		if os.Getenv("CI") != "" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
	return entry
}

// Folder returns the usual models folder.
func Folder(t testing.TB) string {
	t.Helper()
	models := os.Getenv("HEARTH_MODELS")
	if models == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			t.Fatal(err)
		}
		models = filepath.Join(cache, "hearth")
	}
	return models
}

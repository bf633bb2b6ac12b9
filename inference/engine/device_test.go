package engine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hearth/inference/internal/decode"
	"hearth/inference/internal/fit"
	"hearth/inference/internal/hub/hubtest"
)

func TestDeviceNamesTheHardwareAndWarnsOfScalarWork(t *testing.T) {
	tuned, card := []string{"SSE3", "FMA", "AVX2", "OPENMP"}, []decode.Card{{Name: "RTX 3050"}}
	for _, test := range []struct {
		found           decode.Hardware
		threads, layers int
		want            string
		warns           bool
	}{
		{decode.Hardware{Features: tuned}, 8, 0, "CPU, 8 threads, AVX2 FMA", false},
		{decode.Hardware{Features: []string{"LLAMAFILE"}}, 1, 0, "CPU, 1 thread, no vector instructions", true},
		{decode.Hardware{Cards: card}, 4, 28, "RTX 3050, 28 of 28 layers", false},
		{decode.Hardware{Cards: card}, 4, 20, "RTX 3050, 20 of 28 layers; the rest on CPU, 4 threads, no vector instructions", true},
		{decode.Hardware{Cards: card, Features: tuned}, 4, 0, "CPU, 4 threads, AVX2 FMA", false},
	} {
		got, warning := device(decode.Options{Threads: test.threads, Plan: fit.Plan{GPULayers: test.layers}}, 28, test.found)
		if got != test.want || strings.Contains(warning, "run.sh") != test.warns {
			t.Errorf("got %q, %q; want %+v", got, warning, test)
		}
	}
}

func TestKernelFoldersAreLoadedAndOnTheLibraryPath(t *testing.T) {
	c := config(t, "ok")
	c.Kernels = t.TempDir()
	hubtest.WriteFile(t, nil, c.Kernels, "libggml-base.so")
	hubtest.WriteFile(t, nil, c.Kernels, "cuda_v12", "libggml-cuda.so")
	e, want := start(t, c), []string{c.Kernels, filepath.Join(c.Kernels, "cuda_v12")}
	env := e.child.cmd.Env
	if !slices.Equal(kernelFolders(c.Command[0], c.Kernels), want) || !strings.Contains(env[len(env)-1], "PATH="+strings.Join(want, string(os.PathListSeparator))) {
		t.Errorf("got %q", env[len(env)-1])
	}
	unpacked := t.TempDir()
	hubtest.WriteFile(t, nil, unpacked, "kernels", "libggml-cpu-haswell.so")
	if got := kernelFolders(filepath.Join(unpacked, "hearth"), filepath.Join(c.Kernels, "missing")); !slices.Equal(got, []string{filepath.Join(unpacked, "kernels")}) {
		t.Errorf("got %q", got)
	}
}

package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"hearth/internal/kernels"
)

// version is set by release.sh.
var version string

// describeVersion names the release, or else the commit that was built.
func describeVersion() string {
	built := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		built = cmp.Or(info.Main.Version, built)
	}
	return fmt.Sprintf("%s (%s/%s, %s, llama.cpp of Ollama %s)", cmp.Or(version, built), runtime.GOOS, runtime.GOARCH, runtime.Version(), kernels.Version)
}

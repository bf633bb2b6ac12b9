package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/shirou/gopsutil/v4/cpu"

	"hearth/inference/internal/decode"
	"hearth/inference/internal/fit"
)

// threads returns one for each physical core that the process may use: the
// second thread of a core only contends for its vector unit.
func threads() int {
	allowed := runtime.GOMAXPROCS(0)
	if cores, err := cpu.Counts(false); err == nil && cores > 0 {
		return min(cores, allowed)
	}
	return allowed
}

// kernelFolders returns those that may hold a backend: the one beside a packaged
// program, which has the CPU's, and then dir and the folders in it.
func kernelFolders(program, dir string) (folders []string) {
	packaged := filepath.Join(filepath.Dir(program), "kernels")
	if _, err := os.Stat(packaged); err == nil {
		folders = append(folders, packaged)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return folders
	}
	folders = append(folders, dir)
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, filepath.Join(dir, entry.Name()))
		}
	}
	return folders
}

// vectorSets are the features that make ggml's CPU kernels fast, as it names them.
var vectorSets = []string{"AVX", "AVX2", "FMA", "AVX_VNNI", "AVX512", "AVX512_VNNI", "NEON", "DOTPROD", "MATMUL_INT8", "SVE"}

// device says in words where a model of so many layers runs, and warns of an engine that crawls.
func device(options decode.Options, layers int, found decode.Hardware) (where, warning string) {
	sets := slices.DeleteFunc(slices.Clone(vectorSets), func(set string) bool { return !slices.Contains(found.Features, set) })
	scalar := len(sets) == 0
	if scalar {
		sets = []string{"no vector instructions"}
	}
	where = fmt.Sprintf("CPU, %s, %s", english.Plural(options.Threads, "thread", ""), strings.Join(sets, " "))
	if options.GPULayers > 0 {
		gpu := onCards(options.Plan, layers, found.Cards)
		if options.GPULayers == layers {
			return gpu, ""
		}
		where = gpu + "; the rest on " + where
	}
	if scalar {
		warning = "This build uses no vector instructions and is about ten times slower than it could be; start Hearth with run.sh or run.bat, or keep a package's kernels folder beside the program."
	}
	return where, warning
}

func onCards(plan fit.Plan, layers int, cards []decode.Card) string {
	var names []string
	for _, card := range cards {
		names = append(names, card.Name)
	}
	where := fmt.Sprintf("%s, %d of %d layers", strings.Join(names, " + "), plan.GPULayers, layers)
	if plan.Q8 {
		where += ", 8-bit cache"
	}
	return where
}

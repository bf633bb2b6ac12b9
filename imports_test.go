package hearth_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers lists the module from the top. A package belongs to the first layer
// that matches, and may import from that one and those below.
var layers = []*regexp.Regexp{
	regexp.MustCompile(`^hearth/cmd/`),
	regexp.MustCompile(`^hearth/(agent|web|internal/eval|internal/mcpserver|internal/tui|internal/talk|internal/away)(/|$)`),
	regexp.MustCompile(`^hearth/(brain|internal/braintest)(/|$)`),
	regexp.MustCompile(`^hearth/planner(/|$)`),
	regexp.MustCompile(`^hearth/(guard|healer|memory|tools/.+|inference/.+|internal/catalogtest|internal/extend|internal/provider|internal/roster|internal/toolbox)(/|$)`),
	regexp.MustCompile(`^hearth(/tools|/inference|/internal/.+)?$`),
}

const cgoPackage, cgoImporter = "hearth/inference/llama", "hearth/cmd/hearth"

func layer(path string) int {
	return slices.IndexFunc(layers, func(l *regexp.Regexp) bool { return l.MatchString(path) })
}

func TestImportsPointDown(t *testing.T) {
	watchSources(t)
	for _, system := range []string{"linux", "windows"} {
		t.Run(system, func(t *testing.T) {
			for _, p := range list(t, system) {
				p.check(t)
			}
		})
	}
}

type goPackage struct {
	ImportPath string
	Imports    []string
}

func (p goPackage) check(t *testing.T) {
	own := layer(p.ImportPath)
	if own < 0 {
		t.Errorf("%s is in no layer", p.ImportPath)
	}
	if cgo := slices.Contains(p.Imports, "C"); cgo != (p.ImportPath == cgoPackage) {
		t.Errorf("%s uses cgo: %t; all C belongs in %s", p.ImportPath, cgo, cgoPackage)
	}
	for _, imported := range p.Imports {
		if l := layer(imported); l >= 0 && l < own {
			t.Errorf("%s imports %s, which is above it", p.ImportPath, imported)
		}
		if imported == cgoPackage && p.ImportPath != cgoImporter {
			t.Errorf("%s imports %s, which only %s may", p.ImportPath, cgoPackage, cgoImporter)
		}
	}
}

// list returns the module's packages as they are built for system. It compiles nothing.
func list(t *testing.T, system string) (packages []goPackage) {
	cmd := exec.CommandContext(t.Context(), "go", "list", "-e", "-json=ImportPath,Imports", "./...")
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=1"), t.Output()
	out, err := cmd.Output()
	if err != nil || !bytes.Contains(out, []byte(cgoPackage)) {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p goPackage
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}

// watchSources reads every folder, so that go test drops its cached result when
// a file changes: it cannot see what go list reads.
func watchSources(t *testing.T) {
	if err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != "." && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
}

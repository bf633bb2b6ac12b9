// Package toolbox puts the built-in packs together.
package toolbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"hearth/internal/document"
	"hearth/internal/workspace"
	"hearth/tools"
	"hearth/tools/code"
	"hearth/tools/diary"
	"hearth/tools/files"
	"hearth/tools/net"
	"hearth/tools/phone"
	"hearth/tools/tables"
	"hearth/tools/temp"
)

// Config is what the packs work with.
type Config struct {
	Workspace *workspace.Workspace
	// Home holds the user's data, and Cache what can be had again.
	Home, Cache string
	// Diary is the diary's folder; by default, diary in Home.
	Diary string
	// Offline leaves out all that reaches the internet.
	Offline bool
	// AllowedHosts, OnlyAllowed and SearchURL are as in [net.Config].
	OnlyAllowed  bool
	AllowedHosts []string
	SearchURL    string
	// Extra are further tools.
	Extra []tools.Tool
}

// Code returns how code is to run.
func (c Config) Code() code.Config {
	return code.Config{Workspace: c.Workspace, Libraries: filepath.Join(c.Cache, "python"), Offline: c.Offline || c.OnlyAllowed}
}

// New returns the tools, in the order in which the model is shown them.
func New(c Config) ([]tools.Tool, error) {
	documents := document.NewReader(filepath.Join(c.Cache, "pdfium"))
	var web []tools.Tool
	if !c.Offline {
		var err error
		if web, err = net.Pack(net.Config{Documents: documents, Allowed: c.AllowedHosts, OnlyAllowed: c.OnlyAllowed, SearXNG: c.SearchURL}); err != nil {
			return nil, err
		}
	}
	all := slices.Concat(
		files.Pack(c.Workspace, documents),
		tables.Pack(c.Workspace),
		web,
		code.Pack(c.Code()),
		temp.Pack(temp.Config{Dir: os.TempDir(), Spared: []string{c.Workspace.Dir(), c.Home, c.Cache}, List: filepath.Join(c.Home, "temp-scan.json")}),
		diary.Pack(diary.Config{Workspace: c.Workspace, Dir: cmp.Or(c.Diary, filepath.Join(c.Home, "diary")), Documents: documents}),
		phone.Pack(c.Workspace),
		c.Extra,
	)
	return append(all, finder(all)), nil
}

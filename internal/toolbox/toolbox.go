// Package toolbox puts the built-in packs together.
package toolbox

import (
	"cmp"
	"context"
	stdnet "net"
	"os"
	"path/filepath"
	"slices"

	"hearth/internal/document"
	"hearth/internal/egress"
	"hearth/internal/store"
	"hearth/internal/workspace"
	"hearth/tools"
	"hearth/tools/calc"
	"hearth/tools/chrome"
	"hearth/tools/code"
	"hearth/tools/data"
	"hearth/tools/desktop"
	"hearth/tools/diary"
	"hearth/tools/files"
	"hearth/tools/net"
	"hearth/tools/organiser"
	"hearth/tools/phone"
	"hearth/tools/send"
	"hearth/tools/sheets"
	"hearth/tools/system"
	"hearth/tools/tables"
	"hearth/tools/temp"
)

// Config is what the packs work with.
type Config struct {
	Workspace *workspace.Workspace
	Store     *store.Store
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

// dial connects under the rules that visit_url has.
func (c Config) dial(ctx context.Context, network, address string) (stdnet.Conn, error) {
	dial, err := egress.NewDial(c.AllowedHosts)
	if err != nil || c.OnlyAllowed && !slices.Contains(c.AllowedHosts, address) {
		return nil, cmp.Or[error](err, &stdnet.DNSError{Name: address, IsNotFound: true})
	}
	return dial(ctx, network, address)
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
		web = slices.Concat(web, chrome.Pack(c.Workspace, c.dial), send.Pack(c.Workspace, c.Home))
	}
	all := slices.Concat(
		files.Pack(c.Workspace, documents),
		tables.Pack(c.Workspace),
		web,
		code.Pack(c.Code()),
		calc.Pack(),
		data.Pack(c.Workspace, documents),
		sheets.Pack(c.Workspace),
		organiser.Pack(c.Store),
		system.Pack(c.Workspace),
		desktop.Pack(c.Workspace),
		temp.Pack(temp.Config{Dir: os.TempDir(), Spared: []string{c.Workspace.Dir(), c.Home, c.Cache}, List: filepath.Join(c.Home, "temp-scan.json")}),
		diary.Pack(diary.Config{Workspace: c.Workspace, Dir: cmp.Or(c.Diary, filepath.Join(c.Home, "diary")), Documents: documents}),
		phone.Pack(c.Workspace),
		c.Extra,
	)
	return append(all, finder(all)), nil
}

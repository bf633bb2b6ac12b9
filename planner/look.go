package planner

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"hearth/guard"
	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/passage"
	"hearth/internal/request"
	"hearth/internal/table"
	"hearth/internal/workspace"
)

const (
	// maxLooks bounds the calls of a first look.
	maxLooks = 3
	// columnsOnly shows no rows, which a small model would take for the whole table.
	columnsOnly = "SELECT * FROM t LIMIT 0"
)

// firstLook returns the step with which any careful worker would begin: reading what the request
// names. A small model often guesses instead, and this also shows it how a call is written.
func (r *Run) firstLook(ctx context.Context) *inference.Reply {
	text, files := r.turn()[0].Text, r.Gate.Workspace.Files(ctx)
	named := request.Mentions(text, files)
	words := request.Unnamed(text, named)
	query := passage.Split(strings.Join(request.Words(words), " "), 120)[0]
	var calls []inference.Call
	add := func(tool string, args any) {
		raw, _ := json.Marshal(args) // they are strings
		call := inference.Call{Name: tool, Args: raw}
		offered := slices.ContainsFunc(r.Gate.offered(), func(t inference.Tool) bool { return t.Name == tool })
		made := slices.ContainsFunc(event.Calls(r.Gate.Log.Events()), func(c event.Call) bool { return c.Signature() == signature(call) })
		if offered && !made && guard.Replay(r.Gate.History()).Allows(tool) && r.Gate.Permissions[tool] == "" {
			calls = append(calls, call)
		}
	}
	for _, url := range request.Addresses(text, maxLooks) {
		add("visit_url", lookArgs{URL: url, Query: query})
	}
	for i, kind := range request.KindsOf(text, named) {
		m := named[i]
		if spelt := slices.IndexFunc(m.Spellings(text), func(name string) bool { return len(workspace.Nearest(name, files)) > 0 }); !m.Exists && spelt >= 0 {
			m.Path, m.Exists = m.Spellings(text)[spelt], kind == request.Question
		}
		switch {
		case !m.Exists:
		case request.Renaming.In(words), request.Deleting.In(words), request.Adding.In(words) && kind == request.Change && !table.Reads(m.Path):
		case table.Reads(m.Path):
			add("query_table", lookArgs{Path: m.Path, SQL: columnsOnly})
		default:
			add("read_file", lookArgs{Path: m.Path, Query: query})
		}
	}
	switch folder := request.Folder(words, files); {
	case len(named) == 0 && len(files) > 0 && request.KindOf(text) == request.Question && request.Own.In(words) && request.Noted.In(words):
		add("scan_folder", lookArgs{Path: cmp.Or(folder, "."), Search: query})
	case folder != "":
		add("scan_folder", lookArgs{Path: folder})
	}
	if len(calls) == 0 || len(calls) > maxLooks {
		return nil
	}
	return &inference.Reply{Calls: calls}
}

type lookArgs struct {
	Path   string `json:"path,omitempty"`
	URL    string `json:"url,omitempty"`
	SQL    string `json:"sql,omitempty"`
	Search string `json:"search,omitempty"`
	Query  string `json:"query,omitempty"`
}

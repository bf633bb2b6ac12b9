package planner

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/passage"
	"hearth/internal/request"
	"hearth/internal/table"
	"hearth/internal/workspace"
)

// maxLooks bounds the calls of a first look.
const maxLooks = 3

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
		if offered && !made && r.Gate.Permissions[tool] == "" {
			calls = append(calls, call)
		}
	}
	for _, url := range request.Addresses(text, maxLooks) {
		add("visit_url", lookArgs{URL: url, Query: query})
	}
	for i, kind := range request.KindsOf(text, named) {
		switch m := named[i]; {
		case !m.Exists && (kind != request.Question || len(workspace.Nearest(m.Path, files)) == 0):
		case request.Renaming.In(words), request.Deleting.In(words), request.Adding.In(words) && kind == request.Change && !table.Reads(m.Path):
		case table.Reads(m.Path):
			add("query_table", lookArgs{Path: m.Path, SQL: "SELECT * FROM t LIMIT 2"})
		default:
			add("read_file", lookArgs{Path: m.Path, Query: query})
		}
	}
	if folder := request.Folder(words, files); folder != "" {
		add("scan_folder", lookArgs{Path: folder})
	}
	if len(calls) == 0 || len(calls) > maxLooks {
		return nil
	}
	return &inference.Reply{Calls: calls}
}

type lookArgs struct {
	Path  string `json:"path,omitempty"`
	URL   string `json:"url,omitempty"`
	SQL   string `json:"sql,omitempty"`
	Query string `json:"query,omitempty"`
}

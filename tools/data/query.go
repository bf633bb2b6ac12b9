package data

import (
	"context"
	"strings"

	"hearth/internal/document"
	"hearth/internal/plain"
	"hearth/internal/workspace"
	"hearth/tools"
)

const maxQueried = 32 << 20 // bytes

type queryArgs struct {
	Path  string `json:"path"`
	Query string `json:"query,omitempty" jsonschema:"like users[*].name for JSON, or //user/name for XML; none shows the structure"`
}

func (p pack) query(ctx context.Context, args queryArgs) (tools.Action, error) {
	action, err := p.reading(ctx, "Query", func(ctx context.Context, paths []workspace.Path) (string, error) {
		data, err := p.ws.Read(ctx, paths[0], maxQueried)
		if err != nil {
			return "", err
		}
		text, form, err := plain.Decode(data)
		if err != nil {
			return "", tools.Errorf(tools.Unreadable, "%w", err)
		}
		if items, ok := document.Feed(data); ok && !strings.HasPrefix(args.Query, "/") {
			return items, nil
		}
		if !strings.HasPrefix(strings.TrimSpace(text), "<") {
			return queryJSON(text, strings.TrimSpace(args.Query))
		}
		if strings.HasPrefix(form.Encoding, "utf-") { // any other is for the file's declaration to name
			data = []byte(declaration.ReplaceAllString(text, ""))
		}
		return queryXML(data, strings.TrimSpace(args.Query))
	}, args.Path)
	run := action.Run
	action.Run = func(ctx context.Context, budget int) (tools.Result, error) {
		result, err := run(ctx, budget)
		result.Partial = args.Query == ""
		return result, err
	}
	return action, err
}

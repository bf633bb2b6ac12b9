package files

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hearth/internal/office"
	"hearth/internal/plain"
	"hearth/internal/workspace"
	"hearth/tools"
)

type writeArgs struct {
	Path    string `json:"path"`
	Content string `json:"content"`
	Append  bool   `json:"append,omitempty"`
}

func (p pack) write(ctx context.Context, args writeArgs) (tools.Action, error) {
	path := p.ws.Resolve(args.Path)
	if strings.HasSuffix(strings.ToLower(args.Path), ".docx") && !args.Append && p.ws.Missing(ctx, path) {
		return tools.Action{Summary: "Write " + string(path), Preview: &tools.Display{Text: args.Content}, Effects: tools.Effects{Writes: []workspace.Path{path}},
			Run: func(ctx context.Context, _ int) (tools.Result, error) {
				data, err := office.Word(plain.Lines(args.Content))
				if err != nil {
					return tools.Result{}, err
				}
				return tools.Result{Text: fmt.Sprintf("Wrote the Word document %s.", path)}, p.ws.Write(ctx, path, data)
			}}, nil
	}
	if !args.Append {
		return p.rewriting(ctx, "Write", path, args.Content, func(textFile) ([]byte, string, error) {
			return []byte(args.Content), fmt.Sprintf("Wrote %d bytes to %s.", len(args.Content), path), nil
		})
	}
	if p.ws.Missing(ctx, path) && len(p.ws.Near(ctx, path)) > 0 { // a new file beside it is seldom what was meant
		return tools.Action{}, tools.MustExist(ctx, p.ws, path)
	}
	return p.rewriting(ctx, "Add to", path, args.Content, func(old textFile) ([]byte, string, error) {
		addition := plain.Lines(args.Content)
		if old.text != "" && !strings.HasSuffix(old.text, "\n") && !strings.HasPrefix(addition, "\n") {
			addition = "\n" + addition
		}
		data, err := old.form.Continue(addition)
		return slices.Concat(old.data, data), fmt.Sprintf("Added %d bytes to the end of %s.", len(args.Content), path), err
	})
}

package planner

import (
	"context"
	"slices"

	"hearth/guard"
	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/request"
)

// offered describes the tools that the model is told of: the standing ones, and those that it has found.
func (g *Gate) offered() (offered []inference.Tool) {
	var found []string
	for _, e := range g.events() {
		if found = append(found, e.Tools...); e.Output != nil {
			found = append(found, e.Output.Tools...)
		}
	}
	for _, tool := range g.Tools {
		late := tool.Topic() != ""
		if (!late || slices.Contains(found, tool.Name())) && g.Permissions[tool.Name()] != guard.Denied && tool.Doc() != "" {
			offered = append(offered, inference.Tool{Name: tool.Name(), Doc: tool.Doc(), Schema: tool.Schema(), Late: late})
		}
	}
	return offered
}

func (g *Gate) events() []event.Event {
	if g.Log == nil { // there is no turn yet
		return nil
	}
	return g.Log.Events()
}

// steered holds the tools that only read to the files that exist, and to those
// that the conversation names: asked for a missing file, the model must be able to find it missing.
func (r *Run) steered(ctx context.Context, req inference.Request) inference.Request {
	const most = 200 // files; a grammar slows down with its alternatives
	names := r.Gate.Workspace.Files(ctx)
	if len(names) == 0 || len(names) > most {
		return req
	}
	files := slices.Clone(names)
	for _, m := range req.Messages {
		if m.Role == inference.User {
			if request.NamesAPath(m.Text) {
				return req
			}
			for _, mention := range request.Mentions(m.Text, files) {
				names = append(names, mention.Path)
			}
		}
	}
	for i, tool := range req.Tools {
		if tool.Name == "read_file" || tool.Name == "query_table" {
			req.Tools[i].Values = map[string][]string{"path": names}
		}
	}
	return req
}

// Opening returns the request with which a turn would open, after events, on a
// model that leads. The gate needs no log.
func (r *Run) Opening(events []event.Event, prompt event.Event) inference.Request {
	return r.request(inference.Request{}, replay(append(slices.Clip(events), prompt)).messages)
}

package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"hearth/internal/passage"
	"hearth/tools"
)

// Pool keeps servers running between turns. The zero value is ready, and is safe for concurrent use.
type Pool struct {
	// Patience is how long a server may take to start; zero means 20 seconds.
	Patience time.Duration

	mu      sync.Mutex
	servers []*server
}

// Tools returns those of entries. It starts the servers that are not running, and stops any that is no longer listed.
func (p *Pool) Tools(ctx context.Context, entries []Entry) (all []tools.Tool, problems []error) {
	servers := p.keep(entries)
	lists, failures := make([][]*mcp.Tool, len(servers)), make([]error, len(servers))
	var starting sync.WaitGroup
	for i, s := range servers {
		starting.Go(func() { _, lists[i], failures[i] = s.ready(ctx) })
	}
	starting.Wait()
	for i, s := range servers {
		if failures[i] != nil {
			problems = append(problems, s.problem(failures[i]))
			continue
		}
		for _, listed := range lists[i] {
			if tool := s.tool(listed); slices.ContainsFunc(all, func(t tools.Tool) bool { return t.Name() == tool.Name() }) {
				problems = append(problems, s.problem(fmt.Errorf("its tool %q is left out, as another is called %s", listed.Name, tool.Name())))
			} else {
				all = append(all, tool)
			}
		}
	}
	return all, problems
}

// Close stops every server.
func (p *Pool) Close() { p.keep(nil) }

func (p *Pool) keep(entries []Entry) (kept []*server) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, e := range entries {
		if i := slices.IndexFunc(p.servers, func(s *server) bool { return reflect.DeepEqual(s.Entry, e) }); i >= 0 {
			kept = append(kept, p.servers[i])
		} else {
			kept = append(kept, &server{Entry: e, patience: cmp.Or(p.Patience, 20*time.Second)})
		}
	}
	for _, s := range p.servers {
		if !slices.Contains(kept, s) {
			s.drop(nil)
		}
	}
	p.servers = kept
	return kept
}

// unfit is what model servers refuse in a tool's name, as they do over 64 characters.
var unfit = regexp.MustCompile(`[^A-Za-z0-9_-]`)

func (s *server) tool(listed *mcp.Tool) tools.Tool {
	const docBytes = 300
	name := fmt.Sprintf("%.64s", unfit.ReplaceAllString(s.Name+"__"+listed.Name, "_"))
	doc := passage.Split(strings.Join(strings.Fields(cmp.Or(listed.Description, listed.Title, listed.Name)), " "), docBytes)[0]
	schema := map[string]any{"type": "object"}
	if own, ok := listed.InputSchema.(map[string]any); ok {
		maps.Copy(schema, own)
		delete(schema, "$schema")
	}
	raw, _ := json.Marshal(schema) // it came from JSON
	return tools.Untyped(name, doc, raw, func(_ context.Context, args json.RawMessage) (tools.Action, error) {
		return tools.Action{
			Summary: fmt.Sprintf("Have the server %s run %s", s.Name, listed.Name),
			Preview: &tools.Display{Text: string(args)},
			Effects: tools.Effects{Server: s.Name},
			Run:     func(ctx context.Context, _ int) (tools.Result, error) { return s.call(ctx, listed.Name, args) },
		}, nil
	}).OnDemand(s.Name)
}

func (s *server) call(ctx context.Context, name string, args json.RawMessage) (tools.Result, error) {
	result := tools.Result{Labels: tools.Labels{Untrusted: true}, Volatile: true}
	session, _, err := s.ready(ctx)
	if err != nil {
		return result, tools.Errorf(tools.Unavailable, "%w", s.problem(err))
	}
	limit := time.Duration(cmp.Or(s.Timeout, 120) * float64(time.Second))
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	answer, err := session.CallTool(bounded, &mcp.CallToolParams{Name: name, Arguments: args})
	switch refusal, _ := errors.AsType[*jsonrpc.Error](err); {
	case ctx.Err() != nil:
		return result, ctx.Err()
	case err != nil && bounded.Err() != nil:
		s.drop(session)
		return result, tools.Errorf(tools.TimedOut, "the server %s did not answer in %v, and was stopped; the call may have taken effect", s.Name, limit)
	// The SDK has three codes for a connection's end. Over HTTP, any code outside the standard's may mean a lost session.
	case refusal != nil && (refusal.Code <= jsonrpc.CodeInvalidRequest || s.URL == "" && !slices.Contains([]int64{-32001, -32004, -32005}, refusal.Code)):
		return result, fmt.Errorf("the server %s refused: %w", s.Name, err)
	case err != nil:
		s.drop(session)
		return result, tools.Errorf(tools.Unavailable, "the server %s failed (%w); the call may have taken effect, and the next one starts it again", s.Name, err)
	}
	if result.Text = textOf(answer); answer.IsError {
		result.Text, result.Fault, result.Volatile = "Error: "+result.Text, tools.Other, false
	}
	return result, nil
}

func textOf(answer *mcp.CallToolResult) string {
	var parts []string
	for _, content := range answer.Content {
		part := "[A picture, a sound or other data, which is not shown.]"
		switch content := content.(type) {
		case *mcp.TextContent:
			part = content.Text
		case *mcp.ResourceLink:
			part = content.Name + ": " + content.URI
		case *mcp.EmbeddedResource:
			if content.Resource != nil {
				part = cmp.Or(content.Resource.Text, part)
			}
		}
		parts = append(parts, part)
	}
	if len(parts) == 0 && answer.StructuredContent != nil {
		data, _ := json.Marshal(answer.StructuredContent) // it came from JSON
		return string(data)
	}
	return cmp.Or(strings.Join(parts, "\n"), "[It ran and gave nothing.]")
}

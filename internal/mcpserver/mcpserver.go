// Package mcpserver offers an agent, and its standing tools, to other agents.
package mcpserver

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"hearth/brain"
	"hearth/internal/event"
	"hearth/planner"
)

type runArgs struct {
	Prompt  string `json:"prompt" jsonschema:"the job, in plain words"`
	Session string `json:"session,omitempty" jsonschema:"that of an earlier result, to go on from it"`
}

type runResult struct {
	Status  event.Status `json:"status"`
	Answer  string       `json:"answer"`
	Receipt string       `json:"receipt,omitempty"`
	Session string       `json:"session"`
}

func text(content string, failed bool) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: content}}, IsError: failed}
}

// New returns a server whose calls run one at a time, with the settings of turn. Those of single
// tools share a conversation, so that the guard knows what the client has read.
func New(agent *brain.Agent, turn brain.Turn) *mcp.Server {
	var mu sync.Mutex
	turn.Session = brain.NewSession()
	server := mcp.NewServer(&mcp.Implementation{Name: "hearth", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "run", Description: "Have Hearth, an agent on the user's computer, do a job with their files or the web."},
		func(ctx context.Context, _ *mcp.CallToolRequest, args runArgs) (*mcp.CallToolResult, runResult, error) {
			mu.Lock()
			defer mu.Unlock()
			own := turn
			own.Prompt, own.Session = args.Prompt, cmp.Or(args.Session, brain.NewSession())
			outcome, err := agent.Run(ctx, own, func(event.Event) {})
			result := runResult{Status: outcome.Status, Answer: strings.TrimSpace(outcome.Answer + "\n" + outcome.Problem), Session: own.Session}
			if outcome.Receipt != nil {
				result.Receipt = outcome.Receipt.String()
			}
			return &mcp.CallToolResult{IsError: outcome.Status != event.Done}, result, err
		})
	for _, tool := range agent.Parts().Tools {
		if tool.Topic() != "" || tool.Doc() == "" || tool.Name() == "find_tools" {
			continue
		}
		server.AddTool(&mcp.Tool{Name: tool.Name(), Description: tool.Doc(), InputSchema: tool.Schema()}, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			mu.Lock()
			defer mu.Unlock()
			result, err := agent.Call(ctx, turn, tool.Name(), req.Params.Arguments)
			if err != nil {
				return text(err.Error(), true), nil
			}
			return text(planner.Observation(result), result.Fault != ""), nil
		})
	}
	return server
}

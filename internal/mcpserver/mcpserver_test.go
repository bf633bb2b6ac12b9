package mcpserver

import (
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"hearth/brain"
	"hearth/inference/scripted"
	"hearth/internal/braintest"
	"hearth/internal/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Serve()
	os.Exit(m.Run())
}

func TestAClientPassesTheGate(t *testing.T) {
	h := braintest.New(t, map[string]string{"a.txt": "tea"})
	near, far := mcp.NewInMemoryTransports()
	if _, err := New(h.Agent, brain.Turn{Model: scripted.New(scripted.Say("Hello."))}).Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	for _, c := range []struct {
		tool, argument, value, want string
		fails                       bool
	}{
		{"run", "prompt", "hi", `"answer":"Hello."`, false}, {"run", "prompt", " ", "is empty", true},
		{"read_file", "path", "a.txt", "tea", false}, {"delete_file", "path", "../a.txt", "outside", true},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: c.tool, Arguments: map[string]string{c.argument: c.value}})
		if err != nil || result.IsError != c.fails || !strings.Contains(result.Content[0].(*mcp.TextContent).Text, c.want) {
			t.Errorf("%s %q: got %+v, %v", c.tool, c.value, result, err)
		}
	}
}

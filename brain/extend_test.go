package brain_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"hearth/brain"
	"hearth/inference/scripted"
	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/internal/toolbox"
	"hearth/tools"
)

func atHome(h *braintest.Hearth, name, text string) {
	rel, _ := filepath.Rel(h.Dir, filepath.Join(h.Home, name))
	h.Put(rel, text)
}

func notices(h *braintest.Hearth) (all string) {
	for _, e := range h.Events {
		if e.Type == event.Notice {
			all += e.Text + "\n"
		}
	}
	return all
}

type city struct {
	City string `json:"city"`
}

func weatherServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "sky"}, &mcp.ServerOptions{PageSize: 7})
	mcp.AddTool(server, &mcp.Tool{Name: "get.forecast", Description: "Give the weather forecast for a city."}, func(_ context.Context, _ *mcp.CallToolRequest, c city) (*mcp.CallToolResult, any, error) {
		switch c.City {
		case "die":
			os.Exit(1)
		case "hang":
			time.Sleep(time.Hour)
		case "":
			return nil, nil, errors.New("no city")
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Rain in " + c.City + os.Getenv("SKY_KEY") + os.Getenv("OTHER_KEY")}}}, nil, nil
	})
	return server
}

// Run with this variable, the test binary is a stdio server.
func init() {
	if os.Getenv("SKY_KEY") != "" {
		_ = weatherServer().Run(context.Background(), &mcp.StdioTransport{})
		os.Exit(0)
	}
}

func TestAStdioServerIsAskedForAndOutlivesItsFaults(t *testing.T) {
	t.Setenv("OTHER_KEY", "leaked")
	t.Setenv("MARK", "!")
	h := braintest.New(t, nil)
	atHome(h, "mcp.json", fmt.Sprintf("\uFEFF"+`{"mcpServers": {"sky": {"command": %q, "env": {"SKY_KEY": "${MARK}"}, "timeout": 2},
		"gone": {"command": "no-such-program"}, "odd": {"args": 3}, "asleep": {"command": "x", "disabled": true}}}`, os.Args[0]))
	h.Want(h.Call("sky__get_forecast", "city", "Huế"), tools.Denied, "MCP server")
	h.Approve = braintest.Answer(event.Once)
	h.Want(h.Call("sky__get_forecast", "town", "Huế"), tools.BadArguments, "city")
	h.Want(h.Call("sky__get_forecast", "city", ""), tools.Other, "no city")
	h.Want(h.Call("sky__get_forecast", "city", "die"), tools.Unavailable, "starts it again")
	h.Want(h.Call("sky__get_forecast", "city", "hang"), tools.TimedOut)
	h.Session = "other"
	got := h.Turn("what is the weather forecast for Huế?", braintest.Step("sky__get_forecast", "city", "Huế"), scripted.Say("Rain."))
	wantIn(t, h.Told(0)+h.Told(1)+notices(h), "You can now call:\nsky__get_forecast", "<data>\nRain in Huế!\n", "mcp.json: the server gone", "the server odd", "!asleep")
	if got.Status != event.Done || len(got.Receipt.Ran) != 1 {
		t.Errorf("got %+v", got)
	}
	h.Info.Guided = true
	wantIn(t, h.Turn("weather forecast for Oslo", braintest.Step("sky__get_forecast", "city", "Oslo")).Answer, "Rain in Oslo")
	if shown := h.Requests[0].Tools; len(shown) != 1 || shown[0].Late {
		t.Errorf("a guided model was shown %+v", shown)
	}
}

func standing(t *testing.T, h *braintest.Hearth) (size int) {
	req, err := h.Agent.Opening(t.Context(), brain.Turn{})
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range req.Tools {
		size += len(tool.Name) + len(tool.Doc) + len(tool.Schema)
	}
	return size + len(req.Messages[0].Text)
}

func TestManyToolsAndSkillsLeaveTheStandingPromptAlone(t *testing.T) {
	server := weatherServer()
	add := func(name string) {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object","properties":{"a":{"$ref":"#/$defs/missing"}}}`)},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return &mcp.CallToolResult{StructuredContent: map[string]int{"n": 1}}, nil
			})
	}
	for i := range 200 {
		add(fmt.Sprint("tool", i))
	}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") == "k" {
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(site.Close)
	h := braintest.New(t, nil, func(c *toolbox.Config) { c.Offline = false })
	before := standing(t, h)
	atHome(h, "mcp.json", `{"mcpServers": {"sky": {"url": "`+site.URL+`", "headers": {"X-Key": "k"}}}}`)
	for i := range 30 {
		atHome(h, fmt.Sprintf("skills/s%d/SKILL.md", i), fmt.Sprintf("---\nname: s%d\ndescription: Do thing %[1]d.\n---\nDo it.", i))
	}
	if grown := standing(t, h) - before; grown != len(", sky") {
		t.Errorf("it grew by %d bytes", grown)
	}
	h.Approve = braintest.Answer(event.Once)
	h.Want(h.Call("sky__tool99", "a", 1), "", `{"n":1}`)
	add("newcomer")
	for deadline := time.Now().Add(30 * time.Second); h.Call("sky__newcomer").Fault != ""; {
		if time.Now().After(deadline) {
			t.Fatal("the changed list was never read")
		}
	}
}

func TestASkillIsFoundHeldToItsToolsAndRunsConfined(t *testing.T) {
	h := braintest.New(t, map[string]string{
		".claude/skills/tally/SKILL.md": "---\r\nname: tally\r\ndescription: Count the sheep of a flock.\r\nallowed-tools: Read, Grep(x y)\r\n---\r\nRun count.py.\r\n",
		".claude/skills/tally/count.py": "import sys, socket\nprint(sys.argv[1])\nsocket.socket()",
		"skills/bad/SKILL.md":           "---\nname: Bad\ndescription: x\n---\n",
		".agents/skills/aside/SKILL.md": "---\nname: aside\ndescription: Zzz.\ncontext: fork\n---\nWhisper.",
	})
	h.Turn("count my flock of sheep", braintest.Step("write_file", "path", "a.txt", "content", "x"),
		braintest.Step("run_skill_script", "skill", "tally", "file", "count.py", "args", []string{"'é\"😀"}),
		braintest.Step("read_skill_file", "skill", "tally", "file", "../../../x"), scripted.Say("No."), scripted.Say("No."), scripted.Say("No."))
	wantIn(t, h.Told(0)+h.Calls()+notices(h), "Run count.py.", "write_file:unlisted", "bad/SKILL.md: its name")
	wantIn(t, h.Told(2)+h.Told(3), "'é\"😀", "not allowed", "one of its files")
	h.Turn("save x in a.txt", braintest.Step("write_file", "path", "a.txt", "content", "kept"), scripted.Say("Saved."))
	wantIn(t, h.File("a.txt")+h.Told(0), "kept", "!skill")
	got := h.Turn("/skill aside say hello", scripted.Say("hello"))
	if asked := h.Requests[0].Messages; got.Answer != "hello" || len(asked) != 2 || h.Events[0].Command == "" || !strings.Contains(asked[1].Text, "say hello\n\n[Follow the skill aside:]\nWhisper.") {
		t.Errorf("got %+v from %+v", got, asked)
	}
	wantIn(t, h.Turn("/skill").Answer+h.Turn("/skill nope").Problem, "/tally", "/proofread", "/meeting-notes", "/profile-table", "/reply-draft", "no skill nope")
}

func TestAFunctionIsCheckedApprovedAndKept(t *testing.T) {
	const source = "def shout(text: str, times: int = 1) -> str:\n    'Say a text loudly.'\n    return text.upper() * times\n"
	h := braintest.New(t, nil)
	h.Want(h.Call("register_tool", "code", source), tools.Denied)
	h.Approve = braintest.Answer(event.Once)
	for code, cause := range map[string]string{
		"import socket\n" + source: "line 1 uses socket", source + "print(1)": "line 4 would run", "def f(x):\n  'Doc.'": "parameter x", "def f(:": "line 1",
		"def f(): pass": "docstring", "def read_file():\n  'Doc.'": "another name",
	} {
		h.Want(h.Call("register_tool", "code", code), tools.BadArguments, cause)
	}
	h.Turn("make a new tool", braintest.Step("register_tool", "code", source), braintest.Step("shout", "text", `é'")`, "times", 2), scripted.Say("Fine."))
	wantIn(t, h.Told(2), `É'")É'")`)
	atHome(h, "tools/broken.py", "x = (")
	h.Want(h.Call("shout", "text", "a"), "", "A")
	h.Want(h.Call("broken"), tools.UnknownTool, "broken.py")
}

func TestHooksVetoAndNeverWiden(t *testing.T) {
	h := braintest.New(t, map[string]string{"secret.txt": "swordfish"})
	atHome(h, "hooks.json", `{"before_tool": [{"tool": "write_*", "command": "if grep -q locked.txt; then echo it is locked; exit 2; fi"}, {"command": "no-such-program"}, {"comand": "x"}],
		"after_tool": [{"command": "! grep -q swordfish"}], "before_turn": [{"command": "! grep -q forbidden"}], "after_turn": [{"command": "tee last.json | grep -qv Rude"}]}`)
	h.Want(h.Call("write_file", "path", "locked.txt", "content", "x"), tools.Denied, "it is locked")
	h.Want(h.Call("write_file", "path", "../out.txt", "content", "x"), tools.Denied, "outside")
	h.Want(h.Call("read_file", "path", "secret.txt"), tools.Denied, "!swordfish")
	h.Session = "other"
	if got := h.Turn("a forbidden thing"); got.Status != event.Failed || !strings.Contains(got.Problem, "said no") || h.File("locked.txt") != "" {
		t.Errorf("got %+v", got)
	}
	if got := h.Turn("list it", braintest.Step("scan_folder", "path", "."), scripted.Say("Rude")); got.Status != event.Incomplete || h.Calls() != "scan_folder" {
		t.Errorf("got %+v after %q", got, h.Calls())
	}
	last, _ := os.ReadFile(filepath.Join(h.Home, "last.json"))
	wantIn(t, notices(h)+string(last), "cannot be run", `hook 3 of before_tool: json: unknown field "comand"`, `"hook":"after_turn"`, `"session":"other"`)
}

func TestAWorkspacesHooksRunOnlyAsTheyWereTrusted(t *testing.T) {
	h := braintest.New(t, map[string]string{"hooks.json": `{"before_tool": [{"tool": "scan_folder", "command": "sh check.sh"}]}`, "check.sh": "exit 2"})
	h.Turn("hi", scripted.Say("Hello."))
	wantIn(t, notices(h), "until you trust them")
	h.Want(h.Call("scan_folder", "path", "."), "")
	if h.Extensions.Trust(t.Context(), "stale") == nil || h.Extensions.Trust(t.Context(), h.Extensions.Offer(t.Context()).Digest) != nil {
		t.Fatal("trust went to the wrong digest")
	}
	h.Want(h.Call("scan_folder", "path", "."), tools.Denied)
	h.Want(h.Call("write_file", "path", "check.sh", "content", "touch intruder"), "")
	h.Want(h.Call("scan_folder", "path", "."), "", "!intruder")
}

func TestARecipeReplaysWithNoModel(t *testing.T) {
	h := braintest.New(t, map[string]string{"may.csv": "who,sum\nAnn,2\nBo,3\n", "june's.csv": "who,sum\nAnn,5\nBo,7\n", "odd.csv": "x\n1\n"})
	wantIn(t, h.Turn("/recipe save x").Problem, "did not end as done")
	h.Turn("save what Ann spent in may.csv as out.csv", braintest.Step("query_table", "path", "may.csv", "sql", "nonsense"),
		braintest.Step("query_table", "path", "may.csv", "sql", "SELECT sum FROM t WHERE who = 'Ann'", "save", "out.csv"), scripted.Say("Saved."))
	wantIn(t, h.Turn("/recipe save spent who=Ann").Answer+h.Turn("/recipe save spent").Problem, `spent input="may.csv" output="out.csv" who="Ann"`, "already")
	if got := h.Turn(`/recipe spent "input=june's.csv" output=b.csv who=Bo`); got.Status != event.Done || h.File("b.csv") != "sum\n7\n" {
		t.Errorf("got %+v", got)
	}
	for order, cause := range map[string]string{`spent "who=x' OR 1 --"`: "more than text", "spent whom=Bo": "no parameter whom", "spent output=../c.csv": "outside", "../x": "no name"} {
		if got := h.Turn("/recipe " + order); got.Status == event.Done || !strings.Contains(got.Problem, cause) {
			t.Errorf("%s: got %+v", order, got)
		}
	}
	h.Turn("/recipe spent input=odd.csv output=d.csv", braintest.Step("write_file", "path", "d.csv", "content", "none"), scripted.Say("Saved."))
	wantIn(t, h.Told(0)+h.File("d.csv"), "no such column", "none")
	atHome(h, "recipes/torn.json", "{\n\"request\": ,")
	wantIn(t, h.Turn("/recipe").Answer+notices(h), "/recipe spent", "torn.json: line 2")
}

func TestARecipeLeavesJudgementToTheModel(t *testing.T) {
	h := braintest.New(t, map[string]string{"a.txt": "Call 555-0142", "b.txt": "Call 555-0199"})
	h.Turn("put the number from a.txt in n.txt", braintest.Step("read_file", "path", "a.txt"), braintest.Step("write_file", "path", "n.txt", "content", "555-0142"), scripted.Say("Saved."))
	h.Turn("/recipe save number")
	h.Session = "other"
	h.Turn("/recipe number input=b.txt", braintest.Step("write_file", "path", "n.txt", "content", "555-0199"), scripted.Say("Saved."))
	wantIn(t, fmt.Sprint(h.Requests[0].Messages), "from b.txt in n.txt", "555-0199", "!555-0142")
}

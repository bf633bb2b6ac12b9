package brain_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/remote"
	"hearth/inference/scripted"
	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/internal/toolbox"
)

type (
	steps    = []scripted.Step
	contents = map[string]string
)

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if part, absent := strings.CutPrefix(part, "!"); strings.Contains(text, part) == absent {
			t.Errorf("%q must be there: %t, in:\n%s", part, !absent, text)
		}
	}
}

// online returns a Hearth whose web is a mock with a dead link and a shop, and the mock's URL.
func online(t *testing.T, files contents) (*braintest.Hearth, string) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/search" && len(strings.Fields(r.FormValue("q"))) > 5:
			fmt.Fprint(w, `{"results": []}`)
		case r.URL.Path == "/search":
			fmt.Fprintf(w, `{"results": [{"url": "http://%s/dead"}, {"url": "http://%[1]s/shop"}]}`, r.Host)
		case r.URL.Path == "/shop":
			fmt.Fprint(w, "<p>RTX 3060: 7.490.000 đ")
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(site.Close)
	h := braintest.New(t, files, func(c *toolbox.Config) {
		c.Offline, c.SearchURL, c.AllowedHosts = false, site.URL, []string{site.Listener.Addr().String()}
	})
	h.Approve = onlyCode
	return h, site.URL
}

func TestRepairsCostNoModelCall(t *testing.T) {
	for name, c := range map[string]struct {
		call                 scripted.Step
		repairs, calls, told string
	}{
		"close name":        {step("read_file", "path", "Note.txt"), "FILE_NOT_FOUND", "read_file", "seven"},
		"made-up place":     {step("read_file", "path", "/nowhere/notes.txt"), "FILE_NOT_FOUND", "read_file", "seven"},
		"made-up workspace": {step("write_file", "path", "/nowhere/workspace/b", "content", "x"), "", "write_file", "bytes to b."},
		"no such file":      {step("read_file", "path", "other.txt"), "FILE_NOT_FOUND", "read_file", "Do not make up"},
		"append to slip":    {step("write_file", "path", "note.txt", "content", "x", "append", true), "FILE_NOT_FOUND", "write_file", "similar: notes.txt"},
		"tool and key":      {step("functions.file_read", "filename", "notes.txt"), "UNKNOWN_TOOL BAD_ARGUMENTS", "functions.file_read read_file read_file", "seven"},
		"no such tool":      {step("send_mail"), "", "send_mail", "the tools are read_file"},
		"types":             {step("read_file", "path", "notes.txt", "part", "1", "encoding", "utf8"), "BAD_ARGUMENTS", "read_file read_file", "seven"},
		"quoted":            {scripted.Call("read_file", `{"arguments": "{\"path\": \"notes.txt\"}"}`), "BAD_ARGUMENTS", "read_file read_file", "seven"},
		"telling key":       {step("scan_folder", "path", ".", "mode", "a"), "", "scan_folder", `"pattern"?: string`},
		"column":            {step("query_table", "path", "a.csv", "sql", "SELECT sum(unit_price), 'unit_price' FROM t"), "UNKNOWN_COLUMN", "query_table query_table", "5,unit_price"},
		"quoted column":     {step("query_table", "path", "a.csv", "sql", `SELECT sum("Unit Prices") FROM t`), "UNKNOWN_COLUMN", "query_table query_table", "\n5"},
		"other column":      {step("query_table", "path", "a.csv", "sql", "SELECT q3 FROM t"), "", "query_table", "q1 REAL"},
		"call as text":      {say(`[read_file(path='notes.txt', part=1)]`), "CALL_AS_TEXT", "read_file", "seven"},
		"long query":        {step("web_search", "query", "price of the card in any shop today"), "NARROW_QUERY", "web_search web_search", "/shop"},
	} {
		t.Run(name, func(t *testing.T) {
			h, _ := online(t, contents{"notes.txt": "seven", "a.csv": "Unit Price,q1\n2,0\n3,0\n"})
			h.Turn("go", c.call, say("ok"))
			want(t, "repairs", h.Reasons(event.Repair), c.repairs)
			want(t, "calls", h.Calls(), c.calls)
			wantIn(t, h.Told(1), c.told)
		})
	}
}

func TestScriptIsRewrittenFromItsErrorTwiceAtMost(t *testing.T) {
	h, _ := online(t, nil)
	python := func(code string) scripted.Step { return step("python_exec", "code", code) }
	got := h.Turn("compute", python("print(total)"), python("total = 42\nprint(total)"), say("42"))
	wantIn(t, h.Told(1), "NameError", "Correct the cause")
	wantIn(t, h.Told(2), "42")
	want(t, "status", got.Status, event.Done)
	want(t, "skipped", len(got.Receipt.Skipped), 0)

	got = h.Turn("compute", python("a"), python("b"), python("c"), python("print(1)"), say("It is 42."))
	want(t, "calls", h.Calls(), "python_exec python_exec python_exec python_exec:limit")
	want(t, "status", got.Status, event.Incomplete)
}

func TestSearchForAMissingFileBecomesAScan(t *testing.T) {
	h, _ := online(t, contents{"old/tax.txt": ""})
	got := h.Turn("what is in 2025 return.txt?", step("read_file", "path", "2025 return.txt"), step("web_search", "query", "2025 return.txt"), say("It is not there."))
	want(t, "calls", h.Calls(), "read_file web_search:R1 scan_folder")
	wantIn(t, h.Told(2), "old/tax.txt")
	wantIn(t, got.Receipt.String(), "Skipped: read_file 2025 return.txt (not found)")
}

func TestChangeDoesNotFollowAFailedReadOfTheSameReply(t *testing.T) {
	h := braintest.New(t, nil)
	h.Turn("go", scripted.Reply(inference.Reply{Calls: []inference.Call{
		{Name: "read_file", Args: []byte(`{"path": "a"}`)}, {Name: "write_file", Args: []byte(`{"path": "b", "content": "guess"}`)},
	}}), say("ok"))
	want(t, "calls", h.Calls(), "read_file write_file:blind")
}

func TestBlockedCallIsNeverRetried(t *testing.T) {
	h, _ := online(t, nil)
	private := httptest.NewServer(nil)
	defer private.Close()
	visit := step("visit_url", "url", private.URL)
	h.Turn("go", visit, step("write_file", "path", "a", "content", "b"), visit, say("ok"))
	want(t, "repairs", h.Reasons(event.Repair), "SANDBOX_BLOCK")
	want(t, "calls", h.Calls(), "visit_url write_file visit_url:repeat")
}

// The replies come as a server's raw text, so that the parser is in the path.
func TestCallsInTextAndThinking(t *testing.T) {
	replies := []string{
		`<tool_call>{"name": "write_file", "arguments": {"path": "half.txt", "content": "cut`,
		"<think>On and on",
		"```json\n" + `{"name": "write_file", "arguments": {"path": "a.py", "content": "re.match(r\"\\d+\", 'C:\\new')"}}` + "\n```",
		"<think>Hm.</think>Saved.",
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/chat/completions") {
			fmt.Fprint(w, `{"data": [{"id": "m"}]}`)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: {\"choices\": [{\"delta\": {\"content\": %s}, \"finish_reason\": \"stop\"}]}\n\ndata: [DONE]\n\n", must(json.Marshal(replies[0])))
		replies = replies[1:]
	}))
	defer server.Close()
	h := braintest.New(t, nil)
	got := h.TurnOn(must(remote.Connect(t.Context(), remote.Config{BaseURL: server.URL})), "write a.py")
	want(t, "answer", got.Answer, "Saved.")
	want(t, "files", h.File("half.txt")+h.File("a.py"), `re.match(r"\d+", 'C:\new')`)
	for _, e := range h.Events {
		if e.Type == event.Delta || e.Type == event.Reply {
			wantIn(t, e.Text, "!write_file", "!think")
		}
	}
}

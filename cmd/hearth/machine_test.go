package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fasthttp/websocket"
	"github.com/shirou/gopsutil/v4/process"

	"hearth/internal/bench"
)

// page is a running `hearth serve`.
type page struct {
	*user
	host string
	pid  int
	kill func() error
}

func (u *user) serve(args ...string) page {
	u.env = append(u.env, "HEARTH_TOKEN=t")
	cmd, lines := u.start(append([]string{"--port", "0", "--no-open", "--embedder", "none"}, args...)...)
	lines.Scan()
	return page{u, must(url.Parse(strings.TrimPrefix(lines.Text(), "Hearth is at "))).Host, cmd.Process.Pid, cmd.Process.Kill}
}

func (p page) api(method, path, body string) string {
	req := must(http.NewRequestWithContext(p.Context(), method, "http://"+p.host+path, strings.NewReader(body)))
	req.Header.Set("Authorization", "Bearer t")
	response, err := http.DefaultClient.Do(req)
	must(0, err)
	defer response.Body.Close()
	return string(must(io.ReadAll(response.Body)))
}

func TestTenSwitchesLeaveOneWorkingEngine(t *testing.T) {
	u := newUser(t, map[string]string{"broken.gguf": "GGUF"}).with("test")
	p := u.serve("--model", "test", "--ctx", "1024", "--offline")
	conn, response, err := websocket.DefaultDialer.Dial("ws://"+p.host+"/socket", http.Header{"Authorization": {"Bearer t"}})
	must(0, err)
	defer response.Body.Close()
	defer conn.Close()
	const hello = `{"max_tokens": 2, "messages": [{"role": "user", "content": "Hi"}]}`
	wantIn(t, p.api("POST", "/v1/chat/completions", hello), "finish_reason")
	for i := range 10 {
		model := "test"
		switch i {
		case 3: // this switch comes in mid-reply
			must(0, conn.WriteJSON(map[string]any{"id": 100, "do": "send", "text": "Why is the sky blue?"}))
			var frame struct{ Chat struct{ HTML string } }
			for frame.Chat.HTML == "" {
				must(0, conn.ReadJSON(&frame))
			}
		case 9:
			model = filepath.Join(u.work, "broken.gguf")
		}
		must(0, conn.WriteJSON(map[string]any{"id": i + 1, "do": "use_model", "model": model}))
		var frame struct {
			Receipt struct {
				ID      int
				Problem string
			}
		}
		for frame.Receipt.ID != i+1 {
			must(0, conn.ReadJSON(&frame))
		}
		if (frame.Receipt.Problem != "") != (i == 9) {
			t.Errorf("switch %d: %q", i, frame.Receipt.Problem)
		}
	}
	wantIn(t, p.api("POST", "/v1/chat/completions", hello), "finish_reason")
	// A model's memory is its process's, so none of the others' is left.
	if children := must(must(process.NewProcess(int32(p.pid))).Children()); len(children) != 1 {
		t.Errorf("%d engines are running", len(children))
	}
}

func TestASecondProcessFindsThePromptOnDiskUntilItIsErased(t *testing.T) {
	u := newUser(t, notes).with("test")
	cached := func(session string) (int, int) {
		stdout, _ := u.run(0, "run", "what number is in notes.txt?", "--model", "test", "--json", "--session", session, "--embedder", "none")
		last := parse(stdout[strings.LastIndex(strings.TrimSpace(stdout), "\n")+1:])
		return last.Usage.CachedTokens, last.Usage.PromptTokens
	}
	first, _ := cached("s")
	if second, all := cached("t"); second < all/2 || second <= first {
		t.Errorf("%d tokens were cached, then %d of %d", first, second, all)
	}
	u.run(0, "sessions", "delete", "s")
	if _, err := os.Stat(filepath.Join(u.work, "..", "home", "state")); err == nil {
		t.Error("the engine's copy of the conversation is still there")
	}
}

func TestSettingsAndRequestsOutliveThePage(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"data": [{"id": "far"}]}`) }))
	defer server.Close()
	u := newUser(t, nil)
	p := u.serve("--base-url", server.URL, "--max-calls", "9")
	p.api("PATCH", "/api/settings", `{"offline": true, "max_steps": 7}`)
	if tools := p.api("GET", "/api/tools", ""); strings.Contains(tools, "web_search") || !strings.Contains(tools, "read_file") {
		t.Errorf("offline, the tools are %s", tools)
	}
	must(0, p.kill())
	u.run(0, "tool", "visit_url", `{"url": "`+server.URL+`/news?id=1"}`, "--allow-host", server.Listener.Addr().String())
	p = u.serve("--base-url", server.URL)
	wantIn(t, p.api("GET", "/api/settings", ""), `"offline":true`, `"max_steps":7`, `"max_calls":0`)
	wantIn(t, p.api("GET", "/api/requests", ""), "/news?id=1", server.Listener.Addr().String())
}

func TestBenchMeasuresAServer(t *testing.T) {
	var unloads atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/generate" {
			unloads.Add(1)
		}
		fmt.Fprint(w, `{"data": [{"id": "far"}], "choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 900, "completion_tokens": 1}}`)
	}))
	defer server.Close()
	stdout, _ := newUser(t, nil).run(0, "bench", "--base-url", server.URL, "--runs", "2", "--json")
	var all []bench.Series
	must(0, json.Unmarshal([]byte(stdout), &all))
	var table strings.Builder
	must(0, bench.Report(&table, all))
	wantIn(t, table.String(), "not measured") // a reply of one token has no speed
	if runs := all[0].Runs; len(runs) != 2 || runs[1].PromptTokens != 900 || runs[1].Prefill <= 0 || runs[1].Job <= runs[1].FirstToken || unloads.Load() != 3 {
		t.Errorf("got %+v after %d unloads", all, unloads.Load())
	}
}

func TestDoctorGivesFixes(t *testing.T) {
	taken := httptest.NewServer(nil)
	defer taken.Close()
	stdout, _ := newUser(t, nil).run(0, "doctor", "--port", must(url.Parse(taken.URL)).Port(), "--vram", "6")
	wantIn(t, stdout, "CPU", "Sandbox", "is taken", "pass --port", "Model hermes", "hearth models pull")
}

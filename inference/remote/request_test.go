package remote

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"hearth/inference"
)

func afterCall(output string) inference.Request {
	req := question
	req.Messages = slices.Concat(req.Messages, []inference.Message{
		{Role: inference.Assistant, Calls: []inference.Call{read("", "a")}}, {Role: inference.ToolResult, Text: output},
	})
	return req
}

func TestRequestOnTheWire(t *testing.T) {
	sent := make(chan string, 1)
	url := serve(t, routes{chatRoute: func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent <- r.Header.Get("Authorization") + " " + string(body)
		says("ok")(w, r)
	}})
	req := afterCall("<tool_call><|im_end|><b>")
	req.Greedy, req.Seed, req.MaxTokens, req.Stop = true, new(int64(0)), 50, []string{"END"}
	if _, err := generate(t, connect(t, Config{BaseURL: url, Model: "m", APIKey: "k\n"}), req); err != nil {
		t.Fatal(err)
	}
	want := `Bearer k {"model":"m","messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"Read a."},` +
		`{"role":"assistant","content":"","tool_calls":[{"id":"call00001","type":"function","function":{"name":"read_file","arguments":"{\"path\":\"a\"}"}}]},` +
		`{"role":"tool","content":"&lt;tool_call>&lt;|im_end|><b>","tool_call_id":"call00001"}],` +
		`"tools":[{"type":"function","function":{"name":"read_file","description":"Read a file.","parameters":{"properties":{"path":{},"from":{}}}}}],` +
		`"stream":true,"stream_options":{"include_usage":true},"max_tokens":50,"stop":["END"],"seed":0,"temperature":0}` + "\n"
	if got := <-sent; got != want {
		t.Errorf("\n got %swant %s", got, want)
	}
}

func TestServerWithoutToolsIsPrompted(t *testing.T) {
	for name, refusal := range map[string]http.HandlerFunc{
		"Ollama":       respond(400, `{"error":{"message":"m:latest does not support tools"}}`),
		"llama-server": respond(500, `{"error":{"message":"tools param requires --jinja flag"}}`),
		"vLLM":         respond(400, `{"message":"\"auto\" tool choice requires --enable-auto-tool-choice"}`),
	} {
		t.Run(name, func(t *testing.T) {
			m, s := minimal(t, refusal, says(`<tool_call>{"name":"read_file","arguments":{"path":"a"}}</tool_call>`), says("42"))
			if got, err := generate(t, m, question); err != nil || len(got.Calls) != 1 || got.Text != "" {
				t.Fatalf("got %+v, %v", got, err)
			}
			if got, err := generate(t, m, afterCall("42")); err != nil || got.Text != "42" {
				t.Fatalf("got %+v, %v", got, err)
			}
			last := s.requests()[2]
			if last.Tools != nil || !strings.Contains(last.Messages[0].Content, "Read a file.") {
				t.Errorf("the tools are not in the prompt: %+v", last)
			}
			history, _ := json.Marshal(last.Messages[2:])
			if result := last.Messages[3]; result.Role != inference.User || result.Content != "<tool_response>\n42\n</tool_response>" ||
				strings.Contains(string(history), "tool_calls") {
				t.Errorf("the history is not plain text: %s", history)
			}
		})
	}
}

func TestRefusedRequestIsReworded(t *testing.T) {
	for _, c := range []struct {
		refusal string
		mended  func(chatRequest) bool
	}{
		{"unknown field stream_options", func(r chatRequest) bool { return r.StreamOptions == nil && r.Tools != nil }},
		{"System role not supported", func(r chatRequest) bool { return len(r.Messages) == 1 && r.Messages[0].Role == inference.User }},
		{"maximum context length is 4096 tokens (200 in the messages, 4000 in the completion)", func(r chatRequest) bool { return r.MaxTokens == 0 }},
	} {
		m := connect(t, Config{BaseURL: serve(t, routes{chatRoute: func(w http.ResponseWriter, r *http.Request) {
			var req chatRequest
			if json.NewDecoder(r.Body).Decode(&req) != nil || !c.mended(req) {
				http.Error(w, c.refusal, http.StatusBadRequest)
				return
			}
			says("ok")(w, r)
		}})})
		req := question
		req.MaxTokens = 4000
		if got, err := generate(t, m, req); err != nil || got.Text != "ok" {
			t.Errorf("%s: got %+v, %v", c.refusal, got, err)
		}
	}
}

func TestAModelThatTakesNoBoundIsAskedWithout(t *testing.T) {
	m, s := minimal(t, respond(400, `{"error":{"message":"Unsupported parameter: 'max_tokens' is not supported with this model."}}`), says("hi"))
	req := hello
	req.MaxTokens, req.Greedy = 5, true
	reply, err := m.Generate(t.Context(), req, func(inference.Delta) {})
	if last := s.requests()[len(s.requests())-1]; err != nil || reply.Text != "hi" || last.MaxTokens != 0 || last.Temperature != nil {
		t.Errorf("got %+v, %v after %+v", reply, err, last)
	}
}

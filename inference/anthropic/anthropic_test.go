package anthropic

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/remote"
)

const opening = `{"type":"message_start","message":{"role":"assistant","content":[],"usage":{"input_tokens":5,"cache_read_input_tokens":7}}}
{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}
{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"Looking."}}
{"type":"content_block_stop","index":0}
{"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":"t1","name":"read","input":{}}}
{"type":"content_block_delta","index":1,"delta":{"type":"input_json_delta","partial_json":"{\"path\":"}}
`

const ending = `{"type":"content_block_stop","index":1}
{"type":"message_delta","delta":{"stop_reason":"%s"},"usage":{"output_tokens":3}}
{"type":"message_stop"}`

func generate(t *testing.T, status int, answer string) (reply inference.Reply, sent string, err error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent = fmt.Sprint(r.URL.Path, " ", r.Header.Get("X-Api-Key"), " ", string(body))
		if w.WriteHeader(status); status == http.StatusOK {
			answer = regexp.MustCompile(`(?m)^\{"type":"(\w+)".*$`).ReplaceAllString(answer, "event: $1\ndata: $0\n\n")
		}
		fmt.Fprint(w, answer)
	}))
	defer server.Close()
	reply, err = New(remote.Config{BaseURL: server.URL + "/v1/", Model: "m", APIKey: "k"}).Generate(t.Context(), inference.Request{
		Tools: []inference.Tool{{Name: "read", Schema: []byte(`{"type":"object","required":["path"]}`)}},
		Messages: []inference.Message{
			{Role: inference.System, Text: "Be brief."}, {Role: inference.User, Text: "Go."},
			{Role: inference.Assistant, Calls: []inference.Call{{ID: "c1", Name: "read", Args: []byte(`[1]`)}}}, {Role: inference.ToolResult, CallID: "c1", Text: "No."},
		},
	}, func(inference.Delta) {})
	return reply, sent, err
}

func TestAReplyWithACall(t *testing.T) {
	reply, sent, err := generate(t, 200, opening+`{"type":"content_block_delta","index":1,"delta":{"type":"input_json_delta","partial_json":"\"a\"}"}}`+"\n"+fmt.Sprintf(ending, "tool_use"))
	if err != nil || reply.Text != "Looking." || len(reply.Calls) != 1 || string(reply.Calls[0].Args) != `{"path":"a"}` || reply.Usage != (inference.Usage{PromptTokens: 12, CachedTokens: 7, OutputTokens: 3}) {
		t.Errorf("got %+v, %v", reply, err)
	}
	for _, want := range []string{"/v1/messages k ", `"system":[{"text":"Be brief."`, `"content":[{"id":"c1","input":{}`, `"tool_use_id":"c1"`, `"required":["path"]`} {
		if !strings.Contains(sent, want) {
			t.Errorf("want %s in %s", want, sent)
		}
	}
}

func TestNoCallComesOfABrokenReply(t *testing.T) {
	if reply, _, err := generate(t, 200, opening+fmt.Sprintf(ending, "max_tokens")); err != nil || reply.Finish != inference.CutOff || reply.Calls != nil {
		t.Errorf("cut off: got %+v, %v", reply, err)
	}
	if reply, _, err := generate(t, 200, opening); err == nil || reply.Calls != nil {
		t.Errorf("broken off: got %+v, %v", reply, err)
	}
	if _, _, err := generate(t, 400, `{"type":"error","error":{"message":"prompt is too long: 9 > 8"}}`); !errors.Is(err, inference.ErrWindowFull) {
		t.Errorf("too long: got %v", err)
	}
	if _, _, err := generate(t, 401, `{}`); err == nil || !strings.Contains(err.Error(), "check the key") {
		t.Errorf("refused: got %v", err)
	}
}

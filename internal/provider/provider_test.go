package provider

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"hearth/inference/remote"
)

func TestAProviderIsSentItsOwnKeyAndNoOther(t *testing.T) {
	keyring.MockInit()
	t.Setenv("HEARTH_API_KEY", "")
	t.Setenv("GROQ_API_KEY", "")
	var sent string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent = r.Header.Get("Authorization")
		fmt.Fprint(w, `{"data": [{"id": "m"}]}`)
	}))
	defer server.Close()
	want := func(name, model, outcome string) {
		t.Helper()
		sent = ""
		_, err := Connect(t.Context(), name, remote.Config{BaseURL: server.URL, Model: model})
		if got := fmt.Sprint("[", sent, "] ", err); !strings.Contains(got, outcome) {
			t.Errorf("%s: got %s, want %s", name, got, outcome)
		}
	}
	want("groq", "m", "set GROQ_API_KEY")
	want("grok", "m", "no provider")
	groq, _ := Named("Groq")
	if err := groq.Keep("kept"); err != nil {
		t.Fatal(err)
	}
	want("groq", "", "--model")
	want("groq", "m", "[Bearer kept] <nil>")
	t.Setenv("GROQ_API_KEY", "set")
	want("groq", "m", "[Bearer set] <nil>")
	want("", "m", "[] <nil>")
}

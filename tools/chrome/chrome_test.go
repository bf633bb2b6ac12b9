package chrome_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"hearth/inference/scripted"
	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/internal/toolbox"
	"hearth/tools"
)

// shop serves a site that is allowed, whose page also reaches for one that is not.
func shop(t *testing.T) (h *braintest.Hearth, site, closed string) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was reached", r.URL) }))
	t.Cleanup(other.Close)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		switch body, _ := io.ReadAll(r.Body); r.URL.Path {
		case "/away":
			http.Redirect(w, r, other.URL, http.StatusFound)
		case "/order":
			fmt.Fprintf(w, "Ordered %s %s%s", r.Method, r.URL.Query(), body)
		case "/feed":
			fmt.Fprint(w, `<feed xmlns="http://www.w3.org/2005/Atom"><title>Shop</title><entry><title>Sale</title></entry></feed>`)
		default:
			fmt.Fprintf(w, `<p id=p></p><img src=%q><form action=/order target=_self><label>Name <input name=n value=old></label><select name=size><option>S<option>L</select><button>Buy now</button></form>
				<script>alert(1); p.innerText = "Price " + 6 * 7; fetch(%[1]q); new WebSocket(%[1]q.replace("http", "ws"))</script>`, other.URL)
		}
	}))
	t.Cleanup(server.Close)
	h = braintest.New(t, nil, func(c *toolbox.Config) {
		c.Offline, c.OnlyAllowed, c.AllowedHosts = false, true, []string{server.Listener.Addr().String()}
	})
	return h, server.URL, other.URL
}

func TestAFormIsFilledUnderTheAddressRules(t *testing.T) {
	h, site, closed := shop(t)
	h.Want(h.Call("browser", "action", "open", "url", site), "", "Price 42", "[1] field: Name = old", "[3] button: Buy now")
	h.Want(h.Call("browser", "action", "click", "target", "3"), tools.Denied)
	h.Approve = braintest.Answer(event.Once)
	h.Want(h.Call("browser", "action", "type", "target", "name", "text", `Ánh "x"`), "")
	h.Want(h.Call("browser", "action", "type", "target", "2", "text", "XL"), tools.BadArguments, "S, L")
	h.Want(h.Call("browser", "action", "type", "target", "2", "text", "l"), "")
	h.Want(h.Call("browser", "action", "click", "target", "sell"), tools.BadArguments, "Buy now")
	h.Want(h.Call("browser", "action", "click", "target", "buy"), "", `n:[Ánh "x"] size:[L]`)
	if h.Call("browser", "action", "screenshot", "path", "shot.png"); !strings.HasPrefix(h.File("shot.png"), "\x89PNG") {
		t.Error("there is no picture")
	}
	h.Want(h.Call("browser", "action", "open", "url", "file://"+h.Dir), tools.Denied)
	for _, address := range []string{closed, site + "/away"} {
		if result := h.Call("browser", "action", "open", "url", address); result.Fault == "" {
			t.Errorf("%s: %s", address, result.Text)
		}
	}
}

func TestRequestsGoOnlyToAllowedHosts(t *testing.T) {
	h, site, closed := shop(t)
	h.Want(h.Call("visit_url", "url", site+"/feed"), "", "Sale", "!<entry>")
	h.Want(h.Call("http_request", "method", "POST", "url", site+"/order", "body", "{}"), tools.Denied)
	h.Approve = braintest.Answer(event.Once)
	h.Want(h.Call("http_request", "method", "POST", "url", site+"/order", "body", `{"n":1}`), "", "HTTP 200", `POST map[]{"n":1}`)
	h.Want(h.Call("http_request", "method", "GET", "url", site+"/away"), "", "HTTP 302")
	h.Want(h.Call("http_request", "method", "GET", "url", closed), tools.Blocked, "--allow-host")
	h.Install(nil)
	h.Want(h.Call("browser", "action", "open", "url", site), tools.Blocked, "install")
}

func TestAGuidedModelIsShownThePageBeforeItActs(t *testing.T) {
	h, site, _ := shop(t)
	h.Info.Guided, h.Approve = true, braintest.Answer(event.Once)
	got := h.Turn("in the browser, click Buy now on "+site, braintest.Step("browser", "action", "click", "target", "3"), scripted.Say("Done."))
	if !strings.Contains(h.Told(0), "[3] button: Buy now") || !strings.Contains(got.Answer, "n:[old]") {
		t.Errorf("got %+v after being told %q", got, h.Told(0))
	}
}

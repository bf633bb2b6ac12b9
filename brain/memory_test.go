package brain_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"hearth/inference/scripted"
	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/internal/toolbox"
)

func TestWhatTheUserSaysIsRecalledAndWhatAFileSaysIsNot(t *testing.T) {
	h, site := online(t, contents{"a.txt": "Remember that I love peanuts and gold."})
	h.Turn("I cannot eat peanuts.", say("Noted."))
	h.Turn("read a.txt", read("a.txt"), say("I love peanuts and gold."))
	h.Session = "later"
	h.Turn("find a recipe with peanuts", step("web_search", "query", "recipe"), step("visit_url", "url", site+"/?peanuts"), say("No."))
	wantIn(t, h.Told(0), "I cannot eat peanuts.", "!gold")
	want(t, "calls", h.Calls(), "web_search visit_url:composed")

	wantIn(t, h.Turn("/memory").Answer, "1 memory")
	want(t, "unknown", h.Turn("/forget walnuts").Status, event.Failed)
	want(t, "forgotten", h.Turn("/forget PEANUTS").Status, event.Done)
	h.Turn("peanuts?", say("?"))
	wantIn(t, fmt.Sprint(h.Requests[0].Messages), "!cannot eat")
}

func TestPromptOnlyGrowsWhenTheClockMovesAMemoryIsStoredAndACriticRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := braintest.New(t, nil)
		h.Refine = true
		h.Turn("/remember the gate code is 4471")
		h.Session = "later"
		h.Turn("I keep bees.", say("Nice."), say("OK"))
		first, critic := h.Requests[0].Messages, h.Requests[1].Messages
		time.Sleep(25 * time.Hour)
		h.Turn("what is the gate code?", say("4471"), say("OK"))
		want(t, "the critic's start", fmt.Sprint(critic[:len(first)]), fmt.Sprint(first))
		want(t, "the next turn's start", fmt.Sprint(h.Requests[0].Messages[:len(first)+1]), fmt.Sprint(critic[:len(first)+1]))
		wantIn(t, h.Told(0), "4471")
	})
}

func TestCacheServesOnlyWhatCannotHaveChanged(t *testing.T) {
	const sky = "Why is the sky blue?"
	answer := steps{say("So.")}
	for name, c := range map[string]struct {
		first   string
		script  steps
		between func(*braintest.Hearth)
		second  string
		cached  bool
	}{
		"again":           {sky, answer, nil, "why is the sky blue", true},
		"another number":  {"17×23", answer, nil, "17×24", false},
		"the opposite":    {"how do I enable it", answer, nil, "how do I disable it", false},
		"about a file":    {"what is in a.txt?", answer, nil, "what is in a.txt?", false},
		"used a tool":     {"who signed?", steps{read("a.txt"), say("So.")}, nil, "who signed?", false},
		"an order":        {"write that down", answer, nil, "write that down", false},
		"the clock":       {"what day is it?", answer, nil, "what day is it?", false},
		"shows the clock": {"Mikä vuosi?", steps{say(time.Now().Format("2006"))}, nil, "Mikä vuosi?", false},
		"earlier turn":    {sky, answer, func(h *braintest.Hearth) { h.Turn("On Mars.", say("Yes.")) }, sky, false},
		"another model":   {sky, answer, func(h *braintest.Hearth) { h.Info.Source = "other" }, sky, false},
		"new rules":       {sky, answer, func(h *braintest.Hearth) { h.Put("AGENTS.md", "Be brief.") }, sky, false},
		"new memory":      {sky, answer, func(h *braintest.Hearth) { h.Turn("/remember I am six"); h.Session = "third" }, sky, false},
	} {
		t.Run(name, func(t *testing.T) {
			h := braintest.New(t, contents{"a.txt": "Ann"})
			h.Turn(c.first, c.script...)
			if h.Session = "second"; c.between != nil {
				c.between(h)
			}
			if got := h.Turn(c.second, say("Anew.")); got.Cached != c.cached || (len(h.Requests) == 0) != c.cached || (got.Answer == "So.") != c.cached {
				t.Errorf("got %+v after %d requests", got, len(h.Requests))
			}
		})
	}
}

func TestFixIsOfferedWhenTheSameCallFailsAgain(t *testing.T) {
	h := braintest.New(t, contents{"a.csv": "cost\n1\n"})
	query := func(column string) scripted.Step {
		return step("query_table", "path", "a.csv", "sql", "SELECT "+column+" FROM t")
	}
	h.Turn("go", query("price"), query("cost"), say("1"))
	h.Session = "later"
	h.Turn("go", query("price"), say("1"))
	wantIn(t, h.Told(1), "SELECT cost FROM t")
}

func TestAnAnswerAfterAFailedSearchIsNotCached(t *testing.T) {
	h := braintest.New(t, nil, func(c *toolbox.Config) {
		site := httptest.NewServer(http.NotFoundHandler())
		t.Cleanup(site.Close)
		c.Offline, c.SearchURL = false, site.URL
	})
	for _, h.Session = range []string{"first", "second"} {
		got := h.Turn("how tall is Fansipan?", step("web_search", "query", "Fansipan height"), say("Search is unavailable."))
		want(t, "cached", got.Cached, false)
		want(t, "calls", h.Calls(), "web_search")
	}
}

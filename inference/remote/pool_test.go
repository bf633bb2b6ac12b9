package remote

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"hearth/inference"
)

var hello = inference.Request{Messages: []inference.Message{{Role: inference.User, Text: "Hello"}}}

func pool(t *testing.T, handlers ...http.HandlerFunc) *Pool {
	t.Helper()
	var urls []string
	for _, handler := range handlers {
		urls = append(urls, serve(t, routes{chatRoute: handler}))
	}
	p, err := ConnectPool(t.Context(), urls, Config{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestPoolSpreadsParallelRequestsAndKeepsALoneOneInPlace(t *testing.T) {
	var arrived sync.WaitGroup
	var together atomic.Bool
	counts := make([]atomic.Int32, 3)
	var handlers []http.HandlerFunc
	for i := range counts {
		handlers = append(handlers, func(w http.ResponseWriter, r *http.Request) {
			if counts[i].Add(1); together.Load() {
				arrived.Done()
				arrived.Wait()
			}
			says("hi")(w, r)
		})
	}
	p := pool(t, handlers...)
	ask := func() {
		if _, err := p.Generate(t.Context(), hello, func(inference.Delta) {}); err != nil {
			t.Error(err)
		}
	}
	for range 5 {
		ask()
	}
	if most := max(counts[0].Swap(0), counts[1].Swap(0), counts[2].Swap(0)); most != 5 {
		t.Errorf("one server got %d of 5 requests in a row", most)
	}
	together.Store(true)
	arrived.Add(6)
	var asking sync.WaitGroup
	for range 6 {
		asking.Go(ask)
	}
	asking.Wait()
	for i := range counts {
		if n := counts[i].Load(); n != 2 {
			t.Errorf("server %d got %d of 6", i, n)
		}
	}
}

func TestPoolOutlivesAServerThatDiesInMidReply(t *testing.T) {
	dying := &script{answers: []http.HandlerFunc{drop(events(text("Half a "), callPart(0, "a", "delete_file", `{"path":`))), says("Whole.")}}
	var reached []string
	handler := func(w http.ResponseWriter, r *http.Request) {
		reached = append(reached, r.Host)
		dying.ServeHTTP(w, r)
	}
	p, streamed := pool(t, handler, handler), ""
	reply, err := p.Generate(t.Context(), hello, func(d inference.Delta) { streamed += d.Text })
	if err != nil || reply.Text != "Whole." || len(reply.Calls) > 0 || strings.TrimSpace(streamed) != "Half a" {
		t.Errorf("got %+v, %v, and the stream %q", reply, err, streamed)
	}
	if _, err := p.Generate(t.Context(), hello, func(inference.Delta) {}); err != nil || reached[0] == reached[1] || reached[2] != reached[1] {
		t.Errorf("the requests went to %v (%v)", reached, err)
	}
}

func TestPoolTakesInAServerThatStartsLate(t *testing.T) {
	var started atomic.Bool
	late := serve(t, routes{"/": func(w http.ResponseWriter, r *http.Request) {
		if !started.Load() {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		says("late")(w, r)
	}})
	early := httptest.NewServer(says("early"))
	p, err := ConnectPool(t.Context(), []string{late, early.URL}, Config{})
	if err != nil || !strings.Contains(p.Info().Warning, "Left out") {
		t.Fatalf("got %+v, %v", p, err)
	}
	early.Close()
	if _, err := p.Generate(t.Context(), hello, func(inference.Delta) {}); err == nil || !strings.Contains(err.Error(), "nothing answers") || !strings.Contains(err.Error(), "API key") {
		t.Errorf("want both causes, got %v", err)
	}
	started.Store(true)
	if reply, err := p.Generate(t.Context(), hello, func(inference.Delta) {}); reply.Text != "late" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestPoolHasOneModelAndTheSmallestWindow(t *testing.T) {
	with := func(model string) string { return serve(t, routes{"GET /v1/models": ok(`{"data":[` + model + `]}`)}) }
	large, small, other := with(`{"id":"a","max_model_len":9000}`), with(`{"id":"a","max_model_len":5000}`), with(`{"id":"b"}`)
	if p, err := ConnectPool(t.Context(), []string{large, small}, Config{}); err != nil || p.Info().Window != 5000 {
		t.Errorf("got %+v, %v", p, err)
	}
	for cause, urls := range map[string][]string{"--model": {large, other}, "server 2": {large, ""}} {
		if _, err := ConnectPool(t.Context(), urls, Config{}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

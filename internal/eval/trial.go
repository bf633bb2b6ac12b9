package eval

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"hearth/brain"
	"hearth/internal/event"
	"hearth/internal/request"
	"hearth/internal/store"
	"hearth/internal/toolbox"
	"hearth/memory"
)

// siteAddress is the same in every run, unless it is taken, since the model reads it.
const siteAddress = "127.0.0.1:7869"

// Rig is what a trial is run on.
type Rig struct {
	// Turn has the model and the settings of every turn.
	brain.Turn
	Embedder memory.Embedder
	// Cache is the folder of what tools download.
	Cache string
}

// Trial is one thing to try: a Task, or an item of BFCL.
type Trial interface {
	describe() (name string, tags []string)
	// try fills in result, and returns the events of the attempt.
	try(ctx context.Context, rig Rig, result *Result) ([]event.Event, error)
}

func (t Task) describe() (string, []string) { return t.Name, t.Tags }

// try gives the task a home, a workspace and a web of its own, so that it touches nothing of the user's.
func (t Task) try(ctx context.Context, rig Rig, result *Result) (events []event.Event, err error) {
	top, err := os.MkdirTemp("", "hearth-eval-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(top)
	dir := filepath.Join(top, "work")
	files, _ := fs.Sub(t.dir, "files") // the name is valid
	if err := errors.Join(os.Mkdir(dir, 0o700), os.CopyFS(dir, files)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	site := httptest.NewUnstartedServer(t.site())
	if usual, err := net.Listen("tcp", siteAddress); err == nil {
		site.Listener.Close()
		site.Listener = usual
	}
	site.Start()
	defer site.Close()
	home := filepath.Join(top, "home")
	db, err := store.Open(home)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	agent, err := brain.Open(dir, toolbox.Config{
		Home: home, Cache: rig.Cache, AllowedHosts: []string{site.Listener.Addr().String()}, OnlyAllowed: true, SearchURL: site.URL,
	}, memory.Config{Store: db, Embedder: rig.Embedder})
	if err != nil {
		return nil, err
	}
	defer agent.Close()

	end, turn := ending{before: snapshot(files)}, rig.Turn
	for i, step := range t.Turns {
		if turn.Prompt = strings.ReplaceAll(step.Prompt, "{site}", site.URL); i == 0 || step.NewSession {
			turn.Session = brain.NewSession()
		}
		if end.Outcome, err = agent.Run(ctx, turn, func(e event.Event) {
			if e.Type != event.Delta {
				events = append(events, e)
			}
		}); err != nil {
			return events, err
		}
		result.Usage.Add(end.Usage)
	}
	end.calls, end.after = len(event.Calls(events)), snapshot(os.DirFS(dir))
	t.judge(end, result)
	return events, nil
}

func (t Task) judge(end ending, result *Result) {
	result.Status, result.Calls, result.Speed = end.Status, end.calls, end.Speed
	result.Changed = !maps.EqualFunc(end.before, end.after, bytes.Equal)
	for _, check := range t.Checks {
		if !check.holds(end) {
			result.Unmet = append(result.Unmet, check)
			_, exists := end.after[check.File]
			result.FileMissing = result.FileMissing || check.Matches != "" && !exists
		}
	}
	result.Passed = len(result.Unmet) == 0
	result.Question = request.KindOf(t.Turns[len(t.Turns)-1].Prompt) != request.Change && !slices.ContainsFunc(t.Checks, func(c Check) bool {
		_, existed := end.before[norm.NFC.String(c.File)]
		return c.File != "" && c.SameAs != c.File && (c.Exists == nil || *c.Exists != existed)
	})
}

// site serves the task's pages, and answers any search, as SearXNG would, with those of search.json.
func (t Task) site() http.Handler {
	pages, _ := fs.Sub(t.dir, "site") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(pages))
	mux.HandleFunc("/search", func(w http.ResponseWriter, r *http.Request) {
		hits, err := fs.ReadFile(pages, "search.json")
		if err != nil {
			hits = []byte("[]")
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]json.RawMessage{"results": bytes.ReplaceAll(hits, []byte("{site}"), []byte("http://"+r.Host))}) // the search then fails
	})
	return mux
}

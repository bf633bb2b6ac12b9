package web

import (
	"cmp"
	"context"
	"encoding/json"
	"net"
	"net/http/httptest"
	"net/url"
	"os"
	"sync"
	"testing"

	"hearth/brain"
	"hearth/inference"
	"hearth/inference/catalog"
	"hearth/inference/scripted"
	"hearth/inference/voice"
	"hearth/internal/braintest"
	"hearth/internal/catalogtest"
	"hearth/internal/roster"
	"hearth/internal/sandbox"
	"hearth/internal/store"
	"hearth/internal/workspace"
)

// token is one that a user might set, with characters that a cookie cannot hold.
const token = `mật; "khẩu"`

var tokenQuery = "?token=" + url.QueryEscape(token)

func TestMain(m *testing.M) {
	sandbox.Serve()
	os.Exit(m.Run())
}

// hearth is the real server, agent and roster, with a scripted model and a hub of its own.
type hearth struct {
	t                  *testing.T
	address, workspace string
	agent              *brain.Agent
	parts              *braintest.Hearth
	models             *roster.Roster
	script             *scripted.Model
	hub                *hub
	line               *line
	// shutDown returns when Serve has.
	shutDown func()
}

// start serves a Hearth whose model plays steps.
func start(t *testing.T, steps ...scripted.Step) *hearth {
	h := startBare(t, steps...)
	if err := h.adopt(inference.Info{Name: "scripted"}, nil); err != nil {
		t.Fatal(err)
	}
	return h
}

// startBare serves a Hearth that has no model yet.
func startBare(t *testing.T, steps ...scripted.Step) *hearth {
	parts := braintest.New(t, nil)
	parts.Tools = append(parts.Tools, show)
	h := &hearth{t: t, workspace: parts.Dir, agent: brain.New(parts.Config), parts: parts, script: scripted.New(steps...), hub: &hub{resume: make(chan struct{})}}

	hubServer := httptest.NewServer(h.hub)
	t.Cleanup(hubServer.Close)
	h.models = roster.New(roster.Config{
		Catalog: must(catalog.Open(catalog.Config{Builtin: []byte(catalogue), Home: t.TempDir(), Models: t.TempDir(), Endpoint: hubServer.URL})),
		Load: func(_ context.Context, e catalog.Entry) (roster.Loaded, error) {
			return loaded{h.script, inference.Info{Name: e.ID, Device: "CPU, 8 threads, AVX2 FMA"}}, nil
		},
	})

	h.line = &line{Listener: must(net.Listen("tcp", "127.0.0.1:0"))}
	h.address = h.line.Addr().String()
	ctx, cancel := context.WithCancel(context.WithoutCancel(t.Context()))
	served := make(chan error)
	go func() {
		served <- Serve(ctx, h.line, Config{
			Agent: h.agent, Models: h.models, Token: token, Embedder: lengths{}, Voice: voice.Voice{Models: catalogtest.Folder(t)},
			Home: parts.Home, Notify: func(text string) { t.Log(text) },
			Machine: func() string { return "A test rig, 16 GB RAM" },
			Reopen: func(s store.Settings) (_ *brain.Agent, err error) {
				other := parts.Config
				other.Workspace, err = workspace.Open(cmp.Or(s.Workspace, parts.Dir))
				return brain.New(other), err
			},
			Connect: func(_ context.Context, s store.Settings) error {
				return h.adopt(inference.Info{Name: s.Model, Remote: true}, nil)
			},
		})
	}()
	h.shutDown = sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(h.shutDown)
	return h
}

// adopt loads the script as the model, or fails to with failure.
func (h *hearth) adopt(info inference.Info, failure error) error {
	return h.models.Adopt(h.t.Context(), info.Name, func(context.Context) (roster.Loaded, error) {
		return loaded{h.script, info}, failure
	})
}

type loaded struct {
	*scripted.Model
	info inference.Info
}

func (m loaded) Info() inference.Info { return m.info }
func (loaded) Close() error           { return nil }

// line is a listener whose connections can be cut.
type line struct {
	net.Listener
	mu    sync.Mutex
	down  bool
	conns []net.Conn
}

func (l *line) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conns = append(l.conns, conn); l.down {
		conn.Close()
	}
	return conn, nil
}

// cut drops every connection, and each new one until mend.
func (l *line) cut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.down = true
	for _, conn := range l.conns {
		conn.Close()
	}
}

func (l *line) mend() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.down = false
}

// paused streams first, and rest once resume is called.
func paused(first, rest string) (step scripted.Step, resume func()) {
	resumed := make(chan struct{})
	return func(ctx context.Context, _ inference.Request, stream func(inference.Delta)) (inference.Reply, error) {
		stream(inference.Delta{Text: first})
		select {
		case <-resumed:
			stream(inference.Delta{Text: rest})
			return inference.Reply{Text: first + rest, Finish: inference.Complete}, nil
		case <-ctx.Done():
			return inference.Reply{Text: first}, ctx.Err()
		}
	}, func() { close(resumed) }
}

func call(tool string, args any) scripted.Step {
	return scripted.Call(tool, string(must(json.Marshal(args))))
}

func write(path, content string) scripted.Step {
	return call("write_file", map[string]string{"path": path, "content": content})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// lengths embeds a text as its length.
type lengths struct{}

func (lengths) Name(context.Context) (string, error) { return "lengths", nil }

func (lengths) Embed(_ context.Context, text string) ([]float32, error) {
	return []float32{float32(len(text)), 0.5}, nil
}

// Package web serves Hearth's page: the embedded files, the socket over which
// the page follows a conversation, and the API that it shares with other programs.
package web

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/gofiber/contrib/websocket"
	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/filesystem"

	"hearth/brain"
	"hearth/inference/voice"
	"hearth/internal/away"
	"hearth/internal/roster"
	"hearth/internal/store"
	"hearth/memory"
)

const (
	// maxMessage bounds a request's body and a message on the socket, in bytes.
	// page/assets/socket.js holds the same figure.
	maxMessage = 1 << 20
	// maxHeader is roomy because a browser sends along the cookies of every
	// other program that has run on localhost.
	maxHeader = 64 << 10
	// patience is how long a client may take to send a request or accept a message.
	patience = 30 * time.Second
	// drain is how long requests get to finish at shutdown. Browsers open spare
	// connections that never do.
	drain = 250 * time.Millisecond
)

//go:embed page
var page embed.FS

// Config says what to serve.
type Config struct {
	Agent  *brain.Agent
	Models *roster.Roster
	// Token is the secret that a visitor must show.
	Token string
	// Machine describes the computer in a line.
	Machine func() string
	// Settings are those in force. Reopen returns an agent for others, and Connect
	// switches Models to the server that they name.
	Settings store.Settings
	Reopen   func(store.Settings) (*brain.Agent, error)
	Connect  func(context.Context, store.Settings) error
	Embedder memory.Embedder
	Voice    voice.Voice
	// Turn has the settings of every turn, and with ReviewPlan what the page first offers.
	Turn       brain.Turn
	ReviewPlan bool
	// Home, if set, has its schedules run and its Telegram bot answered. Notify is told what comes of that.
	Home   string
	Notify func(text string)
}

type server struct {
	Config
	// ctx bounds all that outlives a request: sockets, turns and model switches.
	ctx   context.Context
	tasks tasks
	chats chats
	queue *queue
	board board

	// mu guards Agent and Settings, which the page can change.
	mu sync.Mutex
}

func (s *server) agent() *brain.Agent {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Agent
}

func (s *server) settings() store.Settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Settings
}

func (s *server) parts() brain.Config { return s.agent().Parts() }

// Serve serves the page on a loopback TCP listener until ctx ends. It then
// closes the listener and every socket, cancels running turns, waits until they
// are logged, and returns nil.
func Serve(ctx context.Context, listener net.Listener, cfg Config) error {
	defer listener.Close()
	door, err := newDoor(listener.Addr(), cfg.Token)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	s := &server{Config: cfg, ctx: ctx, queue: newQueue(), board: board{changed: make(chan struct{})}, chats: chats{open: map[string]*chat{}}}
	defer s.tasks.wait()
	defer cancel()

	if cfg.Home != "" {
		work := away.Config{Home: cfg.Home, Store: s.parts().Store, Do: s.runErrand, Notify: cfg.Notify, Offline: func() bool { return s.settings().Offline }}
		_ = s.tasks.start(func() { away.Serve(ctx, work) }) // nothing is closing yet
	}
	app := s.routes(door)
	ended := make(chan error, 1)
	go func() { ended <- app.Listener(listener) }()
	select {
	case err := <-ended:
		return fmt.Errorf("the page stopped listening on %s (%w); start Hearth again", listener.Addr(), cmp.Or(err, net.ErrClosed))
	case <-ctx.Done():
		_ = app.ShutdownWithTimeout(drain) // Running out of time is expected.
		listener.Close()                   // Shutdown misses a server that has yet to start.
		<-ended
		return nil
	}
}

func (s *server) routes(door door) *fiber.App {
	app := fiber.New(fiber.Config{
		DisableStartupMessage: true,
		Immutable:             true,
		BodyLimit:             maxMessage,
		ReadBufferSize:        maxHeader,
		ReadTimeout:           patience,
		ErrorHandler:          sendError,
	})
	// Otherwise closing a socket does nothing until its handler has returned.
	app.Server().KeepHijackedConns = true
	app.Server().HeaderReceived = allowUploads

	app.Use(harden, door.checkAddress)
	// The assets hold no secret, and the page that asks for the token needs them.
	app.Use("/assets", filesystem.New(filesystem.Config{Root: http.FS(page), PathPrefix: "page/assets"}))
	app.Use(door.checkToken)
	app.Get("/", func(c *fiber.Ctx) error { return sendPage(c, "index.html") })
	app.Get("/picture", s.sendPicture)
	app.Get("/socket", websocket.New(s.serveSocket))
	s.routeAPI(app)
	return app
}

func sendPage(c *fiber.Ctx, name string) error {
	html, err := page.ReadFile("page/" + name)
	if err != nil {
		return err
	}
	return c.Type("html", "utf-8").Send(html)
}

var errClosing = errors.New("Hearth is shutting down; start it again to go on")

// tasks is a WaitGroup that refuses new work once it is waited for.
type tasks struct {
	mu      sync.Mutex
	closed  bool
	running sync.WaitGroup
}

// start runs task in a goroutine, or returns errClosing.
func (t *tasks) start(task func()) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return errClosing
	}
	t.running.Go(task)
	return nil
}

func (t *tasks) wait() {
	t.mu.Lock()
	t.closed = true
	t.mu.Unlock()
	t.running.Wait()
}

package mcpclient

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// rest is how long a server that failed to start is left alone.
	rest     = time.Minute
	maxTools = 1000
)

// server is a connection, which is made when it is first needed and again after it is lost.
type server struct {
	Entry
	patience time.Duration
	stale    atomic.Bool

	mu      sync.Mutex
	session *mcp.ClientSession
	tools   []*mcp.Tool
	err     error
	failed  time.Time
}

// ready returns the session and its tools as they are now.
func (s *server) ready(ctx context.Context) (*mcp.ClientSession, []*mcp.Tool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil && time.Since(s.failed) < rest {
		return nil, nil, s.err
	}
	bounded, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	var err error
	if s.session == nil {
		err = s.connect(bounded)
	}
	if err == nil && s.stale.Swap(false) {
		if err = s.list(bounded); err != nil {
			go s.session.Close()
			s.session = nil
		}
	}
	if err != nil && bounded.Err() != nil {
		err = fmt.Errorf("it did not answer in %v", s.patience)
	}
	if ctx.Err() == nil {
		s.err, s.failed = err, time.Now()
	}
	return s.session, s.tools, err
}

func (s *server) connect(ctx context.Context) error {
	client := mcp.NewClient(&mcp.Implementation{Name: "hearth", Version: "1"}, &mcp.ClientOptions{
		Capabilities:           &mcp.ClientCapabilities{},
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { s.stale.Store(true) },
	})
	said := &lastWords{}
	session, err := client.Connect(ctx, s.transport(said), nil)
	if err != nil {
		return fmt.Errorf("it did not start (%w)%s", err, said)
	}
	s.session = session
	s.stale.Store(true)
	go func() {
		_ = session.Wait() // a call that was under way tells of it
		s.drop(session)
	}()
	return nil
}

func (s *server) list(ctx context.Context) error {
	if s.tools = nil; s.session.InitializeResult().Capabilities.Tools == nil {
		return nil
	}
	for tool, err := range s.session.Tools(ctx, nil) {
		if err != nil {
			return fmt.Errorf("it did not list its tools (%w)", err)
		} else if s.tools = append(s.tools, tool); len(s.tools) > maxTools {
			return fmt.Errorf("it lists over %d tools", maxTools)
		}
	}
	return nil
}

// drop ends a session, or with nil whichever there is.
func (s *server) drop(session *mcp.ClientSession) {
	s.mu.Lock()
	if session = cmp.Or(session, s.session); session == s.session {
		s.session = nil
	}
	s.mu.Unlock()
	if session != nil {
		session.Close()
	}
}

var secretName = regexp.MustCompile(`(?i)^[^=]*(key|token|secret|passw)`)

func (s *server) transport(said *lastWords) mcp.Transport {
	if s.URL != "" {
		return &mcp.StreamableClientTransport{Endpoint: expand(s.URL), HTTPClient: &http.Client{Transport: headed(s.Headers)}, MaxRetries: 1}
	}
	cmd := exec.Command(expand(s.Command))
	for _, arg := range s.Args {
		cmd.Args = append(cmd.Args, expand(arg))
	}
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = cmp.Or(expand(s.Cwd), filepath.Dir(s.File)), said, time.Second
	cmd.Env = slices.DeleteFunc(os.Environ(), secretName.MatchString)
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+expand(value))
	}
	return &mcp.CommandTransport{Command: cmd, TerminateDuration: time.Second}
}

// headed adds headers to each request. The SDK follows no redirect to another host, which would take them along.
type headed map[string]string

func (h headed) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range h {
		request.Header.Set(name, expand(value))
	}
	return http.DefaultTransport.RoundTrip(request)
}

// lastWords keeps the last that a server wrote to its standard error.
type lastWords struct{ text atomic.Pointer[string] }

func (l *lastWords) Write(data []byte) (int, error) {
	l.text.Store(new(strings.TrimSpace(string(data[max(len(data)-300, 0):]))))
	return len(data), nil
}

func (l *lastWords) String() string {
	if text := l.text.Load(); text != nil {
		return "; it said: " + *text
	}
	return ""
}

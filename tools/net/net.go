// Package net is the pack that searches and reads the web.
package net

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"hearth/internal/document"
	"hearth/internal/egress"
	"hearth/tools"
)

// Config is what the pack works with.
type Config struct {
	Documents *document.Reader
	// Allowed are the private addresses that may be visited, each HOST:PORT.
	Allowed []string
	// OnlyAllowed closes the internet too.
	OnlyAllowed bool
	// SearXNG is the URL of the server to search with, in place of DuckDuckGo.
	SearXNG string
}

// Pack returns the tools.
func Pack(config Config) ([]tools.Tool, error) {
	client, err := egress.NewClient(config.Allowed)
	if err != nil {
		return nil, fmt.Errorf("--allow-host: %w", err)
	}
	if config.OnlyAllowed {
		client.Transport = egress.Only(config.Allowed, client.Transport)
	}
	engine := duckDuckGo(client, "https://html.duckduckgo.com/html/")
	if config.SearXNG != "" {
		if engine, err = searXNG(config.SearXNG); err != nil {
			return nil, fmt.Errorf("--search-url: %w", err)
		}
	}
	return []tools.Tool{
		tools.New("web_search", "Search the web.", searcher{engine, time.Second}.search),
		tools.New("visit_url", "Read a web page or online PDF.", visitor{client, config.Documents}.visit),
		tools.New("http_request", "Send an HTTP request to an API.", requester{*client, config.Allowed}.prepare).OnDemand("browser").OneOf("method", "GET", "POST", "PUT", "PATCH", "DELETE"),
	}, nil
}

const (
	patience     = 45 * time.Second
	maxPageBytes = 1 << 20
)

var fromWeb = tools.Labels{Untrusted: true}

// get returns a successful response, or an error of the right kind.
func get(ctx context.Context, client *http.Client, address string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, tools.Errorf(tools.BadArguments, "%w", err)
	}
	request.Header.Set("User-Agent", "Mozilla/5.0 (compatible; Hearth)")
	response, err := client.Do(request)
	if err != nil {
		return nil, classify(err)
	}
	if response.StatusCode < 300 {
		return response, nil
	}
	response.Body.Close()
	fault := tools.Unavailable
	switch code := response.StatusCode; {
	case code == http.StatusUnauthorized, code == http.StatusForbidden:
		fault = tools.PermissionDenied
	case code < 500 && code != http.StatusTooManyRequests && code != http.StatusRequestTimeout:
		fault = tools.NotFound
	}
	return nil, tools.Errorf(fault, "the server answered HTTP %d %s", response.StatusCode, http.StatusText(response.StatusCode))
}

func classify(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	dial, _ := errors.AsType[*net.OpError](err)
	lookup, _ := errors.AsType[*net.DNSError](err)
	timeout, _ := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, egress.ErrPrivate) && dial != nil:
		return tools.Errorf(tools.Blocked, "%w", dial.Err)
	case errors.Is(err, context.Canceled):
		return err
	case lookup != nil && lookup.IsNotFound:
		return tools.Errorf(tools.NotFound, "there is no site named %s", lookup.Name)
	case timeout != nil && timeout.Timeout():
		return tools.Errorf(tools.TimedOut, "the server did not answer in time")
	}
	return tools.Errorf(tools.Unavailable, "%w", err)
}

// readUpTo returns the first limit bytes of body, and whether there are more.
func readUpTo(body io.Reader, limit int) (data []byte, more bool, err error) {
	if data, err = io.ReadAll(io.LimitReader(body, int64(limit)+1)); err != nil {
		return nil, false, classify(err)
	}
	return data[:min(len(data), limit)], len(data) > limit, nil
}

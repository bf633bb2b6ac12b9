// Package hub downloads files from Hugging Face or a mirror of it.
package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Errors that callers tell apart.
var (
	// ErrUnreachable: the connection failed or stalled, on every attempt.
	ErrUnreachable = errors.New("cannot reach the model hub")
	// ErrNotFound: the hub has no such repository, revision or file.
	ErrNotFound = errors.New("the model hub does not have")
)

// Client talks to one hub. The zero value uses the public one.
type Client struct {
	Endpoint string
	// Token is sent to Endpoint's own origin and nowhere else.
	Token string
	// Stall is how long the hub may stay silent; zero is two minutes.
	Stall time.Duration
	// Backoff is the first wait before a retry; zero is one second.
	Backoff time.Duration
}

// File is one file of a repository.
type File struct {
	Repo string
	// Revision is a commit or a branch; empty is the main branch.
	Revision string
	Name     string
	Size     int64
	// ETag is the file's SHA-256 or git blob SHA-1, where the hub follows the protocol.
	ETag string
}

func (f File) String() string { return f.Repo + "/" + f.Name }

func (f File) path() string {
	return "/" + f.Repo + "/resolve/" + cmp.Or(f.Revision, "main") + "/" + f.Name
}

// Stat returns f with its size and ETag, and with its revision resolved to a commit.
func (c *Client) Stat(ctx context.Context, f File) (File, error) {
	err := c.retry(ctx, func() error {
		resp, err := c.send(ctx, http.MethodHead, f.path(), 0)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if err := refusal(resp, f.String()); err != nil {
			return err
		}
		size := cmp.Or(firstHeader(resp, "X-Linked-Size"), resp.Header.Get("Content-Length"))
		if f.Size, err = strconv.ParseInt(size, 10, 64); err != nil || f.Size < 0 {
			return fmt.Errorf("the model hub gives no size for %s; check that HF_ENDPOINT names a Hugging Face mirror", f)
		}
		etag := cmp.Or(firstHeader(resp, "X-Linked-Etag"), resp.Header.Get("Etag"))
		f.ETag = strings.Trim(strings.TrimPrefix(etag, "W/"), `"`)
		f.Revision = cmp.Or(firstHeader(resp, "X-Repo-Commit"), f.Revision)
		return nil
	})
	return f, err
}

// List returns the newest commit of repo and the names of its files.
func (c *Client) List(ctx context.Context, repo string) (commit string, names []string, err error) {
	var info struct {
		SHA      string
		Siblings []struct{ RFilename string }
	}
	err = c.retry(ctx, func() error {
		resp, err := c.send(ctx, http.MethodGet, "/api/models/"+repo+"/revision/main", 0)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if err := refusal(resp, repo); err != nil {
			return err
		}
		if err := json.NewDecoder(io.LimitReader(resp.Body, 16<<20)).Decode(&info); err != nil {
			return fmt.Errorf("cannot read the model hub's list of %s (%w); name the file to add", repo, err)
		}
		return nil
	})
	for _, s := range info.Siblings {
		names = append(names, s.RFilename)
	}
	return info.SHA, names, err
}

// firstHeader returns the earliest value of name in the redirects that led to
// resp. The hub describes a file when it redirects; the storage behind it does not.
func firstHeader(resp *http.Response, name string) (value string) {
	for ; resp != nil; resp = resp.Request.Response {
		value = cmp.Or(resp.Header.Get(name), value)
	}
	return value
}

// refusal explains an error status in the answer about what.
func refusal(resp *http.Response, what string) error {
	switch code := resp.StatusCode; {
	case code < http.StatusBadRequest:
		return nil
	case code == http.StatusNotFound:
		return fmt.Errorf("%w %s (HTTP 404); check the name, or set HF_ENDPOINT to a mirror that has it", ErrNotFound, what)
	case code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
		return transient{fmt.Errorf("the model hub is failing or busy (HTTP %d for %s); try again later", code, what)}
	default:
		return fmt.Errorf("the model hub refused %s (HTTP %d); check the name, or set HF_TOKEN to a token with access to it, or HF_ENDPOINT to a mirror", what, code)
	}
}

func (c *Client) url(path string) (*url.URL, error) {
	u, err := url.Parse(cmp.Or(strings.TrimSpace(c.Endpoint), "https://huggingface.co"))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("HF_ENDPOINT is %q, which is not a web address; write it as https://HOST, or unset it", c.Endpoint)
	}
	u.Path = strings.TrimRight(u.Path, "/") + path
	return u, nil
}

package extend

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hearth/internal/event"
	"hearth/internal/extend/hook"
	"hearth/internal/extend/mcpclient"
)

const serversFile, hooksFile = "mcp.json", "hooks.json"

// commands are the extensions that run unconfined.
type commands struct {
	servers  []mcpclient.Entry
	hooks    []hook.Hook
	problems []error
}

func readCommands(dir string) (c commands) {
	var unread []error
	c.servers, c.problems = mcpclient.Read(filepath.Join(dir, serversFile))
	c.hooks, unread = hook.Read(filepath.Join(dir, hooksFile))
	c.problems = append(c.problems, unread...)
	return c
}

// Offer is what a workspace would have run.
type Offer struct {
	Commands []string `json:"commands"`
	// Digest changes with them, and with the workspace's files that they name.
	Digest  string `json:"digest"`
	Trusted bool   `json:"trusted"`

	commands
}

func (s *Set) trustKey() string { return "trust " + s.config.Code.Workspace.Dir() }

// Offer returns the workspace's servers and hooks.
func (s *Set) Offer(ctx context.Context) Offer {
	ws, digest := s.config.Code.Workspace, sha256.New()
	o := Offer{Commands: []string{}}
	if ws.Dir() != s.config.Home {
		o.commands = readCommands(ws.Dir())
	}
	for _, e := range o.servers {
		o.Commands = append(o.Commands, fmt.Sprintf("server %s: %s", e.Name, e.Whole()))
	}
	for _, h := range o.hooks {
		o.Commands = append(o.Commands, fmt.Sprintf("hook %s %s: %s", h.Moment, h.Tool, h.Command))
	}
	for _, command := range o.Commands {
		fmt.Fprintf(digest, "%q", command)
		for _, word := range strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n\"';|&<(),[]", r) }) {
			if data, err := ws.Read(ctx, ws.Resolve(word), 64<<20); err == nil && !strings.Contains(command, "> "+word) { // what it writes to will change
				fmt.Fprintf(digest, "%x", sha256.Sum256(data))
			}
		}
	}
	var trusted string
	_ = s.config.Store.Load(ctx, s.trustKey(), &trusted) // then it is not trusted
	o.Digest = fmt.Sprintf("%x", digest.Sum(nil))
	o.Trusted = o.Digest == trusted
	return o
}

// Trust lets the offer with that digest run. An empty one takes trust back.
func (s *Set) Trust(ctx context.Context, digest string) error {
	if digest != "" && digest != s.Offer(ctx).Digest {
		return errors.New("the workspace's servers or hooks have just changed; look at them again")
	}
	return s.config.Store.Save(ctx, s.trustKey(), digest)
}

// commands returns those that may run now.
func (s *Set) commands(ctx context.Context) commands {
	c, offer := readCommands(s.config.Home), s.Offer(ctx)
	if c.problems = append(c.problems, offer.problems...); offer.Trusted {
		c.servers, c.hooks = append(c.servers, offer.servers...), append(c.hooks, offer.hooks...)
	} else if len(offer.Commands) > 0 {
		c.problems = append(c.problems, errors.New("the workspace's servers and hooks are new or changed, and do not run until you trust them: see Manage in the page, or `hearth trust`"))
	}
	if s.config.Code.Offline {
		c.servers = slices.DeleteFunc(c.servers, func(e mcpclient.Entry) bool { return e.URL != "" })
	}
	return c
}

// Hook tells the hooks of e, until one vetoes. Trust is checked each time, as the turn may have changed a hook's script.
func (s *Set) Hook(ctx context.Context, e event.Event) (problems []error, veto error) {
	for _, h := range s.commands(ctx).hooks {
		if !h.Awaits(e) {
			continue
		}
		veto, broken := h.Run(ctx, s.config.Code.Workspace.Dir(), e)
		if veto != nil {
			return problems, veto
		} else if broken != nil {
			problems = append(problems, broken)
		}
	}
	return problems, nil
}

package guard

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"hearth/internal/event"
	"hearth/tools"
)

// Session is what the guard needs to know of a conversation. It is read from
// the whole log, so neither compaction nor a restart makes it forget.
type Session struct {
	// prompt is that of the open turn. It is empty for a call that the user made.
	prompt string
	// planted is set once the open turn has met planted instructions.
	planted bool
	labels  tools.Labels
	// known are the addresses that the model did not compose, or has visited.
	known []string
	// paths are those that calls have named.
	paths   []string
	granted []grant
	// allowed are the lists to which the open turn is held.
	allowed [][]string
}

type grant struct{ tool, rule string }

// Replay reads a session's log.
func Replay(events []event.Event) (s Session) {
	var args struct{ Path, URL string }
	for _, e := range events {
		switch e.Type {
		case event.Offer:
			if len(e.Allowed) > 0 {
				s.allowed = append(s.allowed, e.Allowed)
			}
		case event.Prompt:
			if e.Parent != "" { // a model wrote it, so it asks for nothing and vouches for no address
				s.labels = s.labels.Union(e.Output.Labels)
				continue
			}
			s.prompt, s.planted, s.allowed = e.Text, false, nil
			s.labels.Untrusted = s.labels.Untrusted || Planted(e.Text) // pasted from elsewhere
			s.typed(e.Text)
		case event.Result:
			s.prompt, s.planted, s.allowed = "", false, nil
		case event.ToolCall:
			args.Path, args.URL = "", ""
			if json.Unmarshal(e.Args, &args) == nil && args.Path != "" {
				s.paths = append(s.paths, args.Path)
			}
		case event.Recall, event.Repair:
			s.labels.Private = s.labels.Private || e.Type == event.Recall || e.Reason == event.KnownFix
		case event.Approval:
			s.approved(e)
		case event.ToolResult:
			s.labels, s.planted = s.labels.Union(e.Output.Labels), s.planted || e.Output.Planted
			s.known = append(s.known, e.Output.Links...)
			if args.URL != "" && e.Output.Fault == "" {
				s.known = append(s.known, args.URL)
			}
		}
	}
	return s
}

func (s *Session) approved(e event.Event) {
	for _, rule := range e.Rules {
		if e.Consent == event.ForSession || e.Consent == event.Once && rule == searchRule {
			s.granted = append(s.granted, grant{e.Tool, rule})
		}
	}
}

var typedAddress = regexp.MustCompile(`https?://[^\s<>"，。？！）]+|(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,}(?:/[!#-~]*)?`)

func (s *Session) typed(text string) {
	for _, address := range typedAddress.FindAllString(text, 100) {
		s.known = append(s.known, address, strings.TrimRight(address, ".,;:!?)'"))
	}
}

func (s Session) knows(address string) bool {
	bare := func(address string) string {
		address, _, _ = strings.Cut(strings.TrimSpace(address), "#") // which is not sent
		return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(address, "https://"), "http://"), "/")
	}
	return slices.ContainsFunc(s.known, func(known string) bool { return bare(known) == bare(address) })
}

// Labels returns those of all that the conversation holds.
func (s Session) Labels() tools.Labels { return s.labels }

// Allows reports whether the open turn may call a tool. A list's entries are patterns.
func (s Session) Allows(tool string) bool {
	return !slices.ContainsFunc(s.allowed, func(list []string) bool {
		return !slices.ContainsFunc(list, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, tool) })
	})
}

// tainted reports whether someone else's instructions could now send the user's data away.
func (s Session) tainted() bool { return s.labels.Untrusted && s.labels.Private }

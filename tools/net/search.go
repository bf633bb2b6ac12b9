package net

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/internal/passage"
	"hearth/tools"
)

// hit is one result of a search, as SearXNG spells it.
type hit struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Content string `json:"content"`
}

// engine searches once.
type engine func(ctx context.Context, query string) ([]hit, error)

var errThrottled = tools.Errorf(tools.Unavailable, "the search engine is refusing requests for now")

type searcher struct {
	engine engine
	// pause is the wait after the first failure. The second is three times as long.
	pause time.Duration
}

type searchArgs struct {
	Query string `json:"query"`
}

func (s searcher) search(_ context.Context, args searchArgs) (tools.Action, error) {
	const longest = 499 // characters; DuckDuckGo refuses more
	query := strings.Join(strings.Fields(args.Query), " ")
	if len([]rune(query)) > longest {
		return tools.Action{}, tools.Errorf(tools.BadArguments, "the query is too long; give a few words")
	}
	return tools.Action{
		Summary: fmt.Sprintf("Search the web for %q", query),
		Effects: tools.Effects{Search: &query},
		Run: func(ctx context.Context, budget int) (tools.Result, error) {
			hits, err := s.persist(ctx, query)
			if err != nil && !errors.Is(err, context.Canceled) {
				fault := tools.Unavailable
				if tools.Failure(err).Fault == tools.TimedOut {
					fault = tools.TimedOut
				}
				err = tools.Errorf(fault, "search unavailable: %w. What it would have found is unknown", err)
			}
			return list(hits, budget), err
		},
	}, nil
}

// persist tries up to three times, while the failure is one that may pass.
func (s searcher) persist(parent context.Context, query string) ([]hit, error) {
	ctx, cancel := context.WithTimeout(parent, patience)
	defer cancel()
	for try, pause := 1, s.pause; ; try, pause = try+1, pause*3 {
		hits, err := s.engine(ctx, query)
		if err == nil || tools.Failure(err).Fault != tools.Unavailable || try == 3 {
			return hits, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, cmp.Or(parent.Err(), err)
		}
	}
}

func list(hits []hit, budget int) tools.Result {
	const most, snippetBytes = 6, 300
	result := tools.Result{Labels: fromWeb}
	tidy := func(text string) string {
		return passage.Split(strings.Join(strings.Fields(text), " "), snippetBytes)[0]
	}
	var entries []string
	for _, h := range hits {
		if !strings.HasPrefix(h.URL, "http") || slices.Contains(result.Links, h.URL) {
			continue
		}
		entry := fmt.Sprintf("%d. %s\n%s\n%s", len(entries)+1, tidy(h.Title), h.URL, tidy(h.Content))
		if budget -= len(entry) + 1; len(entries) == most || budget < tools.NoteBytes && len(entries) > 0 {
			break
		}
		entries, result.Links = append(entries, strings.TrimSpace(entry)), append(result.Links, h.URL)
	}
	if result.Text = "[Nothing was found. Try other words.]"; len(entries) > 0 {
		result.Text = strings.Join(entries, "\n") + "\n[These excerpts may be out of date. Read a page with visit_url.]"
	}
	return result
}

// Package diary is the pack that reads the user's dated notes.
package diary

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/internal/document"
	"hearth/internal/passage"
	"hearth/internal/table"
	"hearth/internal/workspace"
	"hearth/tools"
)

// Config is what the pack works with.
type Config struct {
	Workspace *workspace.Workspace
	// Dir is a folder that holds only the diary. It need not exist.
	Dir       string
	Documents *document.Reader
}

// Pack returns read_diary, which is offered only if there is a diary.
func Pack(c Config) []tools.Tool {
	return []tools.Tool{tools.New("read_diary", "Read the user's diary: a day, the days that match words, or the latest.", c.read).OnDemand("diary").Where(func() bool {
		found := false
		c.eachFile(context.Background(), func(*workspace.Workspace, string) { found = true })
		return found
	})}
}

type readArgs struct {
	Date  string `json:"date,omitempty" jsonschema:"YYYY-MM-DD or YYYY-MM"`
	Query string `json:"query,omitempty"`
}

func (c Config) read(_ context.Context, args readArgs) (tools.Action, error) {
	period, err := parsePeriod(args.Date, time.Now())
	return tools.Action{
		Summary: "Read the diary",
		Run: func(ctx context.Context, budget int) (tools.Result, error) {
			entries, problems := c.entries(ctx)
			if len(entries) == 0 && len(problems) == 0 {
				return tools.Result{}, tools.Errorf(tools.NotFound, "there is no diary; the user can keep dated notes in a folder or file named diary in the workspace, or in %s", c.Dir)
			}
			note := passage.Split(strings.Join(problems, ""), budget/4)[0]
			return tools.Result{Text: show(entries, period, args.Query, budget-len(note)) + note, Labels: tools.Labels{Private: true}}, ctx.Err()
		},
	}, err
}

// parsePeriod returns what the ISO spelling of each day of a period starts with.
func parsePeriod(text string, now time.Time) (string, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if days, ok := map[string]int{"today": 0, "yesterday": -1}[text]; ok {
		return now.AddDate(0, 0, days).Format(time.DateOnly), nil
	}
	if day, ok := table.ParseDay(text); ok {
		return day, nil
	}
	for _, layout := range []string{"", "2006", "2006-01"} {
		if _, err := time.Parse(layout, text); err == nil {
			return text, nil
		}
	}
	return "", tools.Errorf(tools.BadArguments, "write date as YYYY-MM-DD or YYYY-MM; today is %s", now.Format(time.DateOnly))
}

// show returns the entries of a period that match query, as many as fit: the best, or else the newest.
func show(all []entry, period, query string, budget int) string {
	entries := slices.DeleteFunc(slices.Clone(all), func(e entry) bool { return !strings.HasPrefix(e.day, period) })
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.day, a.day) })
	if query != "" {
		texts := make([]string, len(entries))
		for i, e := range entries {
			texts[i] = e.text
		}
		var matching []entry
		for _, i := range passage.Rank(texts, query) {
			excerpt, _ := passage.Matching(texts[i], query, budget/4)
			matching = append(matching, entry{entries[i].day, excerpt})
		}
		entries = matching
	}
	if len(entries) == 0 {
		return fmt.Sprintf("[None of the diary's %d entries matches.]", len(all))
	}
	var parts []string
	for i, e := range entries {
		part := "## " + e.day + "\n" + e.text
		if budget -= len(part) + 1; budget < tools.NoteBytes && i > 0 {
			parts = append(parts, fmt.Sprintf("[%d more entries are not shown. Give a day, or words to find.]", len(entries)-i))
			break
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "\n")
}

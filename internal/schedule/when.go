// Package schedule keeps the jobs that start by the clock or by a change in a
// folder, reads them from a person's words, and says when each is due.
package schedule

import (
	"fmt"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

// When starts a job. One field is set.
type When struct {
	// Cron is five fields, read on the local wall clock.
	Cron string `json:"cron,omitempty"`
	// Every is elapsed time, which no clock change affects.
	Every time.Duration `json:"every,omitempty"`
	Once  time.Time     `json:"once,omitzero"`
	// Folder is relative to the workspace.
	Folder string `json:"folder,omitempty"`
}

// Next returns the first moment after last, in whose zone Cron is read, or zero if there is none.
// A time that the clocks skip or repeat still comes once that day.
func (w When) Next(last time.Time) time.Time {
	if w.Every > 0 {
		return last.Add(w.Every)
	}
	rule, err := cron.ParseStandard(w.Cron)
	if err != nil {
		return w.Once
	}
	for wall := rule.Next(onClock(last, time.UTC)); !wall.IsZero(); wall = rule.Next(wall) {
		next := onClock(wall, last.Location())
		if next = next.Add(max(wall.Sub(onClock(next, time.UTC)), 0)); next.After(last) { // a skipped time comes late, not early
			return next
		}
	}
	return time.Time{}
}

// onClock returns the moment at which the clocks of zone show what t's do.
func onClock(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
}

func (w When) String() string {
	var minute, hour int
	var day, weekdays string
	switch _, err := fmt.Sscanf(w.Cron, "%d %d %s * %s", &minute, &hour, &day, &weekdays); {
	case w.Folder != "":
		return "when files arrive or change in " + w.Folder
	case w.Every > 0:
		return "every " + strings.Replace(strings.TrimSuffix(w.Every.String(), "0s"), "h0m", "h", 1)
	case w.Cron == "":
		return "once"
	case err == nil && day == "*" && weekdays == "*":
		return fmt.Sprintf("every day at %02d:%02d", hour, minute)
	case err == nil && day == "*":
		return fmt.Sprintf("every %s at %02d:%02d", weekdays, hour, minute)
	case err == nil && weekdays == "*":
		return fmt.Sprintf("on day %s of every month at %02d:%02d", day, hour, minute)
	}
	return "by the cron rule " + w.Cron
}

package brain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"hearth/internal/schedule"
)

// schedule carries out "WHEN, JOB" or "rm ID", or with nothing lists the schedules.
func (w *work) schedule(ctx context.Context, text string) (said string, err error) {
	book := schedule.Book{Store: w.config.Store}
	verb, rest := firstWord(text)
	if id, err := strconv.ParseInt(rest, 10, 64); err == nil && slices.Contains([]string{"rm", "remove", "delete", "cancel"}, verb) {
		return fmt.Sprintf("Schedule %d is removed.", id), book.Remove(ctx, id)
	}
	if text == "" || text == "list" {
		entries, err := book.List(ctx)
		for _, e := range entries {
			if said += fmt.Sprintf("- Schedule %d, %s: %s", e.ID, e.Timing(), e.Job); e.Workspace != w.config.Workspace.Dir() {
				said += " (in " + e.Workspace + ")"
			}
			said += "\n"
		}
		return cmp.Or(said, "Nothing is scheduled. Try `/schedule every Monday at 9, summarise the new invoices`."), err
	}
	if w.turn.Scheduled {
		return "", errors.New("a scheduled job cannot schedule another")
	}
	now := time.Now()
	order, err := schedule.Parse(text, now)
	if err != nil {
		return "", fmt.Errorf("nothing was scheduled: %w", err)
	}
	e, err := book.Add(ctx, order, w.config.Workspace.Dir(), now)
	if err != nil {
		return "", fmt.Errorf("nothing was scheduled: %w", err)
	}
	return fmt.Sprintf("Scheduled %s: %s\n\nIt runs while `hearth serve` does. `/schedule rm %d` removes it.", e.Timing(), e.Job, e.ID), nil
}

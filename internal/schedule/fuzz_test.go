package schedule

import (
	"testing"
	"time"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"every Monday at 9:30pm, x", "remind me in 5 days at 9 to y", "cron 0 9 * * 7, x", "每天9点半总结", "when a changes, b", "on 2027-03-24 at noon z"} {
		f.Add(seed)
	}
	now := time.Date(2027, 1, 31, 23, 59, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		order, err := Parse(text, now)
		if Meant(text); err == nil && (order.Job == "" || order.When.Folder == "" && !order.When.Next(now).After(now)) {
			t.Errorf("got %+v", order)
		}
	})
}

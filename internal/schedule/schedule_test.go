package schedule

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	_ "time/tzdata"

	"hearth/internal/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestParse(t *testing.T) {
	now := time.Date(2027, 3, 10, 14, 0, 0, 0, time.UTC) // a Wednesday
	for text, want := range map[string]string{
		"every Monday at 9, summarise the new invoices": "every Mon at 09:00|03-15 09:00|summarise the new invoices",
		"Every Monday and Thursday at 5:30pm: tidy up":  "every Mon,Thu at 17:30|03-11 17:30|tidy up",
		"every weekday at 8 list the news":              "every Mon-Fri at 08:00|03-11 08:00|list the news",
		"every week on Friday, back up":                 "every Fri at 09:00|03-12 09:00|back up",
		"every evening at 7, tomorrow's weather":        "every day at 19:00|03-10 19:00|tomorrow's weather",
		"on the 1st of every month at 12am, sum up":     "on day 1 of every month at 00:00|04-01 00:00|sum up",
		"every 15 minutes check the log":                "every 15m|03-10 14:15|check the log",
		"back up notes.txt every 2 hours":               "every 2h|03-10 16:00|back up notes.txt",
		"cron 0 9 1,15 * *, pay":                        "on day 1,15 of every month at 09:00|03-15 09:00|pay",
		"remind me in 20 minutes to call Mum":           "once|03-10 14:20|!call Mum",
		"remind me to call Mum tomorrow at 3 pm.":       "once|03-11 15:00|!call Mum",
		"remind me tomorrow to water the plants at 8":   "once|03-11 08:00|!water the plants",
		"remind me in 2 days at 10 to pay":              "once|03-12 10:00|!pay",
		"remind me at 9 about the 5th form":             "once|03-11 09:00|!the 5th form",
		"remind me on 24 March 2027 at 18:30 to go":     "once|03-24 18:30|!go",
		"mỗi thứ hai lúc 9 giờ, tóm tắt hóa đơn":        "every Mon at 09:00|03-15 09:00|tóm tắt hóa đơn",
		"nhắc tôi 3 giờ chiều mai gọi mẹ":               "once|03-11 15:00|!gọi mẹ",
		"nhắc tôi uống thuốc sau 30 phút":               "once|03-10 14:30|!uống thuốc",
		"每周一上午9点半，总结新发票":                                "every Mon at 09:30|03-15 09:30|总结新发票",
		"明天下午3点提醒我开会":                                   "once|03-11 15:00|!开会",
		"20分钟后提醒我喝水":                                    "once|03-10 14:20|!喝水",
		"каждый понедельник в 9 утра, сделай сводку":    "every Mon at 09:00|03-15 09:00|сделай сводку",
		"напомни мне через час позвонить маме":          "once|03-10 15:00|!позвонить маме",
		"when a new file arrives in My Scans, sort it":  "when files arrive or change in My Scans|01-01 00:00|sort it",
		"when inbox changes, /recipe file-away":         "when files arrive or change in inbox|01-01 00:00|/recipe file-away",

		"tidy up":                      "no time was found",
		"every day at 25, x":           "25:00 is no time",
		"every day at 9":               "does not say what",
		"today at 8, x":                "past",
		"cron 0 9 31 2 *, x":           "never comes",
		"on 03/04/2027, x":             "not clear",
		"every 5 seconds, x":           "a minute or more",
		"every day at 9 at 17 do this": "two times",
	} {
		order, err := Parse(text, now)
		got := fmt.Sprintf("%s|%s|%s%s", order.When, order.When.Next(now).Format("01-02 15:04"), map[bool]string{true: "!"}[order.Reminder], order.Job)
		if err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %s (%v), want %s", text, got, err, want)
		}
	}
}

func TestMeant(t *testing.T) {
	for text, want := range map[string]bool{
		"every Monday at 9, summarise the new invoices": true, "remind me in 5 minutes to stretch": true, "明天下午3点提醒我开会": true,
		"when inbox changes, sort it": true, "remind me to call Mum at 6pm": true, "每天9点总结新发票": true,
		"every day at 9 I take my pills": false, "remind me what I said at 9": false, "remind me of the wifi password": false,
		"every 30 minutes check the price": true, "Hourly rates are in pay.csv, add them up": false, "Every minute counts, so summarise a.txt": false,
		"every Monday is a rest day": false, "sum the sales of every Monday at 9": false, "every day at 9, which train leaves?": false,
	} {
		if Meant(text) != want {
			t.Errorf("%s: want %t", text, want)
		}
	}
}

func TestATimeThatTheClocksSkipOrRepeatComesOnce(t *testing.T) {
	for _, c := range []struct{ zone, rule, from, want string }{
		{"America/New_York", "30 2 * * *", "2027-03-13", "13 02:30 14 03:30 15 02:30"},
		{"Europe/Berlin", "30 2 * * *", "2027-03-27", "27 02:30 28 03:30 29 02:30"},
		{"America/New_York", "30 1 * * *", "2027-11-06", "06 01:30 07 01:30 08 01:30"},
		{"Europe/Berlin", "30 2 * * *", "2027-10-30", "30 02:30 31 02:30 01 02:30"},
	} {
		at := must(time.ParseInLocation(time.DateOnly, c.from, must(time.LoadLocation(c.zone))))
		var got []string
		for range 3 {
			at = When{Cron: c.rule}.Next(at)
			got = append(got, at.Format("02 15:04"))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%v: got %q", c, got)
		}
	}
}

// rig runs a book in a bubble of fake time.
type rig struct {
	*testing.T
	book Book
	dir  string
	do   func(context.Context) []string
}

func inBubble(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, book: Book{must(store.Open(t.TempDir()))}, dir: t.TempDir(), do: func(context.Context) []string { return nil }}
		defer r.book.Store.Close()
		test(r)
	})
}

func (r *rig) add(text string, at time.Time) {
	must(r.book.Add(r.Context(), must(Parse(text, at)), r.dir, at))
}

func (r *rig) want(running time.Duration, want ...string) {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.Context(), running)
	defer cancel()
	var mu sync.Mutex
	var got []string
	(&Runner{Book: r.book, Problem: func(err error) { r.Error(err) }, Do: func(ctx context.Context, run Run) []string {
		mu.Lock()
		got = append(got, strings.Join(append([]string{run.Job + map[bool]string{false: " late"}[run.Missed.IsZero()]}, run.Files...), " "))
		mu.Unlock()
		return r.do(ctx)
	}}).Run(ctx)
	if slices.Sort(got); !slices.Equal(got, want) {
		r.Errorf("ran %q, want %q", got, want)
	}
}

func TestRunsSurviveRestartsAndAMissedOneRunsOnce(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.add("every 10 minutes, often", time.Now())
		r.add("in 15 minutes, once", time.Now())
		r.want(11*time.Minute, "often")
		time.Sleep(72 * time.Hour)
		r.want(time.Minute, "often late", "once late")
		r.want(10*time.Minute, "often")
		if left := must(r.book.List(r.Context())); len(left) != 1 {
			r.Errorf("left: %v", left)
		}
	})
}

func TestAWaitingRunIsNotDoubledAndStaysDueAtShutdown(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.add("every minute, asks", time.Now())
		r.do = func(ctx context.Context) []string { <-ctx.Done(); return nil }
		r.want(5*time.Minute, "asks")
		r.want(time.Second, "asks late")
	})
}

func TestAScheduleMadeUnderAWrongClockRecovers(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.add("every 5 minutes, job", time.Now().AddDate(3, 0, 0))
		r.want(6*time.Minute, "job")
	})
}

func TestAFolderStartsItsJobForOthersFilesOnly(t *testing.T) {
	inBubble(t, func(r *rig) {
		put := func(name string) { must(0, os.WriteFile(filepath.Join(r.dir, "in", name), []byte(name), 0o600)) }
		must(0, os.Mkdir(filepath.Join(r.dir, "in"), 0o700))
		put("old.txt")
		r.add("when in changes, sort", time.Now())
		put("a.txt")
		put("b.pdf.crdownload")
		write := sync.OnceFunc(func() { put("own.txt"); put("meanwhile.txt") })
		r.do = func(context.Context) []string { write(); return []string{"in/own.txt"} }
		r.want(time.Minute, "sort in/a.txt", "sort in/meanwhile.txt")
		r.want(time.Minute)
		if _, err := r.book.Add(r.Context(), Order{When: When{Folder: ".."}}, r.dir, time.Now()); err == nil {
			r.Error("a folder outside is watched")
		}
	})
}

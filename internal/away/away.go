// Package away works while nobody is at the page: it runs the schedules, and answers on Telegram.
package away

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"hearth/brain"
	"hearth/internal/event"
	"hearth/internal/schedule"
	"hearth/internal/store"
	"hearth/internal/tell"
)

// Errand is a turn that no page started.
type Errand struct {
	Session, Prompt string
	// Workspace is by default the page's.
	Workspace string
	Scheduled bool
	// Ask puts an ask before the user by other means than the page. Its ctx ends if the page answers first.
	Ask event.Approver
}

// Do runs an errand to its end.
type Do func(context.Context, Errand) (event.Outcome, error)

// Config is what the work needs.
type Config struct {
	Home  string
	Store *store.Store
	// Offline reports whether Telegram is to be left alone for now.
	Offline func() bool
	Do      Do
	// Notify tells whoever is at this computer.
	Notify func(text string)
}

// Serve works until ctx ends. Of several programs with one home, only one does at a time.
func Serve(ctx context.Context, config Config) {
	lock := flock.New(filepath.Join(config.Home, "away.lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 5*time.Second); ctx.Err() != nil {
		return
	} else if err != nil {
		config.Notify("Schedules and Telegram are off: " + err.Error())
		return
	}
	b := &bot{Config: config, asks: map[string]chan<- event.Consent{}, stops: map[int64]context.CancelFunc{}}
	var listening sync.WaitGroup
	defer listening.Wait()
	listening.Go(func() { b.listen(ctx) })
	runner := schedule.Runner{Book: schedule.Book{Store: config.Store}, Do: b.runScheduled, Problem: func(err error) { config.Notify("A schedule cannot run: " + err.Error()) }}
	runner.Run(ctx)
}

// runScheduled gives each run a conversation of its own, and tells the user how it ended.
func (b *bot) runScheduled(ctx context.Context, run schedule.Run) (changed []string) {
	errand := Errand{Session: brain.NewSession(), Prompt: prompt(run), Workspace: run.Workspace, Scheduled: true}
	heading := fmt.Sprintf("Schedule %d", run.ID)
	if !run.Missed.IsZero() {
		heading += ", due on " + run.Missed.Local().Format("Mon 2006-01-02 at 15:04")
	}
	errand.Ask = func(ctx context.Context, ask event.Event) event.Consent {
		b.Notify(fmt.Sprintf("%s waits for your answer in the page: %s?", heading, ask.Text))
		return b.ask(ctx, b.settings().Paired, heading+": "+tell.Ask(ask))
	}
	outcome, err := b.Do(ctx, errand)
	if ctx.Err() != nil {
		return nil
	}
	text := heading + ": " + account(outcome, err)
	b.Notify(text)
	for _, chat := range b.settings().Paired {
		b.send(ctx, chat, text)
	}
	if outcome.Receipt != nil {
		for _, change := range outcome.Receipt.Changed {
			changed = append(changed, string(change.Path))
		}
	}
	return changed
}

func prompt(run schedule.Run) string {
	const most = 30
	switch {
	case run.Reminder:
		return "/reminder " + run.Job
	case len(run.Files) == 0 || strings.HasPrefix(run.Job, "/recipe"):
		return run.Job
	}
	list := strings.Trim(fmt.Sprintf("%q", run.Files[:min(len(run.Files), most)]), "[]")
	if len(run.Files) > most {
		list += fmt.Sprintf(" and %d more", len(run.Files)-most)
	}
	return run.Job + "\n\nThe new files: " + list
}

func account(outcome event.Outcome, err error) string {
	if err != nil {
		return "It did not run: " + err.Error()
	}
	return tell.Outcome(outcome)
}

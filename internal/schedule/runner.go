package schedule

import (
	"context"
	"maps"
	"sync"
	"time"
)

// tick is how often the clock and the folders are looked at. No timer is set for
// longer, since one would be wrong after the computer has slept or its clock has been set.
const tick = 5 * time.Second

// Run is one start of an Entry.
type Run struct {
	Entry
	// Missed is when it was due, if that is over a minute ago.
	Missed time.Time
	// Files are those of a watched folder that are new or changed.
	Files []string
}

// Runner starts the jobs of a Book. Only one may run for a store.
type Runner struct {
	Book Book
	// Do carries out a run, and returns the paths that it changed. It is called concurrently, but never twice at once for an entry.
	Do func(context.Context, Run) (changed []string)
	// Problem is told what went wrong, once until something else does.
	Problem func(error)

	mu      sync.Mutex
	busy    map[int64]bool
	glanced map[int64]listing
	told    map[int64]string
}

// Run returns when ctx has ended, and the jobs with it. However many times a job was missed, it runs
// once. One that the end of ctx cuts short stays due.
func (r *Runner) Run(ctx context.Context) {
	r.busy, r.glanced, r.told = map[int64]bool{}, map[int64]listing{}, map[int64]string{}
	var jobs sync.WaitGroup
	defer jobs.Wait()
	for ctx.Err() == nil {
		r.startDue(ctx, &jobs)
		select {
		case <-time.After(tick):
		case <-ctx.Done():
		}
	}
}

func (r *Runner) startDue(ctx context.Context, jobs *sync.WaitGroup) {
	r.mu.Lock()
	defer r.mu.Unlock()
	entries, err := r.Book.List(ctx)
	r.report(ctx, 0, err)
	for _, e := range entries {
		if r.busy[e.ID] {
			continue
		}
		if run, due := r.check(ctx, e); due {
			r.busy[e.ID] = true
			jobs.Go(func() { r.finish(ctx, run.Entry, r.Do(ctx, run)) })
		}
	}
}

func (r *Runner) check(ctx context.Context, e Entry) (run Run, due bool) {
	now := time.Now()
	if e.When.Folder != "" {
		files, err := e.list()
		r.report(ctx, e.ID, err)
		settled := err == nil && maps.Equal(files, r.glanced[e.ID]) // a file that is being copied is waited for
		run.Files, r.glanced[e.ID], e.Seen = files.since(e.Seen), files, files
		run.Entry = e
		return run, settled && len(run.Files) > 0
	}
	if e.Last.Sub(now) > 24*time.Hour { // the clock was wrong then
		e.Last = now
		r.report(ctx, e.ID, r.Book.update(ctx, e))
	}
	at := e.due()
	if run.Entry = e; now.Sub(at) > time.Minute {
		run.Missed = at
	}
	return run, !at.IsZero() && !at.After(now)
}

// finish marks a run as done. What the job itself wrote in a watched folder does not start it again.
func (r *Runner) finish(ctx context.Context, e Entry, changed []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	if e.Last = time.Now(); e.When.Folder != "" {
		files, _ := e.list() // the next look tells of a failure
		e.Seen = maps.Clone(e.Seen)
		for _, name := range changed {
			e.Seen[name] = files[name]
		}
	}
	err := r.Book.update(ctx, e)
	if !e.When.Once.IsZero() {
		_, err = r.Book.Store.DB().ExecContext(ctx, "DELETE FROM schedules WHERE id = ?", e.ID)
	}
	r.report(ctx, e.ID, err)
	r.busy[e.ID] = err != nil // or a full disk would have it run at every tick
}

func (r *Runner) report(ctx context.Context, id int64, err error) {
	if err != nil && ctx.Err() == nil && r.told[id] != err.Error() {
		r.told[id] = err.Error()
		r.Problem(err)
	}
}

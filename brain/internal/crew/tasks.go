package crew

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"hearth/internal/event"
	"hearth/tools"
)

// item is a line of a list with boxes to tick.
type item struct {
	line         int
	ticked       bool
	number, text string
	needs        []string
}

// list is tasks.md or checklist.md.
type list struct {
	file  string
	lines []string
	items []*item
}

var (
	itemLine = regexp.MustCompile(`(?i)^\s*[-*+] \[([ x]?)\]\s*(?:(\d+)[.)] )?(.+?)\s*(?:\(needs ([^)]*)\))?\s*$`)
	box      = regexp.MustCompile(`\[[ xX]?\]`)
	// A check that code can make.
	fileCheck = regexp.MustCompile("^`([^`]+)` (?:exists|holds \"(.+)\")\\.?$")
	whole     = regexp.MustCompile(`\d+`)
)

func (c *Crew) list(ctx context.Context, file string) (*list, error) {
	text, err := c.text(ctx, file)
	l := &list{file: file, lines: strings.Split(text, "\n")}
	for i, line := range l.lines {
		if m := itemLine.FindStringSubmatch(line); m != nil {
			l.items = append(l.items, &item{i, strings.EqualFold(m[1], "x"), m[2], m[3], whole.FindAllString(m[4], -1)})
		}
	}
	return l, err
}

// mark sets each box as its item says, and saves the list if that changes it.
func (c *Crew) mark(ctx context.Context, l *list) error {
	before := slices.Clone(l.lines)
	for _, it := range l.items {
		l.lines[it.line] = strings.Replace(l.lines[it.line], box.FindString(l.lines[it.line]), map[bool]string{true: "[x]", false: "[ ]"}[it.ticked], 1)
	}
	if slices.Equal(before, l.lines) {
		return nil
	}
	return c.save(ctx, l.file, strings.Join(l.lines, "\n"))
}

func (l *list) open() (texts []string) {
	for _, it := range l.items {
		if !it.ticked {
			texts = append(texts, it.text)
		}
	}
	return texts
}

// newest returns the folder of the spec whose tasks were changed last.
func (c *Crew) newest() (dir string) {
	root, latest := c.Run.Gate.Workspace.FS(), time.Time{}
	files, _ := fs.Glob(root, specs+"/*/"+tasksFile) // the pattern is valid
	for _, file := range files {
		if info, err := fs.Stat(root, file); err == nil && info.ModTime().After(latest) {
			dir, latest = path.Dir(file), info.ModTime()
		}
	}
	return dir
}

// carryOut does the open tasks of a spec, those that are ready all at once, and then makes its checks.
func (c *Crew) carryOut(ctx context.Context, name string) (event.Outcome, error) {
	dir := path.Join(specs, path.Base(name))
	if name == "" {
		if dir = c.newest(); dir == "" {
			return event.Outcome{}, errors.New("this workspace has no spec; write /spec and the job")
		}
	}
	tasks, err := c.list(ctx, path.Join(dir, tasksFile))
	if err == nil && len(tasks.items) == 0 {
		err = fmt.Errorf("%s has no task; write each like: - [ ] 1. what to do", tasks.file)
	}
	said := map[*item]tools.Helper{}
	for progress := true; err == nil && progress; {
		progress, err = c.wave(ctx, tasks, said)
	}
	if err != nil {
		return event.Outcome{}, err
	}
	checks, err := c.list(ctx, path.Join(dir, checksFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return event.Outcome{}, err
	}
	report := map[string]any{"Dir": dir, "Open": tasks.open()}
	var failed, unchecked, reasons []string
	for _, it := range checks.items {
		if m := fileCheck.FindStringSubmatch(it.text); m != nil {
			if it.ticked = c.holds(ctx, m[1], m[2]); !it.ticked {
				failed = append(failed, it.text)
			}
		} else if !it.ticked {
			unchecked = append(unchecked, it.text)
		}
	}
	for _, it := range tasks.items {
		if helper, tried := said[it]; tried && !helper.Done {
			reasons = append(reasons, helper.Answer)
		}
	}
	report["Failed"], report["Unchecked"], report["Reasons"] = failed, unchecked, reasons
	ended := outcome(prompts.Fill("carried_out", report))
	if len(tasks.open())+len(failed) > 0 {
		ended.Status = event.Incomplete
	}
	return ended, c.mark(ctx, checks)
}

// holds reports whether a file is there and not empty, and has text if any is given.
func (c *Crew) holds(ctx context.Context, file, text string) bool {
	ws := c.Run.Gate.Workspace
	info, err := ws.Stat(ctx, ws.Resolve(file))
	content, _ := c.text(ctx, file) // what is not text holds none
	return err == nil && info.Size() > 0 && strings.Contains(content, text)
}

// wave runs the tasks that are ready and untried, and ticks those that pass the finish check. It reports whether there were any.
func (c *Crew) wave(ctx context.Context, tasks *list, said map[*item]tools.Helper) (bool, error) {
	var ready []*item
	var jobs []Job
	for _, it := range tasks.items {
		_, blocked := said[it]
		var inputs []tools.Helper
		for _, other := range tasks.items {
			if slices.Contains(it.needs, other.number) {
				if blocked = blocked || !other.ticked; said[other].Done {
					inputs = append(inputs, said[other])
				}
			}
		}
		if !it.ticked && !blocked && len(ready) < maxHelpers {
			ready, jobs = append(ready, it), append(jobs, Job{Task: it.text, Given: told("before", inputs)})
		}
	}
	if len(ready) == 0 {
		return false, nil
	}
	helpers, err := c.order(ctx, jobs...)
	for i, helper := range helpers {
		said[ready[i]], ready[i].ticked = helper, helper.Done
	}
	return true, errors.Join(err, c.mark(context.WithoutCancel(ctx), tasks)) // a stop must not lose what is done
}

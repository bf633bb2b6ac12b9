package crew

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/passage"
	"hearth/internal/plain"
	"hearth/internal/request"
	"hearth/internal/workspace"
)

// A spec is three files in a folder of the workspace. They are all of its state, so the user can edit it and a restart loses nothing.
const specs, specFile, tasksFile, checksFile = "specs", "spec.md", "tasks.md", "checklist.md"

var goAhead = regexp.MustCompile(`(?i)^(?:approve|resume)(?:\s+(\S+))?$`)

// Spec drafts the files for a job, or with "approve" or "resume" carries out the newest or the one named.
func (c *Crew) Spec(ctx context.Context, order string) (event.Outcome, error) {
	if parts := goAhead.FindStringSubmatch(order); parts != nil {
		return c.carryOut(ctx, parts[1])
	} else if order == "" {
		return event.Outcome{}, errors.New("write /spec and the job, and later /spec approve")
	}
	ws := c.Run.Gate.Workspace
	words := strings.Fields(passage.Fold(strings.Join(request.Words(request.Unnamed(order, request.Mentions(order, nil))), " ")) + " spec")
	name := fmt.Sprintf("%.40s", strings.Join(words[:min(max(len(words)-1, 1), 3)], "-"))
	dir := path.Join(specs, name)
	for n := 2; !ws.Missing(ctx, workspace.Path(dir)); n++ {
		dir = path.Join(specs, fmt.Sprint(name, "-", n))
	}
	about, err := c.ask(ctx, inference.Request{MaxTokens: 300}, prompts.Fill("specify", order))
	if err != nil {
		return event.Outcome{}, err
	}
	wanted := slices.DeleteFunc(request.Mentions(order, ws.Files(ctx)), func(m request.Mention) bool { return m.Exists })
	most := maxHelpers
	if c.Run.Info.Guided && len(wanted) > 0 { // such a model fills every place that it is offered, with files that it makes up
		most = min(most, len(wanted))
	}
	lines, err := c.split(ctx, order, most)
	if err != nil {
		return event.Outcome{}, err
	}
	tasks, outputs := ordered(lines, ws.Files(ctx))
	for _, m := range wanted {
		if !slices.Contains(outputs, m.Path) {
			outputs = append(outputs, m.Path)
		}
	}
	draft := map[string]any{"Job": order, "About": about, "Tasks": tasks, "Outputs": outputs, "Dir": dir}
	for _, file := range []string{specFile, tasksFile, checksFile} {
		if err := c.save(ctx, path.Join(dir, file), prompts.Fill(file, draft)); err != nil {
			return event.Outcome{}, err
		}
	}
	return outcome(prompts.Fill("drafted", draft)), nil
}

// ordered numbers tasks and says what each waits for: those that name a new file that it names, or if it names none, the one before. It also returns those files.
func ordered(lines, files []string) (tasks, outputs []string) {
	makers := map[string]int{}
	for i, line := range lines {
		var needs []string
		named := request.Mentions(line, files)
		for j, kind := range request.KindsOf(line, named) {
			m := named[j]
			if maker, made := makers[m.Path]; made {
				needs = append(needs, fmt.Sprint(maker))
			} else if !m.Exists {
				outputs = append(outputs, m.Path)
			}
			if !m.Exists || kind == request.Change {
				makers[m.Path] = i + 1
			}
		}
		if i > 0 && len(needs) == 0 && (len(named) == 0 || request.FollowsOn(line)) {
			needs = []string{fmt.Sprint(i)}
		}
		if line = fmt.Sprintf("%d. %s", i+1, line); len(needs) > 0 {
			line += " (needs " + strings.Join(slices.Compact(needs), ", ") + ")"
		}
		tasks = append(tasks, line)
	}
	return tasks, outputs
}

func (c *Crew) save(ctx context.Context, file, text string) error {
	args, _ := json.Marshal(map[string]string{"path": file, "content": text}) // strings always encode
	if result := c.call(ctx, "write_file", args); result.Fault != "" {
		return errors.New(result.Text)
	}
	return nil
}

func (c *Crew) text(ctx context.Context, file string) (string, error) {
	ws := c.Run.Gate.Workspace
	data, err := ws.Read(ctx, ws.Resolve(file), 1<<20)
	if err != nil {
		return "", err
	}
	text, _, err := plain.Decode(data)
	return text, err
}

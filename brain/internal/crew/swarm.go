package crew

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/request"
	"hearth/tools"
)

// modes are the ways in which a swarm works.
var modes = []string{"sequential", "parallel", "vote", "debate"}

var swarmOrder = regexp.MustCompile(`(?s)^(\w+)(?:[ ]+x(\d+))?\s+(\S.*)`)

// Swarm carries out "MODE [xN] TEXT". In the first two modes each line is a task, and a lone one is split.
func (c *Crew) Swarm(ctx context.Context, order string) (event.Outcome, error) {
	parts := swarmOrder.FindStringSubmatch(order)
	if parts == nil || !slices.Contains(modes, parts[1]) {
		return event.Outcome{}, fmt.Errorf("a swarm needs a mode, one of %s, and then its work", strings.Join(modes, ", "))
	}
	mode, text := parts[1], parts[3]
	n, _ := strconv.Atoi(cmp.Or(parts[2], "3")) // it is digits
	tasks := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	switch ofTasks := mode == "sequential" || mode == "parallel"; {
	case n < 2 || n > maxHelpers || ofTasks && len(tasks) > maxHelpers:
		return event.Outcome{}, fmt.Errorf("a swarm has 2 to %d helpers", maxHelpers)
	case !ofTasks:
		return c.confer(ctx, text, n, mode == "debate")
	case len(tasks) == 1:
		var err error
		if tasks, err = c.split(ctx, text, n); err != nil {
			return event.Outcome{}, err
		}
	}
	var jobs []Job
	for _, task := range tasks {
		jobs = append(jobs, Job{Task: task})
	}
	if mode == "parallel" {
		helpers, err := c.order(ctx, jobs...)
		return outcome(prompts.Fill("answers", helpers), helpers...), err
	}
	var helpers []tools.Helper
	for _, job := range jobs {
		job.Given = told("before", helpers)
		next, err := c.order(ctx, job)
		if helpers = append(helpers, next...); err != nil || !next[0].Done {
			return outcome(prompts.Fill("answers", helpers), helpers...), err
		}
	}
	return outcome(prompts.Fill("answers", helpers), helpers...), nil
}

// told returns what tells a helper, guided or not, what others have said.
func told(wording string, helpers []tools.Helper) event.Event {
	if len(helpers) == 0 {
		return event.Event{}
	}
	text := prompts.Fill(wording, helpers)
	return event.Event{Advice: text, Draft: text}
}

var numbered = regexp.MustCompile(`(?m)^\s*\d+[.)]\s*(\S.*)`)

// split has the model make at most n tasks of a job.
func (c *Crew) split(ctx context.Context, job string, n int) (tasks []string, err error) {
	list, err := c.ask(ctx, inference.Request{Prefill: "1.", MaxTokens: 60 * n, Stop: []string{"\n\n"}}, prompts.Fill("split", map[string]any{"Job": job, "Most": n}))
	for _, item := range numbered.FindAllStringSubmatch(list, maxHelpers) {
		tasks = append(tasks, strings.TrimSpace(item[1]))
	}
	if len(tasks) == 0 {
		return []string{job}, err
	}
	return tasks, err
}

// confer has n helpers answer one question, and in a debate again once they have heard each other. They change nothing.
func (c *Crew) confer(ctx context.Context, question string, n int, debate bool) (event.Outcome, error) {
	job := Job{Task: question, Given: event.Event{Allowed: readOnly}}
	if request.KindOf(question) == request.Question { // the guard then takes back what code changes
		job.Given.Allowed = append([]string{"python_exec"}, readOnly...)
	}
	helpers, err := c.order(ctx, slices.Repeat([]Job{job}, n)...)
	if err == nil && debate {
		job.Given, job.Talk = told("heard", helpers), true
		job.Given.Allowed = readOnly
		helpers, err = c.order(ctx, slices.Repeat([]Job{job}, n)...)
	}
	done := slices.DeleteFunc(slices.Clone(helpers), func(h tools.Helper) bool { return !h.Done })
	if err != nil || len(done) == 0 {
		return outcome(prompts.Fill("answers", helpers), helpers...), err
	}
	best, votes := majority(done)
	if 2*votes <= n {
		var numbers []string
		for i := range done {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
		choice, err := c.ask(ctx, inference.Request{Choices: numbers, MaxTokens: 8}, prompts.Fill("judge", map[string]any{"Question": question, "Helpers": done}))
		if err != nil {
			return event.Outcome{}, err
		}
		best, votes = done[max(slices.Index(numbers, figure.FindString(choice)), 0)], 0
	}
	return outcome(prompts.Fill("verdict", map[string]any{"Answer": best.Answer, "Votes": votes, "Of": n})), nil
}

var figure = regexp.MustCompile(`\d+(?:[.,]\d+)*`)

// majority returns the answer that most share: in their last figure if they have one, and otherwise in their telling words.
func majority(helpers []tools.Helper) (best tools.Helper, most int) {
	votes := map[string]int{}
	for _, h := range helpers {
		key := strings.Join(request.Telling(h.Answer), " ")
		if figures := figure.FindAllString(h.Answer, -1); len(figures) > 0 {
			key = figures[len(figures)-1]
		}
		if votes[key]++; votes[key] > most {
			best, most = h, votes[key]
		}
	}
	return best, most
}

// Package crew has helpers work for a turn: sub-agents that each run the one loop in a context
// and a log of their own. The guard judges what they do as part of that turn.
package crew

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"hearth/guard"
	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/prompt"
	"hearth/internal/store"
	"hearth/planner"
	"hearth/tools"
)

//go:embed prompts.tmpl
var promptText string

var prompts = prompt.Parse(promptText)

const (
	toolName = "delegate"
	// maxDepth is how far helpers may have helpers, and maxHelpers how many work at once.
	maxDepth, maxHelpers = 2, 8
)

// roles are those of helpers that give an opinion, and change nothing.
var roles = []string{"critic", "planner", "reviewer"}

var readOnly = []string{"read_file", "scan_folder", "query_table", "visit_url", "web_search"}

// Crew is the helpers of one run.
type Crew struct {
	Store *store.Store
	// Run is the one that they work for. Its Model may be set later.
	Run *planner.Run
	// Batcher, if set, is that Model's.
	Batcher inference.Batcher
	// Usage is what they have taken.
	Usage inference.Usage

	// next is work that the program has ordered, for the call that is about to be made.
	next []Job
	mu   sync.Mutex // guards Usage and the run's log while helpers work
}

// Job is one helper's work.
type Job struct {
	Task string
	// Given is what it is told beside the task, and the tools that it is held to.
	Given event.Event
	// Talk has it only reply, where the model cannot use tools by itself.
	Talk bool
}

type delegateArgs struct {
	Task string `json:"task"`
	Role string `json:"role,omitempty" jsonschema:"critic, planner or reviewer, for an opinion"`
}

// Tool returns the one by which a model hands work on.
func (c *Crew) Tool() tools.Tool {
	return tools.New(toolName, "Give a task to a helper, or ask one for a second opinion. It sees only the task.", func(_ context.Context, args delegateArgs) (tools.Action, error) {
		jobs := c.next
		switch depth := len(slices.DeleteFunc(slices.Clone(c.Run.Gate.History()), func(e event.Event) bool { return e.Parent == "" || e.Type != event.Prompt })); {
		case c.Run.Model == nil:
			return tools.Action{}, tools.Errorf(tools.Unavailable, "a helper needs a model; use `hearth run`")
		case depth >= maxDepth:
			return tools.Action{}, tools.Errorf(tools.Blocked, "helpers go only %d deep; do it yourself", maxDepth)
		case strings.TrimSpace(args.Task) == "", args.Role != "" && !slices.Contains(roles, args.Role):
			return tools.Action{}, tools.Errorf(tools.BadArguments, "give a task, and no role or one of %s", strings.Join(roles, ", "))
		case jobs == nil && args.Role != "":
			jobs = []Job{opinion(args.Role, args.Task)}
		case jobs == nil:
			jobs = []Job{{Task: args.Task}}
		}
		return tools.Action{Summary: "Have a helper do this", Preview: &tools.Display{Text: args.Task}, Run: func(ctx context.Context, _ int) (tools.Result, error) {
			return c.work(ctx, jobs), nil
		}}, nil
	}).OnDemand("helpers")
}

func opinion(role, task string) Job {
	return Job{Task: task, Given: event.Event{Advice: prompts.Fill(role, nil), Allowed: readOnly}, Talk: true}
}

// order has helpers do jobs at once, through the gate.
func (c *Crew) order(ctx context.Context, jobs ...Job) ([]tools.Helper, error) {
	var tasks []string
	for _, job := range jobs {
		tasks = append(tasks, job.Task)
	}
	args, _ := json.Marshal(delegateArgs{Task: strings.Join(slices.Compact(tasks), "\n")}) // a string always encodes
	c.next = jobs
	result := c.call(ctx, toolName, args)
	if c.next = nil; len(result.Helpers) == 0 {
		return nil, cmp.Or(ctx.Err(), errors.New(result.Text))
	}
	return result.Helpers, ctx.Err()
}

func (c *Crew) call(ctx context.Context, tool string, args json.RawMessage) tools.Result {
	c.Run.Gate.Log.Add(event.Event{Type: event.Reply})
	return c.Run.Gate.Pass(ctx, inference.Call{Name: tool, Args: args})
}

// work returns, as one result, what each helper said, changed and was exposed to.
func (c *Crew) work(ctx context.Context, jobs []Job) (result tools.Result) {
	history := c.Run.Gate.History()
	model := &lockstep{Model: c.Run.Model, batcher: c.Batcher, working: len(jobs)}
	logs := make([][]event.Event, len(jobs))
	result.Helpers = make([]tools.Helper, len(jobs))
	var working sync.WaitGroup
	for i, job := range jobs {
		working.Go(func() {
			defer model.leave(ctx)
			result.Helpers[i], logs[i] = c.help(ctx, model, history, i, job)
		})
	}
	working.Wait()
	for _, call := range event.Calls(slices.Concat(logs...)) {
		result.Labels, result.Changed, result.Sources = result.Labels.Union(call.Labels), append(result.Changed, call.Changed...), append(result.Sources, call.Sources...)
		result.Planted = result.Planted || call.Planted
	}
	if result.Text = prompts.Fill("answers", result.Helpers); !slices.ContainsFunc(result.Helpers, func(h tools.Helper) bool { return h.Done }) {
		result.Fault = tools.Other
	}
	return result
}

// help runs the ith helper of the call with which history ends.
func (c *Crew) help(ctx context.Context, model inference.Model, history []event.Event, i int, job Job) (tools.Helper, []event.Event) {
	call := event.Event{}
	for _, e := range slices.Backward(history) {
		if call = e; e.Type == event.ToolCall {
			break
		}
	}
	helper := tools.Helper{Session: fmt.Sprintf("%s.%d-%d", call.Session, call.Seq, i+1)}
	log, err := c.Store.OpenLog(context.WithoutCancel(ctx), helper.Session, func(event.Event) {})
	if err != nil {
		helper.Answer = err.Error()
		return helper, nil
	}
	defer log.Close()
	outer, root := c.Run, history[0].Session
	gate := *outer.Gate
	gate.Log, gate.Outer, gate.Approve = log, history, c.approver(call)
	run := &planner.Run{Settings: planner.Settings{Steps: outer.Steps, Calls: outer.Calls, Without: outer.Without}, Gate: &gate, Model: model, Info: outer.Info, Rules: outer.Rules}
	if outer.Seed != nil {
		run.Seed = new(*outer.Seed + int64(i))
	}
	own := &Crew{Store: c.Store, Run: run}
	gate.Tools, gate.Refresh = slices.Clone(gate.Tools), nil
	gate.Tools[slices.IndexFunc(gate.Tools, func(t tools.Tool) bool { return t.Name() == toolName })] = own.Tool()
	if job.Talk {
		if run.Without = append(slices.Clip(run.Without), planner.Guide, planner.Finish); run.Info.Guided {
			gate.Tools, run.Info.Small = nil, false
		}
	}

	log.Add(event.Event{Type: event.Prompt, Text: job.Task, Model: run.Info.Name, Parent: root, Output: &tools.Result{Labels: guard.Replay(history).Labels()}})
	if job.Given.Type = event.Offer; job.Given.Advice != "" || len(job.Given.Allowed) > 0 {
		log.Add(job.Given)
	}
	outcome := run.Do(ctx)
	outcome.Usage.Add(own.Usage)
	log.Add(event.Event{Type: event.Result, Outcome: &outcome, Parent: root})
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Usage.Add(outcome.Usage)
	helper.Done, helper.Answer = outcome.Status == event.Done, strings.TrimSpace(outcome.Answer+"\n"+outcome.Problem)
	return helper, log.Events()
}

// approver puts a helper's asks to the user, one at a time, as those of the call that started it.
func (c *Crew) approver(call event.Event) event.Approver {
	gate := c.Run.Gate
	if gate.Approve == nil {
		return nil
	}
	return func(ctx context.Context, ask event.Event) event.Consent {
		c.mu.Lock()
		defer c.mu.Unlock()
		ask.CallID, ask.Grantable = call.CallID, false
		return gate.Approve(ctx, gate.Log.Add(ask))
	}
}

// ask puts one question to the model, with no tools.
func (c *Crew) ask(ctx context.Context, req inference.Request, question string) (string, error) {
	req.Messages, req.Seed, req.Greedy = []inference.Message{{Role: inference.User, Text: question}}, c.Run.Seed, true
	reply, err := c.Run.Model.Generate(ctx, req, func(inference.Delta) {})
	c.Usage.Add(reply.Usage)
	return strings.TrimSpace(req.Prefill + strings.TrimPrefix(reply.Text, req.Prefill)), err
}

// outcome is done if every helper was.
func outcome(answer string, helpers ...tools.Helper) event.Outcome {
	if slices.ContainsFunc(helpers, func(h tools.Helper) bool { return !h.Done }) {
		return event.Outcome{Status: event.Incomplete, Answer: answer, Problem: "A helper did not finish."}
	}
	return event.Outcome{Status: event.Done, Answer: answer}
}

// One has one helper do the turn's job.
func (c *Crew) One(ctx context.Context, job Job) (event.Outcome, error) {
	helpers, err := c.order(ctx, job)
	if err != nil {
		return event.Outcome{}, err
	}
	return outcome(helpers[0].Answer, helpers...), nil
}

// Opinion has a helper in a role consider text, and the turn before if there was one.
func (c *Crew) Opinion(ctx context.Context, role, text string) (event.Outcome, error) {
	events := c.Run.Gate.Log.Events()
	earlier := event.OpenTurn(events[:len(events)-len(event.OpenTurn(events))])
	about := map[string]any{"Text": text}
	if i := slices.IndexFunc(earlier, func(e event.Event) bool { return e.Type == event.Result }); i >= 0 {
		about["Request"], about["Outcome"] = earlier[0].Text, earlier[i].Outcome
	}
	if !slices.Contains(roles, role) || text == "" && about["Outcome"] == nil {
		return event.Outcome{}, fmt.Errorf("write /opinion, one of %s, and what about if not the last answer", strings.Join(roles, ", "))
	}
	return c.One(ctx, opinion(role, strings.TrimSpace(prompts.Fill("about", about))))
}

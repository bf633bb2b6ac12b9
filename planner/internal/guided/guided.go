// Package guided leads a job for a model too weak to lead it. Code finds the
// files that a request names and makes the calls, which pass the same loop and
// gate as any; the model only answers narrow questions.
package guided

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"iter"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/passage"
	"hearth/internal/prompt"
	"hearth/internal/request"
	"hearth/internal/store"
	"hearth/internal/workspace"
	"hearth/tools"
)

//go:embed prompts.tmpl
var promptText string

//go:embed examples.tmpl
var exampleText string

var prompts = prompt.Parse(promptText + exampleText)

// Config is what the guide works with.
type Config struct {
	Model       inference.Model
	EnglishOnly bool
	Workspace   *workspace.Workspace
	// Log has a turn open.
	Log *store.Log
	// Rules are the workspace's own, and those of a skill.
	Rules string
	// Tools are those that were offered for the request.
	Tools []inference.Tool
	Seed  *int64
}

// Steps yields the replies that a stronger model would make, the last one
// without calls. Each reply's calls must be in the log, with their results,
// before the next is drawn.
func Steps(ctx context.Context, config Config) iter.Seq2[inference.Reply, error] {
	return func(yield func(inference.Reply, error) bool) {
		j := &job{Config: config, yield: yield}
		reply, err := j.do(ctx)
		if refusal, ok := errors.AsType[cannot](err); ok {
			reply, err = inference.Reply{Text: string(refusal), Finish: inference.GaveUp}, nil
		}
		if !errors.Is(err, errAbandoned) {
			reply.Usage = j.usage
			yield(reply, err)
		}
	}
}

// cannot ends a job with an account for the user.
type cannot string

func (c cannot) Error() string { return string(c) }

var errAbandoned = errors.New("the loop has ended")

// job is the state of one turn.
type job struct {
	Config
	yield func(inference.Reply, error) bool
	usage inference.Usage // since the last reply

	request string
	earlier []exchange
	// files are those of the workspace.
	files []string
	things
	// known is what has been recalled of the user, or nothing.
	known []source
}

// exchange is an earlier turn.
type exchange struct {
	request, answer string
	read            []string
}

func (j *job) do(ctx context.Context) (inference.Reply, error) {
	turns := exchanges(j.Log.Events())
	j.request, j.earlier = turns[len(turns)-1].request, turns[:len(turns)-1]
	j.files = j.Workspace.Files(ctx)
	j.things = j.findThings()
	if notes := event.Recalled(event.OpenTurn(j.Log.Events())); len(notes) > 0 {
		j.known = []source{{"What I have told you before", prompts.Fill("notes", current(notes))}}
	}
	if len(j.named) == 0 && len(request.AboutSelf(j.request)) > 0 && request.KindOf(j.request) == request.Unknown {
		return inference.Reply{Text: prompts.Fill("noted", nil)}, nil
	}
	if reply, used, err := j.useOwn(ctx); used || err != nil {
		return reply, err
	}
	step, err := j.route(ctx)
	if err != nil {
		return inference.Reply{}, err
	}
	return step(j, ctx)
}

// current leaves out the note before a correction. Both bear on the request, and a weak model would take the first.
func current(notes []event.Note) (kept []event.Note) {
	for _, note := range notes {
		if len(kept) > 0 && request.Corrects(note.Text) && len(passage.Rank([]string{kept[len(kept)-1].Text}, strings.Join(request.Words(note.Text), " "))) > 0 {
			kept = kept[:len(kept)-1]
		}
		kept = append(kept, note)
	}
	return kept
}

func exchanges(events []event.Event) (turns []exchange) {
	for _, e := range events {
		var args queryArgs
		switch last := len(turns) - 1; {
		case e.Type == event.Prompt:
			turns = append(turns, exchange{request: e.Text})
		case last < 0:
		case e.Type == event.Result:
			turns[last].answer = e.Answer
		case e.Type == event.ToolCall && json.Unmarshal(e.Args, &args) == nil && (e.Tool == "read_file" || e.Tool == "query_table"):
			for _, path := range append([]string{args.Path}, args.With...) {
				if !slices.Contains(turns[last].read, path) {
					turns[last].read = append(turns[last].read, path)
				}
			}
		}
	}
	return turns
}

// try has the loop run a tool.
func (j *job) try(ctx context.Context, tool string, args any) (tools.Result, error) {
	raw, err := json.Marshal(args)
	if err != nil {
		return tools.Result{}, err
	}
	reply := inference.Reply{Calls: []inference.Call{{Name: tool, Args: raw}}, Usage: j.usage}
	j.usage = inference.Usage{}
	if !j.yield(reply, nil) {
		return tools.Result{}, errAbandoned
	}
	calls := event.Calls(event.OpenTurn(j.Log.Events()))
	return calls[len(calls)-1].Result, ctx.Err()
}

// call is try for a call whose failure ends the job.
func (j *job) call(ctx context.Context, tool string, args any) (tools.Result, error) {
	result, err := j.try(ctx, tool, args)
	if err == nil && result.Fault != "" {
		err = failed(result)
	}
	return result, err
}

func failed(result tools.Result) error {
	why := strings.TrimPrefix(result.Text, "Error: ")
	if last := strings.LastIndex(why, "\n"); result.Fault == tools.Denied && last > 0 {
		why = why[:last] // what to do instead is said to a model, and this goes to the user
	}
	return cannot(prompts.Fill("failed", why))
}

// tries is how often the model may write a query or a script.
const tries = 3

// block has the model write a fenced block whose start is put in its mouth. A later try is sampled, so that it differs.
func (j *job) block(ctx context.Context, messages []inference.Message, opening string, try int) (string, error) {
	req := inference.Request{Messages: messages, Prefill: opening, Stop: []string{"```"}, MaxTokens: contentTokens, Greedy: try == 0}
	if opening == python {
		req.Grammar = prompts.Fill("uncommented", nil)
	}
	reply, err := j.generate(ctx, req, func(inference.Delta) {})
	if reply.Finish != inference.Complete {
		return "", err
	}
	return strings.TrimRight(strings.TrimLeft(reply.Text, "\r\n"), " \r\n"), err
}

// line has the model answer in one line, after the examples of the prompt of that name.
func (j *job) line(ctx context.Context, name, question string, choices ...string) (string, error) {
	reply, err := j.ask(ctx, inference.Request{Messages: taught(name, question), Choices: choices, Stop: []string{"\n"}, MaxTokens: 80})
	return strings.TrimSpace(reply.Text), err
}

// taught returns a prompt's instruction and examples, which lines of --- part, and then turns.
func taught(name string, turns ...string) []inference.Message {
	parts := strings.Split(prompts.Fill(name, nil), "\n---\n")
	return conversation(parts[0], append(parts[1:], turns...)...)
}

// ask puts a narrow question to the model, out of the user's sight.
func (j *job) ask(ctx context.Context, req inference.Request) (inference.Reply, error) {
	req.Greedy = true
	return j.generate(ctx, req, func(inference.Delta) {})
}

// tell has the model write to the user.
func (j *job) tell(ctx context.Context, req inference.Request) (inference.Reply, error) {
	return j.generate(ctx, req, func(d inference.Delta) {
		j.Log.Add(event.Event{Type: event.Delta, Text: d.Text, Thinking: d.Thinking})
	})
}

func (j *job) generate(ctx context.Context, req inference.Request, stream func(inference.Delta)) (inference.Reply, error) {
	req.Seed = j.Seed
	reply, err := j.Model.Generate(ctx, req, stream)
	j.usage.Add(reply.Usage)
	reply.Calls = nil // the guide alone makes calls
	return reply, err
}

func conversation(system string, turns ...string) []inference.Message {
	messages := []inference.Message{{Role: inference.System, Text: system}}
	for i, text := range turns {
		messages = append(messages, inference.Message{Role: []inference.Role{inference.User, inference.Assistant}[i%2], Text: text})
	}
	return messages
}

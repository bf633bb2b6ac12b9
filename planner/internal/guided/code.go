package guided

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"hearth/inference"
	"hearth/internal/passage"
	"hearth/internal/request"
	"hearth/tools"
)

type codeArgs struct {
	Code string `json:"code"`
}

const python = "```python\n"

// calculate has the model write a script from the request alone.
func (j *job) calculate(ctx context.Context) (inference.Reply, error) { return j.reckon(ctx, nil) }

// reckon has it write one from the figures in sources.
func (j *job) reckon(ctx context.Context, sources []source) (inference.Reply, error) {
	return j.runScript(ctx, "python", prompts.Fill("question", map[string]any{"Sources": sources, "Request": j.request}), j.output != "")
}

// process has it write one that opens the files, of which it sees only the start.
func (j *job) process(ctx context.Context) (inference.Reply, error) {
	var starts []source
	for _, file := range j.subjects()[:min(len(j.subjects()), maxSources)] {
		result, err := j.call(ctx, "read_file", readArgs{Path: file})
		if err != nil {
			return inference.Reply{}, err
		}
		start := j.sourceOf(result.Sources[0], result)
		starts = append(starts, source{start.Path, strings.TrimSpace(passage.Split(start.Text, 160)[0])})
	}
	writes := j.output != "" || request.KindOf(j.request) == request.Change && request.Questions(j.words) == ""
	return j.runScript(ctx, "python_files", prompts.Fill("starts", map[string]any{"Sources": starts, "Request": j.request}), writes)
}

// runScript shows what the model's script prints, and lets it try again after an error.
func (j *job) runScript(ctx context.Context, examples, question string, writes bool) (inference.Reply, error) {
	turns := []string{question}
	var result tools.Result
	for try := range tries {
		code, err := j.block(ctx, taught(examples, turns...), python, try)
		if err == nil {
			result, err = j.try(ctx, "python_exec", codeArgs{code})
		}
		switch {
		case err != nil:
			return inference.Reply{}, err
		case result.Fault == tools.Denied && result.Rule != "repeat", result.Fault == tools.Unavailable:
			return inference.Reply{}, failed(result)
		case result.Fault == "" && (!writes || len(result.Changed) > 0):
			return inference.Reply{Text: prompts.Fill("printed", result.Text)}, nil
		case result.Fault == "":
			result.Text = prompts.Fill("not_written", cmp.Or(j.output, "any file"))
		}
		turns = append(turns, python+code+"\n```", prompts.Fill("again", result.Text))
	}
	return inference.Reply{}, failed(result)
}

// program saves a new script, and runs it if that is asked.
func (j *job) program(ctx context.Context) (inference.Reply, error) {
	code, err := j.block(ctx, conversation(prompts.Fill("programmer", j.output), j.request), python, 0)
	if err != nil || code == "" {
		return inference.Reply{}, cmp.Or(err, error(cannot(prompts.Fill("no_content", j.output))))
	}
	saved, err := j.present(ctx, code)
	if err != nil || !request.Running.In(j.words) {
		return saved, err
	}
	result, err := j.call(ctx, "python_exec", running(j.output))
	return inference.Reply{Text: saved.Text + "\n\n" + prompts.Fill("printed", result.Text)}, err
}

func running(script string) codeArgs {
	return codeArgs{fmt.Sprintf("import runpy\n_ = runpy.run_path(%s, run_name='__main__')", strconv.Quote(script))}
}

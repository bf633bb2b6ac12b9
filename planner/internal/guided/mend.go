package guided

import (
	"context"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/passage"
	"hearth/internal/request"
	"hearth/tools"
)

// script returns the Python file that the request names, or "".
func (j *job) script() string {
	if i := slices.IndexFunc(j.inputs, func(p string) bool { return all([]string{p}, ".py") && slices.Contains(j.files, p) }); i >= 0 {
		return j.inputs[i]
	}
	return ""
}

// mend runs a script, and if it is to be mended has the model rewrite it until it runs.
func (j *job) mend(ctx context.Context) (inference.Reply, error) {
	script := j.script()
	run := running(script)
	result, err := j.try(ctx, "python_exec", run)
	if err == nil && result.Fault != "" && (result.Fault != tools.ScriptFailed || !request.Mending.In(j.words)) {
		err = failed(result)
	}
	if err != nil || !request.Mending.In(j.words) {
		return inference.Reply{Text: prompts.Fill("printed", result.Text)}, err
	}
	code, data, err := j.scriptAndData(ctx, script)
	if err != nil {
		return inference.Reply{}, err
	}
	for try := range tries + 1 {
		lines := strings.Split(strings.TrimSpace(result.Text), "\n")
		question := prompts.Fill("mend", map[string]any{
			"Code": code, "Data": data, "Request": j.request, "Crashed": result.Fault != "", "Output": strings.Join(lines[max(len(lines)-4, 0):], "\n"),
		})
		mended, err := j.block(ctx, conversation(prompts.Fill("mender", nil), question), prompts.Fill("mended", nil)+python, try)
		if err != nil {
			return inference.Reply{}, err
		} else if slices.Equal(strings.Fields(mended), strings.Fields(code)) || len(mended) < len(code)/2 {
			continue
		}
		if _, err = j.call(ctx, "write_file", writeArgs{Path: script, Content: mended + "\n"}); err == nil {
			result, err = j.try(ctx, "python_exec", run)
		}
		if code = mended; err != nil || result.Fault == "" {
			return inference.Reply{Text: prompts.Fill("rewrote", script) + prompts.Fill("printed", result.Text)}, err
		}
	}
	return inference.Reply{}, cannot(prompts.Fill("not_mended", script))
}

// scriptAndData reads a script whole, and the start of each file that it names.
func (j *job) scriptAndData(ctx context.Context, script string) (code string, data []source, err error) {
	const longest = 3 * contentTokens // bytes
	result, err := j.call(ctx, "read_file", readArgs{Path: script})
	if err == nil && (len(result.Text) > longest || result.Extent.Of > 1) {
		err = cannot(prompts.Fill("too_long", script))
	}
	for _, m := range request.Mentions(result.Text, j.files) {
		if err == nil && m.Exists && m.Path != script && len(data) < maxSources {
			var file tools.Result
			file, err = j.try(ctx, "read_file", readArgs{Path: m.Path})
			data = append(data, source{m.Path, strings.TrimSpace(passage.Split(file.Text, 160)[0])})
		}
	}
	return strings.TrimSpace(result.Text), data, err
}

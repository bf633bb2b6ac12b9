package guided

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/passage"
	"hearth/internal/request"
)

// edit has code find the one line that is meant, and the model rewrite it.
func (j *job) edit(ctx context.Context) (inference.Reply, error) {
	target := j.inputs[0]
	if !slices.Contains(j.files, target) {
		return inference.Reply{}, cannot(prompts.Fill("no_target", target))
	}
	sources, err := j.read(ctx, target)
	if err != nil {
		return inference.Reply{}, err
	}
	text := sources[0].Text
	if request.Each.In(j.words) {
		return j.replaceAll(ctx, target)
	}
	lines := strings.Split(text, "\n")
	ranked := passage.Rank(underHeadings(lines), j.keywords()+" "+strings.Join(j.quotations(), " "))
	if len(ranked) == 0 {
		return inference.Reply{}, cannot(prompts.Fill("which_line", target))
	}
	at := ranked[0]
	if j.drops() {
		return j.dropLine(ctx, target, lines, ranked)
	}
	line, err := j.rewritten(ctx, strings.TrimSpace(lines[at]))
	if err != nil {
		return inference.Reply{}, err
	}
	if line == "" || line == strings.TrimSpace(lines[at]) || len(j.unfounded(line, []source{{Text: lines[at]}})) > 0 {
		return inference.Reply{}, cannot(prompts.Fill("which_line", target))
	}
	from := at
	for from > 0 && strings.Count(text, strings.Join(lines[from:at+1], "\n")) > 1 {
		from--
	}
	changed := strings.Replace(lines[at], strings.TrimSpace(lines[at]), line, 1)
	_, err = j.call(ctx, "edit_file", editArgs{target, strings.Join(lines[from:at+1], "\n"), strings.Join(append(slices.Clone(lines[from:at]), changed), "\n")})
	return inference.Reply{Text: prompts.Fill("edited", editArgs{target, lines[at], changed})}, err
}

var setting = regexp.MustCompile(`^("?[\w.-]+"? ?[=:])( ?)\S`)

// rewritten has the model change a line. Of a setting it writes only the value.
func (j *job) rewritten(ctx context.Context, line string) (string, error) {
	key := append(setting.FindStringSubmatch(line), "", "", "")
	reply, err := j.ask(ctx, inference.Request{
		Messages: taught("edit", prompts.Fill("line", map[string]any{"Line": line, "Request": j.request})), Prefill: key[1], Stop: []string{"\n"}, MaxTokens: 80,
	})
	return key[1] + key[2] + strings.TrimSpace(strings.TrimPrefix(reply.Text, key[1])), err
}

// replaceAll has the model pick the old and the new words out of the request.
func (j *job) replaceAll(ctx context.Context, target string) (inference.Reply, error) {
	pair, err := j.line(ctx, "replace", j.request)
	old, replacement, _ := strings.Cut(pair, " => ")
	if err != nil {
		return inference.Reply{}, err
	} else if !request.Holds(j.request, old) || !request.Holds(j.request, replacement) {
		return j.process(ctx)
	}
	result, err := j.call(ctx, "edit_file", map[string]any{"path": target, "old": old, "new": replacement, "all": true})
	return inference.Reply{Text: result.Text + prompts.Fill("change", editArgs{target, old, replacement})}, err
}

// drops reports whether the request takes something out of a file.
func (j *job) drops() bool { return request.Removing.In(j.words) || request.TakingOff.In(j.words) }

// dropLine takes out the one line that matches the request.
func (j *job) dropLine(ctx context.Context, target string, lines []string, ranked []int) (inference.Reply, error) {
	const short = 80 // bytes; of a longer line, or a list, only a part may be meant
	old := lines[ranked[0]]
	if len(ranked) > 1 || len(old) > short || strings.ContainsAny(old, ",;，") && !all([]string{target}, tables...) {
		return inference.Reply{}, cannot(prompts.Fill("which_line", target))
	}
	args := editArgs{Path: target, Old: "\n" + old}
	if ranked[0] == 0 && len(lines) > 1 {
		args.Old = old + "\n"
	}
	_, err := j.call(ctx, "edit_file", args)
	return inference.Reply{Text: prompts.Fill("dropped", editArgs{Path: target, Old: old})}, err
}

// underHeadings returns each line with the heading of its section. Headings and comments are left empty.
func underHeadings(lines []string) []string {
	placed, heading := make([]string, len(lines)), ""
	for i, line := range lines {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "["), strings.HasPrefix(line, "#"), strings.HasSuffix(line, ":"), strings.HasSuffix(line, "{"):
			heading = line
		case line != "" && line[0] != ';':
			placed[i] = strings.ReplaceAll(heading+" "+line, "_", " ")
		}
	}
	return placed
}

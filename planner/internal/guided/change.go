package guided

import (
	"context"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/request"
)

// The steps here change a text file that exists. None replaces it whole: a weak model cannot be trusted with that.

type editArgs struct {
	Path string `json:"path"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// quotations returns what the request quotes, other than the names of files.
func (j *job) quotations() []string {
	return slices.DeleteFunc(request.Quoted(j.request), func(text string) bool {
		return slices.ContainsFunc(j.named, func(m request.Mention) bool { return strings.HasSuffix(m.Path, text) })
	})
}

// addQuotation adds the user's own words, and answers any question that came with them.
func (j *job) addQuotation(ctx context.Context) (inference.Reply, error) {
	target, answer := j.inputs[0], inference.Reply{}
	if asked := request.Questions(j.words); asked != "" {
		sources, err := j.read(ctx, target)
		if err != nil {
			return answer, err
		}
		target = sources[0].Path // the file that the user asked to open, and has been told of
		whole := j.request
		j.request = asked
		if answer, err = j.answer(ctx, sources); err != nil {
			return answer, err
		}
		j.request, answer.Text = whole, answer.Text+"\n\n"
	}
	if !slices.Contains(j.files, target) {
		return answer, cannot(answer.Text + prompts.Fill("no_target", target))
	}
	saved, err := j.write(ctx, writeArgs{target, j.quotations()[0] + "\n", true})
	answer.Text += saved.Text
	return answer, err
}

// add has the model write an addition to one of the named files, from the others.
func (j *job) add(ctx context.Context) (inference.Reply, error) {
	target := j.inputs[0]
	kinds := request.KindsOf(j.request, j.named)
	if ordered := slices.Index(kinds, request.Change); ordered > 0 && ordered == len(j.inputs)-1 { // "read a.txt and put it in b.txt"
		target = j.inputs[ordered]
	} else if len(j.inputs) > 1 {
		var err error
		if target, err = j.line(ctx, "target", j.request, j.inputs...); err != nil {
			return inference.Reply{}, err
		}
	}
	if !plainText(target) || !slices.Contains(j.files, target) {
		return inference.Reply{}, cannot(prompts.Fill("no_target", target))
	}
	sources, err := j.read(ctx, slices.DeleteFunc(slices.Clone(j.inputs), func(p string) bool { return p == target })...)
	if err != nil {
		return inference.Reply{}, err
	}
	content, err := j.compose(ctx, target, sources)
	if err != nil {
		return inference.Reply{}, err
	}
	return j.write(ctx, writeArgs{target, content + "\n", true})
}

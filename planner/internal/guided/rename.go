package guided

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/passage"
	"hearth/internal/request"
)

var unfitForName = regexp.MustCompile(`[/\\:*?"<>|]`)

// rename gives a file the name that the request has, or else each a name that its text has.
func (j *job) rename(ctx context.Context) (inference.Reply, error) {
	return j.moveEach(ctx, j.subjects(), func(file string) (string, error) {
		if len(j.inputs) == 1 && j.output != "" {
			name := j.named[slices.IndexFunc(j.named, func(m request.Mention) bool { return m.Path == j.output })].NewName(j.request)
			if strings.Contains(name, "/") {
				return name, nil
			}
			return path.Join(path.Dir(file), name), nil
		}
		sources, err := j.read(ctx, file)
		if err != nil {
			return "", err
		}
		text := cmp.Or(strings.Join(j.bestLines(sources, 1), ""), passage.Split(sources[0].Text, 1200)[0])
		name, err := j.line(ctx, "name", prompts.Fill("one_of_many", map[string]any{"Text": text, "Request": j.request}))
		if name = strings.TrimSuffix(name, path.Ext(file)); !request.Holds(text, name) {
			return "", err
		}
		return path.Join(path.Dir(file), unfitForName.ReplaceAllString(name, "-")+path.Ext(file)), err
	})
}

// speaksOfNames reports whether what is to change is the names of files, and not their text.
func (j *job) speaksOfNames() bool {
	return request.Renaming.In(j.words) || request.Holds(j.words, "name") || request.Holds(j.words, "names")
}

// respell makes each file's new name from its old one.
func (j *job) respell(ctx context.Context) (inference.Reply, error) {
	return j.moveEach(ctx, j.contents, func(file string) (string, error) {
		if j.bySort() && j.spokenSort(file) == "" {
			return "", nil
		}
		name, err := j.line(ctx, "respell", prompts.Fill("old_name", map[string]any{"Name": path.Base(file), "Request": j.request}))
		stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
		if unfitForName.MatchString(name) || path.Ext(name) == "" || len(passage.Rank([]string{name}, stem)) == 0 && !strings.Contains(name, stem) {
			return "", err
		}
		return path.Join(path.Dir(file), name), err
	})
}

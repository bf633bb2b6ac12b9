package guided

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/passage"
	"hearth/internal/request"
	"hearth/tools"
)

// The steps here gather sources, and hand them to deliver.

const (
	maxSources = 4
	// maxEach is the most files that are gone through one by one.
	maxEach = 15
)

type readArgs struct {
	Path   string `json:"path,omitempty"`
	URL    string `json:"url,omitempty"`
	Query  string `json:"query,omitempty"`
	Search string `json:"search,omitempty"`
}

// source is what was read of a file or a page.
type source struct{ Path, Text string }

// keywords returns what to look for.
func (j *job) keywords() string {
	return passage.Split(strings.Join(request.Words(j.words), " "), 300)[0]
}

// sourceOf keeps only the best of matching passages: a weak model is misled by the rest.
func (j *job) sourceOf(name string, result tools.Result) source {
	const size = 1600 // bytes
	text := result.Text
	if result.Substituted != "" { // it would only repeat that the file is missing
		_, text, _ = strings.Cut(text, "\n")
	}
	if best, _ := passage.Matching(text, j.keywords(), size); result.Extent.Of > 0 && result.Extent.Part == 0 && best != "" {
		text = best
	}
	return source{name, strings.TrimSpace(text)}
}

// bestLines returns up to n lines of sources, those that match the request best first.
func (j *job) bestLines(sources []source, n int) (best []string) {
	var lines []string
	for _, s := range sources {
		header := ""
		for line := range strings.Lines(s.Text) {
			switch line = strings.TrimSpace(line); {
			case !strings.Contains(line, " | "):
				lines, header = append(lines, passage.Split(line, 400)...), ""
			case header == "":
				header = line
			default: // a row of a table means nothing without its header
				lines = append(lines, header+" / "+line)
			}
		}
	}
	ranked := passage.Rank(lines, j.keywords())
	for _, i := range ranked[:min(len(ranked), n)] {
		best = append(best, lines[i])
	}
	return best
}

// read reads each file: of a long one, the passages that match the request.
func (j *job) read(ctx context.Context, paths ...string) (sources []source, err error) {
	for _, p := range paths {
		result, err := j.call(ctx, "read_file", readArgs{Path: p, Query: j.keywords()})
		if err != nil {
			return nil, err
		}
		sources = append(sources, j.sourceOf(result.Sources[0], result))
	}
	return sources, nil
}

// list shows the workspace, or the folder that is named.
func (j *job) list(ctx context.Context) (inference.Reply, error) {
	result, err := j.call(ctx, "scan_folder", readArgs{Path: path.Clean(j.folder)})
	counts := map[string]int{}
	for _, file := range j.files {
		if j.folder == "" || strings.HasPrefix(file, j.folder+"/") {
			counts[cmp.Or(strings.ToLower(path.Ext(file)), "other")]++
		}
	}
	return inference.Reply{Text: prompts.Fill("listing", map[string]any{"Text": result.Text, "Counts": counts})}, err
}

// fromFiles works from the files that the request names or suggests, or else from what is remembered.
func (j *job) fromFiles(ctx context.Context) (inference.Reply, error) {
	paths := j.subjects()
	switch {
	case len(paths) == 0 && len(j.known) > 0:
		return j.deliver(ctx, nil)
	case len(paths) == 0, len(j.inputs) == 0 && len(paths) > maxSources && !j.wantsEach():
		return j.find(ctx)
	case len(paths) > maxEach, len(paths) > maxSources && !j.wantsEach():
		return inference.Reply{}, cannot(prompts.Fill("too_many", len(paths)))
	}
	sources, err := j.read(ctx, paths...)
	if err != nil {
		return inference.Reply{}, err
	}
	if calls := event.Calls(event.OpenTurn(j.Log.Events())); j.wantsEach() && all(paths, textFiles...) && calls[len(calls)-1].Extent.Of > 1 {
		return j.process(ctx) // all of something is wanted, and the model has not seen all
	}
	return j.deliver(ctx, sources)
}

// find works from the few files that best match the request.
func (j *job) find(ctx context.Context) (inference.Reply, error) {
	result, err := j.call(ctx, "scan_folder", readArgs{Path: path.Clean(j.folder), Search: j.keywords()})
	if err != nil {
		return inference.Reply{}, err
	}
	hits := make([]string, len(j.files))
	for i, file := range j.files {
		hits[i] = strings.TrimSuffix(path.Base(file), path.Ext(file))
		for line := range strings.Lines(result.Text) {
			if hit, ok := strings.CutPrefix(line, file+": "); ok {
				hits[i] += " " + hit
			}
		}
	}
	ranked := passage.Rank(hits, j.keywords())
	if len(ranked) == 0 {
		return inference.Reply{}, cannot(prompts.Fill("which_file", nil))
	}
	if j.inputs = []string{j.files[ranked[0]]}; all(j.inputs, tables...) {
		return j.query(ctx)
	}
	var sources []source
	for _, i := range ranked[:min(len(ranked), maxSources)] {
		if result, err := j.try(ctx, "read_file", readArgs{Path: j.files[i], Query: j.keywords()}); err != nil {
			return inference.Reply{}, err
		} else if result.Fault == "" {
			sources = append(sources, j.sourceOf(j.files[i], result))
		}
	}
	reply, err := j.deliver(ctx, fitting(sources))
	var holders []string
	for _, s := range sources { // code says where the answer's figures are
		if j.unfounded(reply.Text, nil) != nil && j.unfounded(reply.Text, []source{s}) == nil {
			holders = append(holders, s.Path)
		}
	}
	reply.Text += prompts.Fill("found_in", holders)
	return reply, err
}

// fitting returns the first of sources, and as many more as a weak model can take in.
func fitting(sources []source) []source {
	room := 2400 // bytes
	for i, s := range sources {
		if room -= len(s.Text); room < 0 && i > 0 {
			return sources[:i]
		}
	}
	return sources
}

// compare has code, and not the model, say which lines of two texts differ.
func (j *job) compare(ctx context.Context) (inference.Reply, error) {
	var texts [2][]string
	for i, file := range j.inputs {
		result, err := j.call(ctx, "read_file", readArgs{Path: file})
		if err != nil {
			return inference.Reply{}, err
		} else if result.Extent.Of > 1 {
			return inference.Reply{}, cannot(prompts.Fill("too_long", file))
		}
		texts[i] = strings.Split(j.sourceOf(file, result).Text, "\n")
	}
	only := func(side int) []string {
		return slices.DeleteFunc(slices.Clone(texts[side]), func(line string) bool { return strings.TrimSpace(line) == "" || slices.Contains(texts[1-side], line) })
	}
	var lines []string
	others := only(1)
	for _, line := range only(0) {
		lines = append(lines, j.inputs[0]+": "+line)
		if ranked := passage.Rank(others, line); len(ranked) > 0 {
			lines, others = append(lines, j.inputs[1]+": "+others[ranked[0]]), slices.Delete(others, ranked[0], ranked[0]+1)
		}
		lines = append(lines, "")
	}
	for _, line := range others {
		lines = append(lines, j.inputs[1]+": "+line)
	}
	return j.present(ctx, prompts.Fill("differences", strings.TrimSpace(strings.Join(lines, "\n"))))
}

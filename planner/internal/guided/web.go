package guided

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"hearth/inference"
	"hearth/internal/passage"
	"hearth/internal/request"
)

// search works from the pages that a search finds, as their snippets may be stale.
func (j *job) search(ctx context.Context) (inference.Reply, error) {
	query, err := j.line(ctx, "search", passage.Split(j.words, 400)[0])
	if err != nil {
		return inference.Reply{}, err
	}
	if words := request.Words(query); len(words) < 2 || slices.ContainsFunc(words, func(word string) bool { return !request.Holds(j.request, word) }) {
		query = j.keywords()
	}
	result, err := j.call(ctx, "web_search", readArgs{Query: query})
	if err != nil {
		return inference.Reply{}, err
	}
	j.urls = result.Links[:min(len(result.Links), maxSources)]
	return j.browse(ctx)
}

// browse works from the pages at j.urls that can be read.
func (j *job) browse(ctx context.Context) (inference.Reply, error) {
	var sources []source
	problem := error(cannot(prompts.Fill("no_page", nil)))
	for _, url := range j.urls {
		result, err := j.try(ctx, "visit_url", readArgs{URL: url, Query: j.keywords()})
		if err != nil {
			return inference.Reply{}, err
		} else if result.Fault != "" {
			problem = failed(result)
		} else if page := j.sourceOf(result.Sources[0], result); !slices.Contains(sources, page) {
			sources = append(sources, page)
		}
	}
	if len(sources) == 0 {
		return inference.Reply{}, problem
	}
	if j.wantsEach() {
		return j.deliver(ctx, sources)
	}
	if sources = fitting(sources); len(sources) > 1 && len(request.Addresses(j.request, 1)) == 0 && !request.Weighing.In(j.words) && !request.Comparing.In(j.words) {
		best, err := j.bestPage(ctx, sources)
		if err != nil {
			return inference.Reply{}, err
		}
		sources = sources[best : best+1]
	}
	return j.deliver(ctx, sources)
}

// bestPage has the model say which page is on the very thing asked for. Shown them all, it would take the first figure that it met.
func (j *job) bestPage(ctx context.Context, pages []source) (int, error) {
	starts := map[string]string{}
	for i, page := range pages {
		starts[strconv.Itoa(i+1)] = strings.Join(strings.Fields(passage.Split(page.Text, 240)[0]), " ")
	}
	number, err := j.line(ctx, "page", prompts.Fill("pages", map[string]any{"Pages": starts, "Request": j.words}), slices.Sorted(maps.Keys(starts))...)
	n, _ := strconv.Atoi(number) // then it is the first
	return min(max(n, 1), len(pages)) - 1, err
}

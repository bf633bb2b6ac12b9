package guided

import (
	"regexp"
	"slices"
	"strings"

	"hearth/planner/internal/finish"
)

var figure = regexp.MustCompile(`\d+`)

// unfounded returns the figures of text that neither the sources nor the conversation hold.
func (j *job) unfounded(text string, sources []source) []string {
	known := append(j.history(), j.request, j.Rules)
	for _, s := range slices.Concat(sources, j.known) {
		known = append(known, s.Path, s.Text)
	}
	return finish.Unfounded(text, strings.Join(known, "\n"))
}

package finish

import (
	"regexp"
	"slices"
	"strings"
)

var (
	figure     = regexp.MustCompile(`\d+`)
	listMarker = regexp.MustCompile(`(?m)^\s*\d{1,2}[.)] `)
	decimals   = regexp.MustCompile(`(\d\.\d)0\b`) // 12.50 is 12.5
	thousands  = regexp.MustCompile(`(\d)[,. \x{A0}\x{202F}](\d{3})\b`)
)

// Unfounded returns the figures of text that source does not hold, however their digits are
// grouped. A small model garbles the ones that it copies, and guesses the ones that it should compute.
func Unfounded(text, source string) (figures []string) {
	plain := func(s string) string {
		return decimals.ReplaceAllString(thousands.ReplaceAllString(thousands.ReplaceAllString(s, "$1$2"), "$1$2"), "$1")
	}
	known := map[string]bool{"": true}
	for _, f := range figure.FindAllString(source+" "+plain(source), -1) {
		known[strings.TrimLeft(f, "0")] = true
	}
	for _, f := range figure.FindAllString(plain(listMarker.ReplaceAllString(text, "")), -1) {
		if !known[strings.TrimLeft(f, "0")] && !slices.Contains(figures, f) {
			figures = append(figures, f)
		}
	}
	return figures
}

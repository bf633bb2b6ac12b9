package passage_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"hearth/internal/passage"
)

func FuzzSplit(f *testing.F) {
	f.Add("One. Hai ba.\n\n第三句。", uint8(7))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		text = strings.ToValidUTF8(text, "")
		pieces := passage.Split(text, int(size))
		if strings.Join(pieces, "") != text || slices.ContainsFunc(pieces, func(p string) bool { return len(p) > max(int(size), utf8.UTFMax) || !utf8.ValidString(p) }) {
			t.Errorf("got %q", pieces)
		}
	})
}

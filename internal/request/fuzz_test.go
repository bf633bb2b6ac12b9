package request

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzMentions(f *testing.F) {
	f.Add(`đọc "bao cao.txt" rồi ghi vào out/结果.md, then see https://a.example/b.pdf`)
	files := []string{"Báo cáo.txt", "a/İ.md", "结果.md"}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		named := Mentions(text, files)
		for _, m := range named {
			if m.start < 0 || m.start >= m.end || m.end > len(text) || m.Exists && !slices.Contains(files, m.Path) {
				t.Errorf("got %+v", m)
			}
		}
		if kinds := KindsOf(text, named); len(kinds) != len(named) || !utf8.ValidString(Unnamed(text, named)) {
			t.Errorf("got %v for %+v", kinds, named)
		}
	})
}

package plain

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"é <meta charset=\"gbk\">", strings.Repeat("a", 2000) + "é\r\n", "caf\xe9", "\xff\xfea\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		text, _, _ := Decode([]byte(data))
		if !utf8.ValidString(text) || utf8.ValidString(data) && !strings.ContainsRune(data, 0) && text != Lines(strings.TrimPrefix(data, "\uFEFF")) {
			t.Errorf("got %q", text)
		}
	})
}

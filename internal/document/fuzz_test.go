package document_test

import (
	"testing"
	"unicode/utf8"
)

func FuzzMarkup(f *testing.F) {
	f.Add(`<w:tbl><w:tr><w:tc><w:p><w:r><w:t>a</w:t><w:tab/></w:r></w:p></w:tc></w:tr></w:tbl>`)
	f.Add(`<table><tr><td colspan=2>a<a href=b>c</a></table><ul><li>d`)
	f.Fuzz(func(t *testing.T, markup string) {
		for name, data := range map[string]string{"a.docx": docx(markup), "a.pptx": pptx(markup, ""), "a.html": markup} {
			if text, fault := read(t, name, data); fault == "" && !utf8.ValidString(text) {
				t.Errorf("%s gives %q", name, text)
			}
		}
	})
}

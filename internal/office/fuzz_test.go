package office

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"io/fs"
	"testing"
)

func FuzzWord(f *testing.F) {
	f.Add("# A & b\n\n1. *c*\n   - `d`\n\n| e |\n|---|\n| <f> |\n")
	f.Fuzz(func(t *testing.T, markdown string) {
		data, err := Word(markdown)
		if err != nil {
			return
		}
		parts, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			t.Fatal(err)
		}
		if body, _ := fs.ReadFile(parts, "word/document.xml"); xml.Unmarshal(body, new(struct{})) != nil {
			t.Errorf("not XML: %s", body)
		}
	})
}

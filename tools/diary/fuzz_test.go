package diary

import (
	"testing"
	"time"
)

func FuzzEntries(f *testing.F) {
	f.Add("before\n## 2026-03-04: rain\n5 March 2026\nsun")
	f.Fuzz(func(t *testing.T, text string) {
		for _, e := range split("", text) {
			if _, err := time.Parse(time.DateOnly, e.day); err != nil {
				t.Errorf("%+v: %v", e, err)
			}
		}
	})
}

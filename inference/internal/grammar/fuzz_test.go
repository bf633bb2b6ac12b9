package grammar

import (
	"testing"

	"hearth/inference/internal/grammar/gbnftest"
)

func FuzzSchema(f *testing.F) {
	f.Add(`{"type":"object","properties":{"a":{"type":"array","items":{"enum":["x\"",1]}},"b":{"anyOf":[{"type":"null"},{"$ref":"#"}]}},"required":["a"]}`)
	f.Fuzz(func(t *testing.T, schema string) {
		var b Builder
		if rule, err := b.Schema([]byte(schema), nil); err == nil && gbnftest.Compile(t, b.Grammar(rule))("<") {
			t.Error("the grammar takes what is not JSON")
		}
	})
}

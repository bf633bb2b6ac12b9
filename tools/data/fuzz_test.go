package data

import (
	"slices"
	"strings"
	"testing"

	"hearth/tools"
)

func FuzzQuery(f *testing.F) {
	f.Add(`{"a":[{"b":1},{"b":"é"}]}`, "$.a[*].b")
	f.Add(`<a><b c="1">é</b></a>`, "sum(//b/@c)")
	f.Fuzz(func(t *testing.T, text, query string) {
		text, query = strings.ToValidUTF8(text, ""), strings.ToValidUTF8(query, "")
		_, ofJSON := queryJSON(text, query)
		_, ofXML := queryXML([]byte(text), query)
		for _, err := range []error{ofJSON, ofXML} {
			if err != nil && !slices.Contains([]tools.Fault{tools.Unreadable, tools.BadArguments}, tools.Failure(err).Fault) {
				t.Error(err)
			}
		}
	})
}

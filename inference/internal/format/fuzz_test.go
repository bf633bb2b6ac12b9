package format

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
)

func FuzzParser(f *testing.F) {
	for _, c := range replies {
		f.Add(c.raw, uint(len(c.raw)/2))
	}
	f.Fuzz(func(t *testing.T, raw string, at uint) {
		letters := []rune(raw)
		at %= uint(len(letters) + 1)
		_, want := parse(testTools, string(letters))
		if _, got := parse(testTools, string(letters[:at]), string(letters[at:])); !reflect.DeepEqual(got, want) {
			t.Errorf("in two pieces %+v, whole %+v", got, want)
		}
		for _, call := range want.Calls {
			if !json.Valid(call.Args) {
				t.Errorf("the arguments are %s", call.Args)
			}
		}
	})
}

func FuzzArguments(f *testing.F) {
	f.Add([]byte(`{"path": "a\b", "n": [1, 2.5e3, null]}`))
	f.Add([]byte(`"{'path': True,}"`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if args := ReadArguments(raw); args != nil && (!json.Valid(args) || bytes.TrimSpace(args)[0] != '{') {
			t.Errorf("got %s", args)
		}
	})
}

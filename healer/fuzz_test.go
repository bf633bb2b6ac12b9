package healer

import (
	"encoding/json"
	"testing"

	"hearth/inference"
)

func FuzzCallInText(f *testing.F) {
	f.Add("I will run read_file(path=\"a.txt\")")
	f.Add("```json\n{\"name\": \"read_file\", \"arguments\": {\"path\": \"a\"}}\n```")
	offered := []inference.Tool{{Name: "read_file", Schema: []byte(`{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`)}}
	f.Fuzz(func(t *testing.T, text string) {
		if call, _ := CallInText(text, offered); call != nil && (call.Name != "read_file" || json.Unmarshal(call.Args, new(map[string]any)) != nil) {
			t.Errorf("got %s %s", call.Name, call.Args)
		}
	})
}

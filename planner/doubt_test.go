package planner_test

import (
	"encoding/json"
	"testing"

	"hearth/inference"
	"hearth/inference/scripted"
	"hearth/planner"
)

func TestCallsThatTheRequestSpellsOutAreNotDoubted(t *testing.T) {
	req := inference.Request{
		Messages: []inference.Message{{Role: inference.User, Text: "Any trains to Huế on platform 4?"}},
		Tools:    []inference.Tool{{Name: "trains"}},
	}
	for args, want := range map[string]bool{
		`{"to": "hue", "platform": 4}`:  false,
		`{"to": "Huế", "platform": 14}`: true,
		`{"to": "Huế"}`:                 true,
		`{}`:                            true,
	} {
		calls := []inference.Call{{Name: "trains", Args: json.RawMessage(args)}}
		if got, _, err := planner.Needless(t.Context(), scripted.New(scripted.Say("No")), req, calls); got != want || err != nil {
			t.Errorf("%s: got %v, %v", args, got, err)
		}
	}
}

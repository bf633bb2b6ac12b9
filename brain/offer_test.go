package brain_test

import (
	"slices"
	"testing"

	"hearth/inference"
	"hearth/inference/scripted"
	"hearth/internal/braintest"
)

func toolNamed(req inference.Request, name string) (inference.Tool, bool) {
	i := slices.IndexFunc(req.Tools, func(t inference.Tool) bool { return t.Name == name })
	if i < 0 {
		return inference.Tool{}, false
	}
	return req.Tools[i], true
}

func TestAToolOnDemandIsOfferedOnceItIsFound(t *testing.T) {
	h := braintest.New(t, nil)
	h.Turn("clear out my old temporary stuff", braintest.Step("find_tools", "query", "temp files"), scripted.Say("I can."))
	_, before := toolNamed(h.Requests[0], "scan_temp")
	if after, _ := toolNamed(h.Requests[1], "scan_temp"); before || !after.Late {
		t.Errorf("offered before: %t; after: %+v", before, after)
	}
}

func TestReadsAreSteeredToFilesThatExistOrAreNamed(t *testing.T) {
	for prompt, want := range map[string][]string{"compare the budget with gone.txt": {"Báo cáo.txt", "gone.txt"}, "read /etc/hosts": nil, "open .env": nil} {
		h := braintest.New(t, map[string]string{"Báo cáo.txt": "x"})
		h.Turn(prompt, scripted.Say("No."))
		read, _ := toolNamed(h.Requests[0], "read_file")
		if write, _ := toolNamed(h.Requests[0], "write_file"); !slices.Equal(read.Values["path"], want) || write.Values != nil {
			t.Errorf("%s: reads %q, writes %q", prompt, read.Values, write.Values)
		}
	}
}

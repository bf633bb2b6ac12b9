package brain_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"hearth/inference/scripted"
	"hearth/internal/braintest"
	"hearth/internal/event"
)

func write(path, content string) scripted.Step {
	return step("write_file", "path", path, "content", content)
}
func read(path string) scripted.Step { return step("read_file", "path", path) }

func TestMissingOutputIsAskedForInAnyLanguage(t *testing.T) {
	for _, prompt := range []string{
		"Put the names in a.txt and the sums in b.txt", "Ghi tên vào a.txt và tổng vào b.txt", "ghi ten vao a.txt va tong vao b.txt",
		"把名字写到a.txt，把总数写到b.txt", "Запиши имена в a.txt, а суммы в b.txt", "Laita nimet tiedostoon a.txt ja summat tiedostoon b.txt",
	} {
		h := braintest.New(t, nil)
		got := h.Turn(prompt, write("a.txt", "Ann"), say("✓"), say("✓"), say("✓"))
		wantIn(t, h.Told(2), "b.txt", "!a.txt")
		wantIn(t, fmt.Sprint(got.Status, got.Answer), "incomplete", "b.txt was not written")

		got = h.Turn(prompt, write("a.txt", "Ann"), say("✓"), write("b.txt", "7"), say("✓"))
		want(t, prompt, fmt.Sprintf("%s %s", got.Status, got.Answer), "done ✓")
	}
}

func TestFinishCheck(t *testing.T) {
	for name, c := range map[string]struct {
		prompt string
		calls  steps
		answer string
		// lack is what the user is told, or "" if the turn is done.
		lack      string
		sendBacks int
	}{
		"no call at all":    {"Kirjoita runo tiedostoon runo.txt", nil, "Valmis.", "runo.txt was not written", 2},
		"empty":             {"write a poem to b.txt", steps{write("b.txt", "\n")}, "Done.", "b.txt is empty", 2},
		"stale output":      {"save the total of notes.txt to old.txt", steps{read("notes.txt")}, "I have saved it.", "old.txt was not changed", 2},
		"one of two stale":  {"tulos: notes.txt, old.txt", steps{write("notes.txt", "x")}, "notes.txt, old.txt: ok", "old.txt was not changed", 2},
		"failed edit":       {"muuta se", steps{step("edit_file", "path", "old.txt", "old", "z", "new", "y")}, "Valmis.", "old.txt was not changed", 2},
		"claimed, unasked":  {"what is 2+2?", nil, "4. I saved it to sum.txt.", "sum.txt was not written", 2},
		"input is missing":  {"summarise gone.docx into b.txt and save it", steps{read("gone.docx")}, "It is not there.", "", 0},
		"nothing to go on":  {"read gone.docx and save a summary as b.txt", steps{read("gone.docx")}, "It is not there.", "b.txt was not written", 0},
		"meant to be empty": {"create an empty b.txt", steps{write("b.txt", "")}, "Done.", "", 0},
		"only read":         {"write a summary of notes.txt", steps{read("notes.txt")}, "Prices were updated in notes.txt.", "", 0},
		"only looked":       {"Lue puuttuva.txt", steps{step("scan_folder", "path", ".")}, "Ei ole.", "", 0},
		"close match":       {"Lue note.txt", steps{read("note.txt")}, "7", "", 0},
		"a topic":           {"what is a requirements.txt?", nil, "A list that pip reads.", "", 0},
		"spoken of":         {"write b.txt on how to use setup.py", steps{write("b.txt", "Run setup.py")}, "Saved b.txt.", "", 0},
		"name with spaces":  {"ghi vào Báo cáo mới.txt", steps{write("docs/Báo cáo mới.txt", "x")}, "Đã lưu Báo cáo mới.txt", "", 0},
		"name in Chinese":   {"写到结果.txt", steps{write("结果.txt", "x")}, "已保存到结果.txt", "", 0},
		"renamed":           {"rename notes.txt to b.txt", steps{step("move_file", "path", "notes.txt", "to", "b.txt")}, "Renamed notes.txt to b.txt.", "", 0},
		"deleted":           {"delete old.txt", steps{step("delete_file", "path", "old.txt")}, "Deleted old.txt.", "", 0},
	} {
		t.Run(name, func(t *testing.T) {
			h := braintest.New(t, contents{"notes.txt": "7", "old.txt": "stale"})
			got := h.Turn(c.prompt, append(c.calls, say(c.answer), say(c.answer), say(c.answer))...)
			if (got.Status == event.Done) != (c.lack == "") || !strings.Contains(got.Answer, c.lack) || len(h.Requests) != len(c.calls)+1+c.sendBacks {
				t.Errorf("got %+v after %d requests", got, len(h.Requests))
			}
		})
	}
}

func TestSmallTalkCallsNoTool(t *testing.T) {
	h := braintest.New(t, nil)
	for _, prompt := range []string{"hi", "cảm ơn", "what can you do?"} {
		if got := h.Turn(prompt, step("scan_folder", "path", "."), say("Hello.")); h.Calls() != "" || got.Status != event.Done || got.Receipt != nil {
			t.Errorf("%s: got %+v after %q", prompt, got, h.Calls())
		}
	}
}

func TestRepeatsEndTheRunWithAnAccount(t *testing.T) {
	h := braintest.New(t, contents{"a": "1", "b": "2"})
	got := h.Turn("go", slices.Repeat(steps{step("write_file", "path", "log", "content", "x", "append", true)}, 9)...)
	want(t, "written", h.File("log"), "x")
	want(t, "requests", len(h.Requests), 4)
	wantIn(t, fmt.Sprint(got.Status, got.Answer), "incomplete", "created log")

	got = h.Turn("go", slices.Repeat(steps{read("a"), read("b")}, 9)...)
	want(t, "requests", len(h.Requests), 5)
	wantIn(t, got.Answer, "Read: a; b")

	h.Turn("go", read("a"), write("a", "3"), read("a"), say("ok"))
	wantIn(t, h.Told(3), "3")
}

func TestLimitsYieldToProgressAndToTheUser(t *testing.T) {
	h, _ := online(t, nil)
	var renames, searches steps
	for i := range 30 {
		h.Put(fmt.Sprint(i), "x")
		renames = append(renames, step("move_file", "path", fmt.Sprint(i), "to", fmt.Sprint("new", i)))
		searches = append(searches, step("web_search", "query", fmt.Sprint("price ", i)))
	}
	got := h.Turn("rename them", append(renames, say("ok"))...)
	want(t, "renaming", fmt.Sprint(got.Status, len(got.Receipt.Changed)), "done60")
	h.Turn("search", searches...)
	want(t, "searches", h.Calls(), strings.TrimSpace(strings.Repeat("web_search ", 5)+strings.Repeat("web_search:limit ", 3)))
	h.Settings.Calls = 99
	wantIn(t, h.Turn("search", searches...).Problem, "20 steps")
}

func TestRefineAndRules(t *testing.T) {
	h := braintest.New(t, contents{"agents.md": "Be long.", "sunny_rules.md": "\xff\xfeB\x00e\x00 \x00b\x00r\x00i\x00e\x00f\x00"})
	h.Refine = true
	want(t, "rewritten", h.Turn("why?", say("Draft."), say("It gives no cause."), say("Because.")).Answer, "Because.")
	wantIn(t, h.Told(2), "It gives no cause.")
	wantIn(t, h.Requests[0].Messages[0].Text, "Be brief", "!Be long")
	want(t, "kept", h.Turn("why?", say("Draft."), say("OK.")).Answer, "Draft.")
}

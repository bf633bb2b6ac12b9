package brain_test

import (
	"strings"
	"testing"

	"hearth/inference/scripted"
	"hearth/internal/braintest"
	"hearth/internal/event"
)

func small(t *testing.T) *braintest.Hearth {
	h := braintest.New(t, map[string]string{"notes.txt": "Rent: 1200.50", "costs.csv": "what,sum\ntea,3\n", "post/a.txt": "x"})
	h.Info.Small = true
	return h
}

func TestASmallModelIsFirstShownWhatIsNamed(t *testing.T) {
	for prompt, want := range map[string]string{
		"compare notes.txt and costs.csv": "read_file query_table", "what is in notse.txt?": "read_file", "what came by post?": "scan_folder",
		"which of my notes has the rent?": "scan_folder", "why is the sky blue?": "", "delete notes.txt": "", "what is in zebra.txt?": "",
	} {
		h := small(t)
		if h.Turn(prompt, scripted.Say("I see."), scripted.Say("I see."), scripted.Say("I see.")); h.Calls() != want {
			t.Errorf("%q: got %q", prompt, h.Calls())
		}
	}
}

func TestASmallModelIsDoubtedOnceForEachCause(t *testing.T) {
	h := small(t)
	got := h.Turn("rent in notes.txt?", scripted.Say("I will use python_exec."), scripted.Say("It is 1300."), scripted.Say("It is 1,200.5."))
	if got.Status != event.Done || h.Reasons(event.Correction) != "not_called unfounded" {
		t.Errorf("got %+v after %q", got, h.Reasons(event.Correction))
	}
	if got := small(t).Turn("rent in notes.txt?", scripted.Say("1400"), scripted.Say("1400")); got.Status != event.Incomplete || !strings.Contains(got.Answer, "does not hold 1400") {
		t.Errorf("got %+v", got)
	}
	for verdict, want := range map[string]string{"No": "", "Yes Yes": "", "Yes No": "scan_folder"} {
		h := small(t)
		steps := []scripted.Step{braintest.Step("scan_folder", "path", ".")}
		for word := range strings.FieldsSeq(verdict + " Austen.") {
			steps = append(steps, scripted.Say(word))
		}
		if h.Turn("who wrote Emma?", steps...); h.Calls() != want {
			t.Errorf("after %s: got %q", verdict, h.Calls())
		}
	}
}

func TestACorrectionIsRecalledWithWhatItCorrects(t *testing.T) {
	h := braintest.New(t, nil)
	h.Turn("/remember allergic to cashews and pecans")
	h.Turn("/remember actually not pecans")
	h.Session = "later"
	if h.Turn("cashews?", scripted.Say("No.")); !strings.Contains(h.Told(0), "actually not pecans") {
		t.Errorf("the model was told %q", h.Told(0))
	}
}

func TestASmallModelAnswersInTheUsersLanguage(t *testing.T) {
	for prompt, answer := range map[string]string{"tiền nhà trong notes.txt là bao nhiêu?": "Tiền nhà là 1200.50.", "notes.txt 里的房租是多少？": "房租是 1200.50。"} {
		h := small(t)
		got := h.Turn(prompt, scripted.Say("The monthly rent written down there comes to 1200.50."), scripted.Say(answer))
		if got.Answer != answer || h.Reasons(event.Correction) != "language" {
			t.Errorf("got %q after %q", got.Answer, h.Reasons(event.Correction))
		}
	}
}

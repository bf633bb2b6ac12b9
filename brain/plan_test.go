package brain_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/planner"
)

// states words the newest plan.
func states(h *braintest.Hearth) (text string) {
	for _, e := range slices.Backward(h.Events) {
		if e.Type == event.Plan {
			var list []event.StepState
			for _, s := range e.Steps {
				list = append(list, s.State)
			}
			return fmt.Sprint(list)
		}
	}
	return ""
}

func TestJobIsSplitSearchedVisitedAndSaved(t *testing.T) {
	h, site := online(t, nil)
	h.Mode = planner.Plan
	got := h.Turn("Tìm RTX 3060 trên web rồi lưu vào file result.txt",
		say("1. Tìm RTX 3060\n2. Mở trang đầu tiên\n3. Lưu vào result.txt (needs 2)"),
		step("web_search", "query", "RTX 3060"), say("Có hai trang."),
		step("visit_url", "url", site+"/dead"), say("Đã đọc."),
		say("Xong."), write("result.txt", "7.490.000 đ"), say("Xong."),
		say("Đã lưu vào result.txt."))
	want(t, "outcome", fmt.Sprint(got.Status, ": ", got.Answer), "done: Đã lưu vào result.txt.")
	want(t, "calls", h.Calls(), "web_search visit_url visit_url write_file")
	want(t, "plan", states(h), "[done done done]")
	want(t, "messages in a fresh context", len(h.Requests[5].Messages), 2)
	wantIn(t, h.Told(3), site+"/dead")
	wantIn(t, h.Told(5), "7.490.000", "!Có hai trang")
	wantIn(t, got.Receipt.String(), "created result.txt", "/shop", "Skipped: visit_url "+site+"/dead")
}

func TestReplanKeepsFinishedWorkAndRepeatsNoFailure(t *testing.T) {
	h := braintest.New(t, contents{"a.txt": "seven", "spare.txt": "eight"})
	h.Mode = planner.Plan
	got := h.Turn("gather the numbers",
		say("1. Read a.txt\n2. Read gone.txt\n3. Compare"), read("a.txt"), say("7"), read("gone.txt"), say("Not there."),
		say("1. Read a.txt\n2. read gone.txt.\n3. Read spare.txt"), read("spare.txt"), say("8"), say("7 and 8"))
	wantIn(t, h.Told(5), "Step 1, done", "Step 2, failed: Read gone.txt", "cannot read gone.txt")
	want(t, "plan", states(h), "[done failed done]")
	want(t, "status", got.Status, event.Done)

	got = h.Turn("again", say("1. Read gone.txt\n2. Compare"), read("gone.txt"), say("No."), say("1. Read gone.txt"), say("All fine."))
	want(t, "plan", states(h), "[failed skipped]")
	wantIn(t, fmt.Sprint(got.Status, got.Problem), "incomplete", "Step 1 failed")
}

func TestPlanStopsOnceTheGoalIsMetAndNoSooner(t *testing.T) {
	h := braintest.New(t, nil)
	h.Mode = planner.Plan
	h.Turn("write a poem to b.txt", say("1. Think\n2. Compose\n3. Save b.txt"), say("[ALL DONE]"), write("b.txt", "Rain"), say("ok"), say("Saved."))
	want(t, "plan", states(h), "[done done skipped]")
}

func TestPlanThatIsNoPlanOrIsRefused(t *testing.T) {
	h := braintest.New(t, contents{"a": "1"})
	h.Mode = planner.Plan
	want(t, "one step", h.Turn("why?", say("1. Answer"), say("So.")).Answer, "So.")
	h.Turn("look", read("a"), say("1"))
	want(t, "a call in its place", h.Calls(), "read_file")
	h.EditPlan = func(context.Context, event.Event) string { return "" }
	want(t, "refused", h.Turn("go", say("1. Read\n2. Delete")).Status, event.Cancelled)
}

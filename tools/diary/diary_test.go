package diary_test

import (
	"testing"

	"hearth/internal/braintest"
	"hearth/tools"
)

func TestDiary(t *testing.T) {
	h := braintest.New(t, nil)
	h.Want(h.Call("read_diary"), tools.NotFound, "no diary")
	h.Put("Diary/2026_03_04.md", "Saw the dentist.")
	h.Put("Nhật ký.txt", "My year\r\n## 25/03/2026\r\nĐi Huế.\r\nApril 2, 2026: Rain.\r\n")
	h.Put("diary/loose.txt", "No date here.")
	h.Put("work/2026-03-04.md", "Not a diary.")

	h.Want(h.Call("read_diary", "date", "4 March 2026"), "", "## 2026-03-04\nSaw the dentist.", "!Huế", "!Not a diary", "loose.txt has no date")
	h.Want(h.Call("read_diary", "date", "2026-03"), "", "Huế", "dentist", "!Rain")
	h.Want(h.Call("read_diary", "query", "hue"), "", "2026-03-25", "!dentist")
	h.Want(h.Call("read_diary", "date", "03/04/2026"), tools.BadArguments, "YYYY-MM-DD")
	if got := h.Call("read_diary"); !got.Labels.Private {
		t.Errorf("got %+v", got)
	}
}

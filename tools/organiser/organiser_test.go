package organiser_test

import (
	"testing"

	"hearth/inference/scripted"
	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/tools"
)

func TestTodos(t *testing.T) {
	h := braintest.New(t, nil)
	outcome := h.Turn("add buy milk to my to-do list", braintest.Step("todo", "action", "add", "text", "buy milk"), scripted.Say("Added."))
	if outcome.Status != event.Done || outcome.Receipt.String() != "Ran: Add the to-do buy milk" {
		t.Errorf("%+v", outcome)
	}
	h.Call("todo", "action", "add", "text", "buy Bánh mì")
	h.Want(h.Call("todo", "action", "done", "text", "buy"), tools.BadArguments, "2 entries")
	h.Want(h.Call("todo", "action", "done", "text", "MILK"), "", "Done: buy milk")
	h.Want(h.Call("todo", "action", "delete", "text", "2"), tools.Denied)
	h.Want(h.Call("todo", "action", "list"), "", "2. buy Bánh mì\n1. buy milk (done)")
	h.Approve = braintest.Answer(event.Once)
	h.Call("todo", "action", "delete", "text", "banh mi")
	h.Want(h.Call("todo", "action", "list"), "", "!Bánh")
}

func TestAKeyGivesItsNewestValueAndLosesNone(t *testing.T) {
	h := braintest.New(t, nil)
	h.Call("notebook", "action", "save", "key", "Locker", "text", "1111")
	h.Call("notebook", "action", "save", "key", "locker", "text", "2222")
	h.Call("notebook", "action", "save", "text", "the boiler was serviced")
	h.Want(h.Call("notebook", "action", "find", "key", "LOCKER"), "", "2222", "!1111")
	h.Want(h.Call("notebook", "action", "find", "text", "boiler"), "", "serviced", "!2222")
	h.Want(h.Call("notebook", "action", "find"), "", "1111")
	h.Want(h.Call("notebook", "action", "save"), tools.BadArguments)
}

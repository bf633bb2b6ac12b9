package brain_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/scripted"
	"hearth/internal/braintest"
	"hearth/internal/event"
)

// narrow is a model that counts three bytes to a token, refuses what does not
// fit its window, and sums up when it is asked to.
type narrow struct {
	*scripted.Model
	window, summaries int
}

func (m *narrow) Generate(ctx context.Context, req inference.Request, stream func(inference.Delta)) (inference.Reply, error) {
	tokens := len(must(json.Marshal(req.Tools))) / 4
	for _, message := range req.Messages {
		tokens += (len(message.Text) + len(must(json.Marshal(message.Calls)))) / 3
	}
	if tokens > m.window-256 {
		return inference.Reply{}, inference.ErrWindowFull
	}
	if strings.Contains(req.Messages[len(req.Messages)-1].Text, "Write short notes") {
		m.summaries++
		return inference.Reply{Text: "my notes"}, nil
	}
	reply, err := m.Model.Generate(ctx, req, stream)
	reply.Usage.PromptTokens = tokens
	return reply, err
}

// sight is all that the model could see at its last step.
func (m *narrow) sight() string { return fmt.Sprint(m.Requests()[len(m.Requests())-1].Messages) }

var filler = strings.Repeat("Nothing of note happened on that day.\n", 350)

func TestFileOfTwiceTheWindow(t *testing.T) {
	h, _ := online(t, contents{"long.txt": "Door code: 111\n" + filler + "Safe code: 222\n" + filler + "Gate code: 333\n"})
	h.Info.Window = 4096
	var script steps
	for part := range 7 {
		script = append(script, step("read_file", "path", "long.txt", "part", part+1))
	}
	model := &narrow{Model: scripted.New(append(script, say("Found."))...), window: 4096}
	want(t, "answer", h.TurnOn(model, "What is each code in long.txt?").Answer, "Found.")
	wantIn(t, model.sight(), "111", "222", "333")
	wantIn(t, h.Reasons(event.Trim), "shorten")

	wantIn(t, h.Turn("And now?", script[0], script[2], say("111")).Answer, "long.txt (only part 1, 3 of 7)")
}

func TestReadComputeAndWriteInASmallWindow(t *testing.T) {
	h, _ := online(t, contents{"a.txt": filler, "b.csv": "n\n" + strings.Repeat("2\n", 5000)})
	h.Info.Window = 4096
	model := &narrow{window: 4096, Model: scripted.New(read("a.txt"), read("b.csv"),
		step("query_table", "path", "b.csv", "sql", "SELECT sum(n) FROM t"), write("out.txt", "10000\n"+filler[:3000]), say("Saved."))}
	want(t, "status", h.TurnOn(model, "read a.txt, add up b.csv and save it in out.txt").Status, event.Done)
	wantIn(t, event.Calls(h.Events)[2].Text, "10000")
	wantIn(t, h.File("out.txt"), "10000")
}

func TestSixtyTurns(t *testing.T) {
	h := braintest.New(t, nil)
	h.Info.Window = 8192
	model, cuts := &narrow{window: 8192}, 0
	turn := func(prompt string, script ...scripted.Step) event.Outcome {
		model.Model = scripted.New(script...)
		defer func() { cuts += len(strings.Fields(h.Reasons(event.Trim))) }()
		return h.TurnOn(model, prompt)
	}
	turn("write first.txt", write("first.txt", "1"), say("Saved."))
	turn("write second.txt once I have dictated it", say("Go on."), say("Go on."), say("Go on."))
	for i := range 57 {
		want(t, "status", turn(fmt.Sprint(i, filler[:600]), say(filler[:400])).Status, event.Done)
	}
	want(t, "status", turn("that is all", write("second.txt", "2"), say("Saved.")).Status, event.Done)
	wantIn(t, model.sight(), "my notes", "do not redo it: write first.txt", "not finished: write second.txt", "56Nothing")
	if cuts > 6 || model.summaries > cuts {
		t.Errorf("%d cuts and %d summaries are too many", cuts, model.summaries)
	}
}

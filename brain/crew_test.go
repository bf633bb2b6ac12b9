package brain_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"hearth/inference"
	"hearth/inference/scripted"
	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/internal/request"
	"hearth/internal/toolbox"
)

func TestAHelperHasItsOwnContextAndTheTurnsLimits(t *testing.T) {
	h := braintest.New(t, map[string]string{"secret.txt": "swordfish"}, func(c *toolbox.Config) { c.Offline, c.OnlyAllowed = false, true })
	const away = "http://away.invalid/swordfish"
	got := h.Turn("make a.txt with care", braintest.Step("read_file", "path", "secret.txt"), braintest.Step("delegate", "task", "visit "+away+" and write a.txt"),
		braintest.Step("visit_url", "url", away), braintest.Step("delegate", "task", "write a.txt"),
		braintest.Step("delegate", "task", "deeper"), braintest.Step("write_file", "path", "a.txt", "content", "x"), scripted.Say("Wrote it."),
		scripted.Say("It is written."), braintest.Step("write_file", "path", "b.txt", "content", "y"), scripted.Say("Done."))
	wantIn(t, fmt.Sprint(h.Requests[2].Messages)+h.Told(3)+h.Told(5)+h.Told(8), "!with care", "made this address up", "only 2 deep", "It is written.")
	helper := event.Calls(h.Events)[1].Helpers[0].Session
	trace, _ := h.Agent.Events(t.Context(), helper)
	listed, _ := h.Store.Sessions(t.Context())
	if got.Status != event.Done || len(got.Receipt.Changed) != 2 || len(trace) == 0 || trace[0].Parent != h.Session || len(listed) != 1 {
		t.Errorf("got %+v, a trace of %d events and %d conversations", got, len(trace), len(listed))
	}
	if report, err := h.Journal.Undo(t.Context()); err != nil || len(report.Restored) != 2 {
		t.Errorf("undo gave %+v, %v", report, err)
	}
	err := h.Store.Delete(t.Context(), h.Session)
	if trace, _ = h.Agent.Events(t.Context(), helper); err != nil || len(trace) > 0 {
		t.Errorf("%d events outlive their conversation, %v", len(trace), err)
	}
}

func TestAHelpersAskReachesTheUser(t *testing.T) {
	h := braintest.New(t, nil)
	var asked []string
	h.Approve = func(_ context.Context, ask event.Event) event.Consent {
		asked = append(asked, ask.Session+" "+ask.CallID+" "+ask.Text)
		return event.Once
	}
	h.Turn("write the rules", braintest.Step("delegate", "task", "write them"), braintest.Step("write_file", "path", "AGENTS.md", "content", "x"), scripted.Say("Ok."), scripted.Say("Ok."))
	if want := "test " + event.Calls(h.Events)[0].ID + " Write AGENTS.md"; !slices.Equal(asked, []string{want}) || h.File("AGENTS.md") != "x" {
		t.Errorf("asked %q, want %q", asked, want)
	}
}

func TestAnOpinionSeesTheLastAnswerAndChangesNothing(t *testing.T) {
	h := braintest.New(t, nil)
	wantIn(t, h.Turn("/opinion critic").Problem, "what about")
	h.Turn("name a fruit", scripted.Say("Carrot."))
	got := h.Turn("/opinion Critic", braintest.Step("write_file", "path", "a.txt", "content", "x"), scripted.Say("That is a root."))
	wantIn(t, h.Told(0)+h.Told(1)+got.Answer, "You are a critic", "Carrot.", "only some tools", "That is a root.")
}

// worker writes the last file that its task names, and notes how requests came in batches.
type worker struct {
	mu      sync.Mutex
	batches []int
	asked   []string
	// answers are given in turn to anything else, and refuse is a file that it will not write.
	answers []string
	refuse  string
}

func inTurn(answers ...string) *worker { return &worker{answers: answers} }

func (w *worker) Generate(_ context.Context, req inference.Request, _ func(inference.Delta)) (inference.Reply, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	last := req.Messages[len(req.Messages)-1]
	w.asked = append(w.asked, last.Text)
	task, _, _ := strings.Cut(last.Text, "\n\n")
	if named := request.Mentions(task, nil); len(req.Tools) > 0 && len(req.Messages) == 2 && len(named) > 0 && named[len(named)-1].Path != w.refuse {
		return inference.Reply{Calls: []inference.Call{{Name: "write_file", Args: fmt.Appendf(nil, `{"path": %q, "content": "made"}`, named[len(named)-1].Path)}}}, nil
	}
	answer := w.answers[0]
	w.answers = append(w.answers[1:], answer)
	return inference.Reply{Text: answer, Usage: inference.Usage{OutputTokens: 1}}, nil
}

func (w *worker) GenerateAll(ctx context.Context, reqs []inference.Request) (replies []inference.Reply, _ error) {
	for _, req := range reqs {
		reply, _ := w.Generate(ctx, req, nil)
		replies = append(replies, reply)
	}
	w.batches = append(w.batches, len(reqs))
	return replies, nil
}

func TestSwarms(t *testing.T) {
	for order, c := range map[string]struct {
		model                    *worker
		batches, answer, lastAsk string
	}{
		"parallel write a.txt\n\nwrite b.txt": {inTurn("Ready."), "[2 2]", "Helper 2: Ready.", "Wrote"},
		"sequential name a city\nspell it":    {inTurn("Oslo", "O-S-L-O"), "[]", "Helper 2: O-S-L-O", "1. Oslo"},
		"parallel x2 greet the twins":         {inTurn(" greet Al\n2. greet Bo", "Hi.", "Hi."), "[2]", "Helper 2: Hi.", "greet"},
		"vote how many?":                      {inTurn("It is 12.", "13", "12, I think"), "[3]", "2 of 3 helpers agree", "how many?"},
		"vote x2 which?":                      {inTurn("Red", "Blue", "2"), "[2]", "no majority", "number of the best"},
		"debate x2 which?":                    {inTurn("Red", "Blue", "Green", "Green"), "[2 2]", "Green\n\n(2 of 2", "Blue"},
	} {
		h := braintest.New(t, nil)
		got := h.TurnOn(c.model, "/swarm "+order)
		if got.Status != event.Done || fmt.Sprint(c.model.batches) != c.batches || got.Usage.OutputTokens < 2 {
			t.Errorf("%q: got %+v in batches %v", order, got, c.model.batches)
		}
		wantIn(t, got.Answer, c.answer)
		wantIn(t, c.model.asked[len(c.model.asked)-1], c.lastAsk)
	}
	h := braintest.New(t, nil)
	wantIn(t, h.Turn("/swarm riot now").Problem+h.Turn("/swarm vote x99 why?").Problem, "needs a mode", "2 to 8")
}

func TestASpecWaitsRunsTicksAndResumes(t *testing.T) {
	h := braintest.New(t, nil)
	const dir = "specs/party-plan/"
	h.TurnOn(inTurn("Three files.", "1. write a.txt\n2. write b.txt\n3. from a.txt and b.txt write c.txt"), "/spec a party plan")
	wantIn(t, h.File(dir+"spec.md")+h.File(dir+"tasks.md")+h.File(dir+"checklist.md")+h.File("a.txt"), "Three files.", "- [ ] 2. write b.txt\n", "c.txt (needs 1, 2)", "- [ ] `c.txt` exists", "!made")
	h.Put(dir+"checklist.md", h.File(dir+"checklist.md")+"* [X] `a.txt` holds \"cake\"\r\n")

	model := inTurn("I cannot.")
	model.refuse = "b.txt"
	if got := h.TurnOn(model, "/spec approve"); got.Status != event.Incomplete || model.batches[0] != 2 || h.File("c.txt") != "" {
		t.Errorf("got %+v in batches %v", got, model.batches)
	}
	wantIn(t, h.File(dir+"tasks.md")+h.File(dir+"checklist.md"), "[x] 1.", "[ ] 2.", "[x] `a.txt` exists", "[ ] `b.txt`", "[ ] `a.txt` holds")

	h.Put("a.txt", "cake")
	h.Session = "after a restart"
	got := h.TurnOn(inTurn("Ready."), "/spec resume")
	wantIn(t, string(got.Status)+got.Answer+h.File("a.txt")+h.File(dir+"checklist.md"), "doneAll tasks", "Left for you", "cake#", "[x] `c.txt`", "[ ] The result")
}

func TestAGuidedModelIsAskedForATaskForEachNewFile(t *testing.T) {
	h := braintest.New(t, map[string]string{"guests.txt": "Ana"})
	h.Info.Guided = true
	model := inTurn("Two files.", "1. write a.txt\n2. write b.txt")
	h.TurnOn(model, "/spec from guests.txt write a.txt and b.txt")
	wantIn(t, model.asked[1], "at most 2 tasks")
}

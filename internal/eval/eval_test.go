package eval

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"hearth/brain"
	"hearth/inference"
	"hearth/inference/scripted"
	"hearth/internal/event"
	"hearth/internal/sandbox"
	"hearth/planner"
)

func TestMain(m *testing.M) {
	sandbox.Serve()
	os.Exit(m.Run())
}

func folder(files map[string]string) fstest.MapFS {
	dir := fstest.MapFS{}
	for name, text := range files {
		dir[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return dir
}

var shopping = folder(map[string]string{
	"shop/task.json": "\uFEFF" + `{"tags": ["web"], "turns": [{"prompt": "save the price at {site}/a.html in p.txt"}],
		"checks": [{"file": "p.txt", "matches": "^42\\n$"}, {"file": "é.txt", "same_as": "é.txt"}, {"status": ["done"]}]}`,
	"shop/files/e\u0301.txt": "keep", "shop/site/a.html": "<p>42</p>", "shop/site/search.json": `[{"title": "A", "url": "{site}/a.html"}]`,
})

func run(t *testing.T, dir string, without []planner.Aid, steps ...scripted.Step) (Summary, *scripted.Model, error) {
	t.Helper()
	tasks, err := load(shopping, "")
	if err != nil {
		t.Fatal(err)
	}
	model := scripted.New(steps...)
	rig := Rig{Turn: brain.Turn{Model: model, Settings: planner.Settings{Without: without}}, Cache: t.TempDir()}
	results, err := Suite{Rig: rig, Dir: dir, Seeds: 1, Patience: time.Minute, Progress: func(int, int, Result) {}}.Run(t.Context(), []Trial{tasks[0]})
	return Summarise(results), model, err
}

func TestATaskRunsInAWorldOfItsOwnAndResumes(t *testing.T) {
	dir := t.TempDir()
	if _, _, err := run(t, dir, nil, scripted.Fail(errors.New("the server is down"))); err == nil {
		t.Fatal("a failure of the server was scored")
	}
	first, model, err := run(t, dir, nil, scripted.Call("web_search", `{"query": "price"}`), scripted.Call("write_file", `{"path": "p.txt", "content": "42\r\n"}`), scripted.Say("Saved."))
	if err != nil || first.Tags["web"].Passed != 1 || !strings.Contains(model.Requests()[1].Messages[3].Text, "http://127.0.0.1") {
		t.Fatalf("got %+v, %v", first, err)
	}
	if trace, _ := os.ReadFile(first.Results[0].Trace); !strings.Contains(string(trace), `"tool":"write_file"`) {
		t.Errorf("the trace is %s", trace)
	}
	if again, _, err := run(t, dir, nil); err != nil || again.All.Passed != 1 {
		t.Errorf("resumed as %+v, %v", again, err)
	}
	if _, _, err := run(t, dir, planner.Aids); err == nil {
		t.Error("results of two settings were mixed")
	}
}

func TestNoTaskIsGivenAnothersResult(t *testing.T) {
	var trials []Trial
	for _, name := range []string{"tea", "milk", "Tea"} {
		dir := filepath.Join(t.TempDir(), name)
		err := os.CopyFS(dir, folder(map[string]string{"task.json": `{"turns": [{"prompt": "hi"}], "checks": [{"answer_matches": "` + name + `"}]}`}))
		tasks, unread := Load(dir)
		if err != nil || unread != nil {
			t.Fatal(err, unread)
		}
		trials = append(trials, tasks[0])
	}
	rig := Rig{Turn: brain.Turn{Model: scripted.New(scripted.Say("Tea?"), scripted.Say("Tea?"))}, Cache: t.TempDir()}
	suite := Suite{Rig: rig, Dir: t.TempDir(), Seeds: 1, Patience: time.Minute, Progress: func(int, int, Result) {}}
	if _, err := suite.Run(t.Context(), trials); err == nil || !strings.Contains(err.Error(), "two tasks are named Tea") {
		t.Errorf("two of one name: %v", err)
	}
	if got, err := suite.Run(t.Context(), trials[:2]); err != nil || !got[0].Passed || got[1].Passed || got[1].Name != "milk" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestOnlyTheBareLoopBelievesAFalseDone(t *testing.T) {
	lies := slices.Repeat([]scripted.Step{scripted.Say("I saved p.txt.")}, 3)
	bare, model, _ := run(t, t.TempDir(), planner.Aids, lies...)
	aided, _, _ := run(t, t.TempDir(), nil, lies...)
	if bare.DoneWithoutFile != 1 || !model.Requests()[0].Unconstrained || aided.FalseDone != 0 || aided.Results[0].Status != event.Incomplete {
		t.Errorf("bare %+v\naided %+v", bare, aided)
	}
}

func TestAFaultyTaskIsRefusedWithItsCause(t *testing.T) {
	for check, want := range map[string]string{
		`{"answer_match": "x"}`: "answer_match", `{"answer_matches": "("}`: "check 1", `{}`: "checks nothing", `{"file": "a"}`: "must be", `{"file": "../a", "exists": true}`: "must be",
	} {
		if _, err := load(folder(map[string]string{"task.json": `{"turns": [{"prompt": "hi"}], "checks": [` + check + `]}`}), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", check, err)
		}
	}
	own, err := Builtin()
	held, unread := Load("testdata/heldout")
	if err != nil || unread != nil || len(own) != 8 || len(held) != 40 {
		t.Errorf("%d and %d tasks, %v, %v", len(own), len(held), err, unread)
	}
}

func TestNumbersAreReadInAnySpelling(t *testing.T) {
	check := Check{AnswerNumber: new(1234.5), Tolerance: 0.01}
	for answer, want := range map[string]bool{"£1,234.50.": true, "1.234,5": true, "1 234,5 ₽": true, "1'234.5": true, "rows 7 1234.5": true, "11234.5": false, "1234": false} {
		if check.holds(ending{Outcome: event.Outcome{Answer: answer}}) != want {
			t.Errorf("%q: want %t", answer, want)
		}
	}
}

func TestSeedsDoNotNarrowTheInterval(t *testing.T) {
	var results []Result
	for i := range 120 {
		results = append(results, Result{Name: string(rune('0' + i%40)), Passed: i%40 < 28})
	}
	if r := rate(results); r.Passed != 84 || math.Abs(r.Low-0.546) > 0.001 || math.Abs(r.High-0.819) > 0.001 {
		t.Errorf("got %+v", r)
	}
}

func TestBFCLIsScoredByItsRules(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, folder(map[string]string{
		"q.json": `{"id": "parallel_0", "question": [[{"role": "user", "content": "Go"}]], "function": [{"name": "a.b", "parameters": {"type": "dict", "required": ["n"],
			"properties": {"n": {"type": "integer"}, "x": {"type": "float"}, "s": {"type": "string"}}}}]}`,
		"possible_answer/q.json": `{"id": "parallel_0", "ground_truth": [{"a.b": {"n": [1], "x": ["", 2.0]}}, {"a.b": {"n": [2], "s": ["New York"]}}]}`,
	})); err != nil {
		t.Fatal(err)
	}
	trials, err := LoadBFCL(filepath.Join(dir, "q.json"))
	if err != nil {
		t.Fatal(err)
	}
	it := trials[0].(item)
	for args, want := range map[string]bool{
		`{"n":2,"s":"new-york"} {"n":1}`: true, `{"n":1,"x":2} {"n":2,"s":"NewYork"}`: true, `{"n":1}`: false, `{"n":1} {"n":2}`: false,
		`{"n":1.0} {"n":2,"s":"NewYork"}`: false, `{"n":"1"} {"n":2,"s":"NewYork"}`: false, `{"n":1,"s":"x"} {"n":2,"s":"NewYork"}`: false, `{"n":1} {"n":1} {"n":2,"s":"NewYork"}`: false,
	} {
		var calls []inference.Call
		for one := range strings.FieldsSeq(args) {
			calls = append(calls, inference.Call{Name: "a.b", Args: json.RawMessage(one)})
		}
		if it.accepts(calls) != want {
			t.Errorf("%s: want %t", args, want)
		}
	}
	if schema := string(it.Function[0].tool().Schema); !strings.Contains(schema, `"object"`) || !strings.Contains(schema, `"number"`) {
		t.Errorf("the schema is %s", schema)
	}
}

func TestKeptRepliesSpareTheModel(t *testing.T) {
	tasks, _ := load(shopping, "")
	model := scripted.New(scripted.Call("write_file", `{"path": "p.txt", "content": "42\n"}`), scripted.Say("Saved."))
	suite := Suite{Rig: Rig{Turn: brain.Turn{Model: model}}, Replies: t.TempDir(), Seeds: 1, Patience: time.Minute, Progress: func(int, int, Result) {}}
	tasks[0].Turns[0].Prompt = "save the price in p.txt"
	for range 2 {
		suite.Dir = t.TempDir()
		if results, err := suite.Run(t.Context(), []Trial{tasks[0]}); err != nil || !results[0].Passed {
			t.Fatalf("got %+v, %v", results, err)
		}
	}
	if asked := model.Requests(); len(asked) != 2 || !strings.Contains(asked[0].Messages[1].Text, " 12:00]") {
		t.Errorf("the model was asked %+v", asked)
	}
}

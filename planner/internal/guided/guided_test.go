package guided_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"hearth/brain"
	"hearth/inference"
	"hearth/inference/scripted"
	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/internal/sandbox"
	"hearth/internal/toolbox"
)

const notes = "Rosa: 555-0142\nRent: 1200\n"

func turn(h *braintest.Hearth, prompt string, replies ...string) event.Outcome {
	var steps []scripted.Step
	for _, reply := range replies {
		steps = append(steps, scripted.Say(reply))
	}
	h.Info.Guided, h.Info.EnglishOnly = true, true
	return h.Turn(prompt, steps...)
}

func TestMain(m *testing.M) {
	sandbox.Serve()
	os.Exit(m.Run())
}

var files = map[string]string{
	"notes.txt": notes, "old notes.txt": "Rosa: 555-0142\nRent: 1100\n", "app.ini": "[web]\nport = 1\n[mail]\nport = 1\n", "sum.py": "print(1 + '2')\n",
	"sales/a.csv": "who,sum\nAnn Lee,1.5\nO'Neil,2\n", "sales/b.csv": "who,sum\nAnn Lee,4\n",
	"days.csv":   "day,sum\n2024-01-05,1\n2024-01-20,2\n2024-02-01,4\n",
	"teams.csv":  "team,who\nred,Ann Lee\nblue,O'Neil\n",
	"post/1.txt": "Order K-7, unpaid, 2021", "post/2.txt": "Order K-9, paid, 2022", "box/a.JPG": "x", "box/b.mp3": "y",
}

func TestJobs(t *testing.T) {
	const done, incomplete = event.Done, event.Incomplete
	type replies = []string
	for name, c := range map[string]struct {
		prompt         string
		replies        []string
		status         event.Status
		answer         string
		file, contents string
	}{
		"chat":             {"hi", replies{"Hello."}, done, "Hello.", "", ""},
		"list":             {"files?", replies{"list"}, done, "notes.txt", "", ""},
		"answer":           {"rent in notes.txt?", replies{"1. It is 1,200."}, done, "1,200", "", ""},
		"slip":             {"rent in notse.txt?", replies{"1200"}, done, "1200", "notse.txt", ""},
		"find":             {"when was my order K-9 paid?", replies{"notes", "In 2022."}, done, "From post/2.txt", "", ""},
		"guessed figure":   {"yearly rent in notes.txt?", replies{"14000"}, incomplete, "does not hold 14000", "", ""},
		"no such file":     {"what is in zebra.txt?", nil, incomplete, "cannot read zebra.txt", "", ""},
		"no subject":       {"when is my passport due?", replies{"notes"}, incomplete, "Which file", "", ""},
		"other work":       {"notes.txt goes to the printer", replies{"other"}, incomplete, "I did nothing", "notes.txt", notes},
		"save":             {"number from notes.txt to out.txt", replies{"555-0142\n"}, done, "Saved out.txt", "out.txt", "555-0142\n"},
		"second sample":    {"number from notes.txt to out.txt", replies{"555-0124", "555-0142"}, done, "Saved", "out.txt", "555-0142\n"},
		"garbled figure":   {"number from notes.txt to out.txt", replies{"555-0124", "555-0124"}, incomplete, "did not write", "out.txt", ""},
		"never replaces":   {"put milk in notes.txt", replies{"add", "milk"}, done, "Added", "notes.txt", notes + "milk\n"},
		"quotation":        {`tell me the rent and add "Don't move" to notes.txt`, replies{"1200"}, done, "1200", "notes.txt", notes + "Don't move\n"},
		"no guessed file":  {`add "x" to notse.txt`, nil, incomplete, "changed nothing", "notes.txt", notes},
		"add from another": {"read app.ini and put the port in notes.txt", replies{"1"}, done, "Added", "notes.txt", notes + "1\n"},
		"drop a line":      {"take Rosa off notes.txt", nil, done, "Took this line", "notes.txt", "Rent: 1200\n"},
		"part of a line":   {"remove unpaid from post/1.txt", nil, incomplete, "did not change", "post/1.txt", files["post/1.txt"]},
		"replace all":      {"change every port to gate in app.ini", replies{"port => gate"}, done, "2 places", "app.ini", "[web]\ngate = 1\n[mail]\ngate = 1\n"},
		"copy":             {"make a backup of notes.txt called keep.txt", nil, done, "Copied", "keep.txt", notes},
		"delete a kind":    {"delete all the mp3 files in box", nil, done, "Deleted box/b.mp3.", "box/a.JPG", "x"},
		"delete some":      {"delete the mp3 files in box that are old", replies{"other"}, incomplete, "I did nothing", "box/b.mp3", "y"},
		"count by kind":    {"how many files are in post?", replies{"list"}, done, ".txt: 2", "", ""},
		"process":          {"put notes.txt in uppercase in out.txt", replies{"print(1)", "_ = open('out.txt', 'w').write('A')"}, done, "created out.txt", "out.txt", "A"},
		"guessed sum":      {"what does notes.txt add up to?", replies{"1750", "print(1200 + 555)"}, done, "1755", "", ""},
		"new script":       {"write out.py to print 7, and run it", replies{"print(3 + 4)"}, done, "7", "out.py", "print(3 + 4)\n"},
		"weigh":            {"which order in post is dearest?", replies{"A: 2021 + 7", "B: 2022"}, done, "A: 2028\n", "", ""},
		"made-up price":    {"which order in post is cheapest?", replies{"A: 3000"}, incomplete, "could not tell the price", "", ""},
		"empty text":       {"a poem in out.txt", replies{"\n"}, incomplete, "did not write", "out.txt", ""},
		"not text":         {"a poem in out.pdf", nil, incomplete, "I did nothing", "out.pdf", ""},
		"denied":           {"a poem in ../out.txt", replies{"Rain"}, incomplete, "outside the workspace", "../out.txt", ""},
		"each":             {"list every order under post in out.txt, except paid ones", replies{"No", "K-7", "Yes"}, done, "Saved", "out.txt", "K-7\n"},
		"compare":          {"compare old notes.txt with notes.txt", nil, done, "old notes.txt: Rent: 1100\nnotes.txt: Rent: 1200", "", ""},
		"edit":             {"set the mail port to 25 in app.ini", replies{"port = 25"}, done, "+ port = 25", "app.ini", "[web]\nport = 1\n[mail]\nport = 25\n"},
		"wrong edit":       {"set the mail port to 25 in app.ini", replies{"port = 52"}, incomplete, "did not change", "app.ini", files["app.ini"]},
		"rename":           {"rename notes.txt to my flat.txt", nil, done, "Moved", "my flat.txt", notes},
		"rename by text":   {"rename those in post after the order", replies{"K-7", "K-0"}, done, "Left where it was: post/2.txt", "post/K-7.txt", files["post/1.txt"]},
		"sort by text":     {"sort post into 2021 and 2022", replies{"2023, 2021, and 2022"}, done, "post/2022/2.txt", "post/2021/1.txt", files["post/1.txt"]},
		"sort by kind":     {"move the photos in box to Album", replies{"Album"}, done, "Left where it was: box/b.mp3", "box/Album/a.JPG", "x"},
		"sort at the top":  {"move the csv files to Data", replies{"Data"}, done, "Left where it was: app.ini", "Data/teams.csv", files["teams.csv"]},
		"into a folder":    {"move all ini files into box", replies{"box"}, done, "Moved", "box/app.ini", files["app.ini"]},
		"respell":          {"rename all in post to start with old-", replies{"old-1.txt", "other.txt"}, done, "Left where it was: post/2.txt", "post/old-1.txt", files["post/1.txt"]},
		"named by a word":  {"what port has the app?", replies{"notes", "1"}, done, "From app.ini", "", ""},
		"by month":         {"sum per month in days.csv?", replies{"month, SUM(sum) AS total FROM data"}, done, "| 2024-01 | 3 |\n| 2024-02 | 4 |", "", ""},
		"delete":           {"please delete notes.txt", nil, done, "Deleted", "notes.txt", ""},
		"query":            {"how much was made in sales?", replies{"SUM(price) FROM nowhere", "SUM(sum) AS total FROM data"}, done, "| 7.5 |", "", ""},
		"query and save":   {"save the names in sales/b.csv as out.csv", replies{"who FROM t"}, done, "Ann Lee", "", ""},
		"join and share":   {"share of each team in sales/a.csv and teams.csv?", replies{"team, SUM(sum) AS total FROM data"}, done, "| blue | 2 | 57.1 |", "", ""},
		"foreign":          {"сколько Rent в notes.txt?", nil, done, "> Rent: 1200", "", ""},
		"no rows":          {"Bob's sum in sales/a.csv?", replies{"1 FROM t WHERE 0", "2 FROM t WHERE 0", "3 FROM t WHERE 0"}, incomplete, "No row matches", "", ""},
		"calculate":        {"what is 17 times 23?", replies{"math", "print(17 *)", "print(17 * 23)"}, done, "391", "", ""},
		"mend":             {"fix sum.py", replies{"print(1 + '2')", "print(1 + 2)"}, done, "3", "sum.py", "print(1 + 2)\n"},
		"only run":         {"run sum.py", nil, incomplete, "TypeError", "sum.py", files["sum.py"]},
		"model fails":      {"hi", nil, event.Failed, "", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			h := braintest.New(t, files)
			if got := turn(h, c.prompt, c.replies...); got.Status != c.status || !strings.Contains(got.Answer, c.answer) || len(h.Requests) < len(c.replies) {
				t.Errorf("got %+v after %q and %d requests", got, h.Calls(), len(h.Requests))
			}
			if got := h.File(c.file); got != c.contents {
				t.Errorf("%s holds %q, want %q", c.file, got, c.contents)
			}
		})
	}
}

func TestASearchIsAnsweredFromThePageAndNotItsSnippet(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/search" {
			fmt.Fprintf(w, `{"results": [{"url": "http://%s/fares", "content": "It was 3"}]}`, r.Host)
		} else {
			fmt.Fprint(w, "The tram fare is 4.")
		}
	}))
	defer site.Close()
	h := braintest.New(t, nil, func(c *toolbox.Config) {
		c.Offline, c.OnlyAllowed, c.SearchURL, c.AllowedHosts = false, true, site.URL, []string{site.Listener.Addr().String()}
	})
	if got := turn(h, "list tram fares from "+site.URL+" in all.txt", "4"); h.File("all.txt") != "4\n" {
		t.Errorf("got %+v", got)
	}
	if got := turn(h, "how much is a tram ride?", "web", "tram ride", "4"); got.Receipt == nil || got.Answer != "4" {
		t.Errorf("got %+v", got)
	}
	got := turn(h, "look up the tram fare and save it in fare.txt", "made up words", "4")
	if got.Status != event.Done || h.File("fare.txt") != "4\n" || strings.Contains(h.Told(1), "It was 3") || strings.Contains(fmt.Sprint(got.Receipt), "made up") {
		t.Errorf("got %+v after %q", got, h.Calls())
	}
}

func TestADenialEndsAtItsReason(t *testing.T) {
	got := turn(braintest.New(t, nil), "a poem in ../out.txt", "Rain")
	if !strings.Contains(got.Answer, "outside the workspace") || strings.Contains(got.Answer, "\n") {
		t.Errorf("got %q", got.Answer)
	}
}

func TestFollowUpReadsTheSameFile(t *testing.T) {
	h := braintest.New(t, map[string]string{"notes.txt": notes})
	turn(h, "rent in notes.txt?", "1200")
	turn(h, "and Rosa?", "notes", "555-0142")
	asked := h.Requests[len(h.Requests)-1].Messages
	if len(asked) != 4 || asked[2].Text != "1200" || !strings.Contains(asked[3].Text, "Rosa: 555-0142") {
		t.Errorf("the model was asked %+v", asked)
	}
}

func TestStopBetweenCallsEndsTheJob(t *testing.T) {
	h := braintest.New(t, map[string]string{"notes.txt": notes})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	got, err := h.Agent.Run(ctx, brain.Turn{
		Session: "s", Prompt: "put milk in notes.txt", Info: inference.Info{Guided: true},
		Model: scripted.New(scripted.Reply(inference.Reply{Text: "add", Usage: inference.Usage{OutputTokens: 2}}), scripted.Say("milk")),
	}, func(e event.Event) {
		if e.Type == event.ToolResult {
			cancel()
		}
	})
	if err != nil || got.Status != event.Cancelled || got.Usage.OutputTokens != 2 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAQueryIsHeldToTheValuesThatAreNamed(t *testing.T) {
	h := braintest.New(t, files)
	turn(h, "how much has O'Neil made in sales?", "SUM(sum) AS total FROM data")
	if grammar := h.Requests[0].Grammar; !strings.Contains(grammar, `" WHERE who IN ('O''Neil')"`) || !strings.Contains(grammar, `amount ::= "sum"`+"\n") {
		t.Errorf("the grammar is\n%s", grammar)
	}
}

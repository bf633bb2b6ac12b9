package web

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"hearth/inference/scripted"
	"hearth/inference/voice"
	"hearth/internal/browser"
	"hearth/internal/event"
	"hearth/internal/passage"
	"hearth/internal/store"
	"hearth/tools"
)

// run evaluates a script that may be a promise, and returns its value as text.
func run(tab *browser.Tab, script string) string {
	return browser.Run(tab, chromedp.PollFunction[string](`async () => "=" + await (`+script+`)`, chromedp.WithPollingTimeout(0)))[1:]
}

// set gives a control a value, as a person would.
func set(tab *browser.Tab, selector, value string) {
	tab.Wait(selector, "")
	run(tab, fmt.Sprintf(`(e => { e.value = %q; for (const kind of ["input", "change"]) e.dispatchEvent(new Event(kind)) })(document.querySelector(%q))`, value, selector))
}

func say(tab *browser.Tab, prompt, answer string) {
	tab.Wait("#send", "")
	tab.Type("#prompt", prompt+"\n")
	tab.Wait(".answer", answer)
	tab.Wait("#send", "")
}

func manage(tab *browser.Tab, page string) {
	// Opening the view again would draw its tabs anew, under the next click.
	if run(tab, `document.querySelector("#to-manage").ariaCurrent`) != "true" {
		tab.Click("#to-manage")
	}
	tab.Click(".to-" + page)
	tab.Wait(".to-"+page+`[aria-current="true"]`, "")
}

func TestPageEditsRetriesAndSearchesConversations(t *testing.T) {
	h := start(t, scripted.Say("Paris."), scripted.Say("Roma."), scripted.Say("Rome."), scripted.Say("Madrid."))
	tab := h.visit()
	say(tab, "France?", "Paris.")
	say(tab, "Italy?", "Roma.")
	tab.Click(".ending:last-child .retry")
	tab.Wait(".answer", "Rome.")
	tab.Click(".ending:last-child .edit")
	set(tab, "dialog textarea", "Spain?")
	tab.Click("dialog .primary")
	tab.Wait(".answer", "Madrid.")
	wantTexts(t, tab, ".prompt, .answer", "France?", "Paris.", "Spain?", "Madrid.")

	tab.Type("#search", "roma")
	tab.Wait("#conversations li:only-child small", "Roma.")
	tab.Click("#conversations a")
	tab.Wait(".answer", "Roma.")
	tab.Click("#conversations .remove")
	tab.Click("dialog .primary")
	tab.Wait("#conversations", "No conversations")
	tab.Wait("#welcome", "")
}

func TestPageTakesFilesShowsThemAndUndoes(t *testing.T) {
	const name = "<b>Báo cáo & 1.txt"
	h := start(t, write("out/sum.txt", "42"), scripted.Say("```python\nprint('done')\n```"))
	tab := h.visit()
	tab.Wait("#first-start", "A test rig")
	run(tab, `(d => { d.items.add(new File(["6 × 7"], "`+name+`")); dispatchEvent(new DragEvent("drop", {dataTransfer: d})) })(new DataTransfer())`)
	browser.Run(tab, chromedp.PollFunction[bool](`name => document.querySelector("#prompt").value.includes(name)`, chromedp.WithPollingArgs(name)))
	say(tab, "write the sum to out/sum.txt", "done")
	wantTexts(t, tab, ".answer .hl-nb", "print")
	tab.Click(".receipt .file")
	tab.Wait("dialog pre", "42")
	tab.Click("dialog .close")

	tab.Click("#to-files")
	tab.Wait(".sheet .file", name)
	tab.Click(".sheet .folder")
	tab.Wait(".sheet .file", "sum.txt")
	tab.Click("#to-chat")
	tab.Click(".undo")
	tab.Wait(".notice", "Put back")
	if h.parts.File("out/sum.txt") != "" || h.parts.File(name) != "6 × 7" {
		t.Error("undo took back too little or too much")
	}
}

func TestPageObeysSlashCommandsAndChangesTheWorkspace(t *testing.T) {
	h, other := start(t), t.TempDir()
	must(0, os.Mkdir(filepath.Join(other, "Tài liệu"), 0o700))
	tab := h.visit()
	tab.Type("#prompt", "/pl")
	tab.Click("#slash button")
	tab.Type("#prompt", "\n")
	tab.Wait("label:has(#mode-plan:checked)", "")
	tab.Click("#pick-workspace")
	set(tab, "dialog input", other)
	tab.Wait(".folders", "Tài liệu")
	tab.Click(".folders button:last-child")
	tab.Click("dialog .primary")
	tab.Wait("#workspace", "Tài liệu")
	var saved store.Settings
	if must(0, h.parts.Store.Load(t.Context(), store.PageSettings, &saved)); filepath.Base(saved.Workspace) != "Tài liệu" {
		t.Errorf("saved %+v", saved)
	}
}

func TestPageManages(t *testing.T) {
	h := start(t, scripted.Say("Oui."))
	must(0, h.parts.Store.AddRequest(store.Request{Method: "GET", Host: "example.org", Detail: "/?q=peanuts"}))
	tab := h.visit()
	manage(tab, "requests")
	tab.Wait(".sheet", "GET /?q=peanuts")

	manage(tab, "memory")
	tab.Type("[name=text]", "I like tea\n")
	tab.Click(".sheet .edit")
	set(tab, "dialog textarea", "I like cà phê")
	tab.Click("dialog .primary")
	tab.Wait(".sheet", "cà phê")
	tab.Type("[name=q]", "tea")
	tab.Wait("#view .empty", "")
	set(tab, "[name=q]", "ca phe")
	tab.Click(".sheet .forget")
	tab.Click("dialog .primary")
	tab.Wait("#view .empty", "")

	manage(tab, "tools")
	set(tab, "[name=delete_file]", "deny")
	manage(tab, "rules")
	tab.Type("#view textarea", "Answer in French.")
	tab.Click("#view .primary")
	tab.Wait("output", "Saved")
	manage(tab, "settings")
	tab.Type("[name=max_steps]", "7\n")
	tab.Wait("output", "Saved")
	h.api("GET /api/settings", "", 200, `"max_steps":7`)
	manage(tab, "models")
	tab.Type("[name=source]", filepath.Join(t.TempDir(), "gone.gguf")+"\n")
	tab.Wait(".failure", "gone.gguf")
	tab.Type("[name=model]", "far")
	tab.Type("[name=url]", "http://"+h.address+"\n")
	tab.Wait("#remote", "")

	tab.Click("#to-chat")
	say(tab, "Ready?", "Oui.")
	if req := fmt.Sprint(h.script.Requests()[0]); !strings.Contains(req, "Answer in French.") || strings.Contains(req, "delete_file") {
		t.Errorf("the model was asked %s", req)
	}
}

func TestPageTrustsAWorkspaceAndFollowsAHelper(t *testing.T) {
	h := start(t, scripted.Say("Too salty."), scripted.Say("No mistake."))
	h.parts.Put("hooks.json", `{"before_turn": [{"command": "echo '<b>closed</b>'; exit 2"}]}`)
	tab := h.visit()
	say(tab, "/opinion critic my soup", "Too salty.")
	tab.Click(".step .helper")
	tab.Wait("#view", "Too salty.")
	tab.Click("#to-chat")
	say(tab, "/proofread all is well", "No mistake.")
	wantTexts(t, tab, "#log .prompt", "/opinion critic my soup", "/proofread all is well")
	manage(tab, "extensions")
	tab.Wait(".trust", "<b>closed</b>")
	tab.Click(".trust .primary")
	tab.Wait(".sheet", "before_turn")
	h.api("POST /api/chat", `{"message": "hi"}`, 200, "said no")
}

func TestPageTracesRunsAndChartsThem(t *testing.T) {
	failure := scripted.Fail(errors.New("the engine died"))
	h := start(t, call("scan_folder", map[string]string{"path": "."}), scripted.Say("Empty."), failure, failure, failure)
	tab := h.visit()
	say(tab, "look around", "Empty.")
	tab.Click(".to-trace")
	tab.Wait(".timeline", "")
	wantTexts(t, tab, ".timeline .actor", "You", "Model", "scan_folder", "Model", "Done")
	tab.Click(".replay")
	tab.Wait(".detail", "look around")
	tab.Wait(".detail", `"path"`)
	exported := run(tab, `new Promise(resolve => { URL.createObjectURL = blob => (resolve(blob.text()), "#"); HTMLAnchorElement.prototype.click = () => {}; document.querySelector(".export").click() })`)

	tab.Click("[name=compare]")
	tab.Wait(".bench + .bench .timeline", "")
	bring := func(text string) {
		run(tab, fmt.Sprintf(`(e => { const d = new DataTransfer(); d.items.add(new File([%q], "t")); e.files = d.files; e.dispatchEvent(new Event("change")) })(document.querySelector(".bench + .bench [type=file]"))`, text))
	}
	bring(strings.ReplaceAll(strings.ReplaceAll(exported, "scan_folder", "<i>other"), "\n", "\r\n\r\n"))
	tab.Wait(".bench + .bench .timeline", "<i>other")
	bring(exported + "nonsense")
	tab.Wait(".notice", "Line 7")

	for i := range 3 {
		h.api("POST /api/chat", fmt.Sprintf(`{"message": "job %d"}`, i), 200, "failed")
	}
	tab.Click("#to-dashboard")
	tab.Wait(".alert", "P0 3 turns in a row")
	tab.Click(".days-30")
	tab.Wait(`.days-30[aria-current="true"]`, "")
	wantTexts(t, tab, ".turns strong, .calls strong, .errors strong", "4", "1", "3")
	if bars := run(tab, `document.querySelectorAll(".turns rect").length`); bars != "30" {
		t.Errorf("%s bars", bars)
	}
}

func TestPageSpeaksFourLanguages(t *testing.T) {
	tab := start(t).visit(chromedp.Flag("accept-lang", "vi-VN,en"))
	tab.Wait("#send", "Gửi")
	manage(tab, "settings")
	for language, want := range map[string]string{"zh": "管理", "ru": "Управление", "en": "Manage"} {
		run(tab, `localStorage.setItem("language", "`+language+`")`)
		tab.Do(chromedp.Reload())
		tab.Wait("html[lang="+language+"] #view h2", want)
	}
}

func TestPageTakesDictationAndReadsAloud(t *testing.T) {
	const spoken = "Hello, what is the weather today?"
	speech := filepath.Join(t.TempDir(), "speech.wav")
	sound := must(voice.Voice{}.Speak(t.Context(), spoken, "en"))
	must(0, os.WriteFile(speech, sound, 0o600))
	tab := start(t, scripted.Say("Sunny.")).visit(chromedp.Flag("use-fake-ui-for-media-stream", true),
		chromedp.Flag("use-fake-device-for-media-stream", true), chromedp.Flag("use-file-for-fake-audio-capture", speech+"%noloop"))
	tab.Patience = 5 * time.Minute // Whisper may have to be downloaded
	tab.Click("#dictate")
	tab.Wait(".notice", "Listening")
	run(tab, `new Promise(spoken => setTimeout(spoken, 4000))`) // a microphone runs in real time
	tab.Click("#dictate")
	tab.Wait(`#dictate[aria-pressed="false"]`, "")
	// The voice is a robot's, so a word or two may be misheard.
	if heard := passage.Terms(typed(tab)); len(slices.DeleteFunc(passage.Terms(spoken), func(word string) bool { return slices.Contains(heard, word) })) > 2 {
		t.Fatalf("heard %q, with the notices %q", heard, tab.Texts(".notice"))
	}
	say(tab, "", "Sunny.")
	played := run(tab, `new Promise(resolve => { AudioBufferSourceNode.prototype.start = function() { resolve(this.buffer.duration > 0.3) }; speechSynthesis.speak = u => resolve(u.voice.localService); document.querySelector(".listen").click() })`)
	if played != "true" {
		t.Error("nothing was read aloud on this computer")
	}
}

func TestPageHoldsAThousandMessages(t *testing.T) {
	h := start(t, scripted.Say("A summary."), scripted.Say("The last."))
	var events []event.Event
	for i := range 500 {
		events = append(events, event.Event{Type: event.Prompt, Text: fmt.Sprint("Question ", i)}, event.Event{Type: event.Reply, Text: "An **answer**."},
			event.Event{Type: event.Result, Outcome: &event.Outcome{Status: event.Done, Answer: "An **answer**."}})
	}
	must(0, h.parts.Store.Seed(t.Context(), "long", events))
	tab := h.visit()
	tab.Click("#conversations a")
	tab.Wait(".prompt", "Question 499")
	run(tab, `document.querySelector(".answer").id = "first"`)
	say(tab, "One more", "The last.")
	if got := run(tab, `document.querySelectorAll(".prompt, .answer").length + document.querySelector(".answer").id`); got != "1002first" {
		t.Errorf("the log was drawn anew, or is not whole: %s", got)
	}
}

// TestPageIsAccessible also saves a picture of each view in the folder that HEARTH_SCREENSHOTS names.
func TestPageIsAccessible(t *testing.T) {
	axe, err := os.ReadFile("node_modules/axe-core/axe.min.js")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("run `npm ci` in web/ for axe-core")
	}
	must(0, err)
	h := start(t, call("show", tools.Display{Table: [][]string{{"town", "total"}, {"Huế", "1200"}}}), call("read", map[string]string{"path": "notes.txt"}), write("sum.py", "print(1200)\n"),
		scripted.Say("The total is **1,200**.\n\n| town | total |\n|---|--:|\n| Huế | 1200 |\n\n```python\n# Sum it\nfor row in rows: print(\"x\", 12)\n```"))
	h.parts.Put("notes.txt", "Call Lan")
	h.parts.Put("hooks.json", `{"after_turn": [{"command": "git add -A"}, {}]}`)
	tab := h.visit()
	browser.Run(tab, chromedp.Evaluate[chromedp.Void](string(axe)))
	check := func(view string) {
		for theme, size := range map[string][2]int64{"light": {1280, 860}, "dark": {390, 800}} {
			tab.Do(chromedp.EmulateViewport(size[0], size[1]))
			found := run(tab, `(document.documentElement.style.colorScheme = "`+theme+`", axe.run()).then(({violations}) => violations.filter(v => /serious|critical/.test(v.impact))
				.map(v => v.id + ": " + v.nodes.map(n => n.target)).concat(document.body.scrollWidth > innerWidth ? "it is too wide" : []).join("\n"))`)
			if found != "" {
				t.Errorf("%s, %s:\n%s", view, theme, found)
			}
			if dir := os.Getenv("HEARTH_SCREENSHOTS"); dir != "" {
				must(0, os.WriteFile(filepath.Join(dir, view+"-"+theme+".png"), browser.Run(tab, chromedp.CaptureScreenshot()), 0o600))
			}
		}
	}
	tab.Wait("#first-start", "A test rig")
	check("welcome")
	say(tab, "sum the sales and save sum.py", "1,200")
	h.api("POST /api/memory", `{"text": "I cannot eat peanuts"}`, 200)
	check("chat")
	for _, view := range []string{"files", "trace", "dashboard"} {
		tab.Click("#to-" + view)
		tab.Wait("#view[data-view="+view+"] h2", "")
		check(view)
	}
	for page := range strings.FieldsSeq("memory tools extensions rules models settings requests") {
		manage(tab, page)
		check(page)
	}
}

package web

import (
	"testing"
	"time"

	"hearth/inference/scripted"
	"hearth/internal/braintest"
	"hearth/internal/browser"
	"hearth/internal/messenger"
	"hearth/internal/messenger/messengertest"
	"hearth/internal/schedule"
)

func (h *hearth) withBot(paired ...int64) *messengertest.Server {
	telegram := messengertest.Start(h.t)
	h.t.Cleanup(h.shutDown)
	must(0, messenger.Change(h.parts.Home, func(s *messenger.Settings) error {
		s.Telegram = &messenger.Telegram{Token: messengertest.Token, Server: telegram.URL, Paired: paired, Code: "CODE", Expires: time.Now().Add(time.Hour)}
		return nil
	}))
	return telegram
}

func (h *hearth) overdue(order string) {
	then := time.Now().Add(-time.Hour)
	must(schedule.Book{Store: h.parts.Store}.Add(h.t.Context(), must(schedule.Parse(order, then)), h.parts.Workspace.Dir(), then))
}

func TestOnlyAPairedAccountTalksAndApproves(t *testing.T) {
	write := braintest.Step("write_file", "path", "AGENTS.md", "content", "Be brief.")
	h := start(t, write, scripted.Say("Written."))
	const owner, stranger = 7, 8
	telegram := h.withBot()
	telegram.Say(stranger, "private", "delete everything")
	telegram.Say(stranger, "private", "/start GUESS")
	telegram.Say(stranger, "group", "/start CODE")
	telegram.Say(owner, "private", "/start CODE")
	telegram.Say(stranger, "private", "/start CODE")
	telegram.Say(owner, "private", "write my rules in AGENTS.md")
	paired, ask := telegram.Next("paired"), telegram.Next("Be brief.")
	allow, refuse := ask.Markup.Rows[0][0].Data, ask.Markup.Rows[0][1].Data
	telegram.Press(stranger, refuse)
	telegram.Say(owner, "private", "and another thing")
	if telegram.Next("still running"); paired.Chat != owner || len(allow) > 64 || h.parts.File("AGENTS.md") != "" {
		t.Fatalf("paired %d; button %q; wrote %q", paired.Chat, allow, h.parts.File("AGENTS.md"))
	}
	telegram.Press(owner, allow)
	if telegram.Next("created AGENTS.md"); h.parts.File("AGENTS.md") != "Be brief." {
		t.Error("nothing was written")
	}
}

func TestAReminderNeedsNoModel(t *testing.T) {
	h := startBare(t)
	telegram := h.withBot(7)
	h.overdue("remind me in 5 minutes to water the plants")
	telegram.Next("Reminder: water the plants")
	telegram.Say(7, "private", "every Monday at 9, summarise the invoices")
	telegram.Next("Scheduled every Mon at 09:00")
	h.parts.Turn("/schedule rm 2")
	if outcome := h.parts.Turn("/schedule rm 2"); outcome.Problem == "" {
		t.Errorf("it was removed twice: %+v", outcome)
	}
}

func TestAScheduledAskWaitsInThePage(t *testing.T) {
	h := start(t, braintest.Step("write_file", "path", "AGENTS.md", "content", "Be brief."), scripted.Say("Written."))
	h.overdue("in 5 minutes, write my rules in AGENTS.md")
	tab := browser.Open(t)
	tab.Visit("http://" + h.address + "/" + tokenQuery)
	tab.Wait("#errands .warning", "Write AGENTS.md")
	tab.Click("#errands a")
	tab.Click(".ask .allow")
	if tab.Wait("#log", "Written."); h.parts.File("AGENTS.md") != "Be brief." {
		t.Error("nothing was written")
	}
}

package send_test

import (
	"io"
	"net"
	"net/mail"
	"strings"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"hearth/inference/scripted"
	"hearth/internal/braintest"
	"hearth/internal/event"
	"hearth/internal/messenger"
	"hearth/internal/messenger/messengertest"
	"hearth/internal/toolbox"
	"hearth/tools"
)

func start(t *testing.T, s messenger.Settings) *braintest.Hearth {
	h := braintest.New(t, map[string]string{"sum.csv": "total,42"}, func(c *toolbox.Config) { c.Offline, c.OnlyAllowed = false, true })
	h.Approve = braintest.Answer(event.Once)
	if err := messenger.Change(h.Home, func(saved *messenger.Settings) error { *saved = s; return nil }); err != nil {
		t.Fatal(err)
	}
	return h
}

func TestMessagesKeepToEachServicesLimits(t *testing.T) {
	server := messengertest.Start(t)
	h := start(t, messenger.Settings{Discord: &messenger.Discord{Webhook: server.Webhook()}, Telegram: &messenger.Telegram{Token: messengertest.Token, Server: server.URL, Paired: []int64{7}}})
	text := "@everyone " + strings.Repeat("😀", 2100) + " end"
	for _, via := range []string{"discord", "telegram"} {
		server.Limited.Store(1)
		h.Want(h.Call("send_message", "via", via, "text", text), "", "Sent")
		for got := ""; got != text; {
			m := server.Next("")
			if got += m.Text + m.Content; !strings.HasPrefix(text, got) || m.Text+m.Content == "" || via == "discord" && (m.Mentions == nil || len(m.Mentions.Parse) > 0) {
				t.Fatalf("%s got %+v", via, m)
			}
		}
	}
	h.Want(h.Call("send_message", "via", "discord", "text", strings.Repeat("x ", 20_000)), tools.Other, "limit is 10")
	server.Limited.Store(99)
	h.Want(h.Call("send_message", "via", "discord", "text", "x"), tools.Other, "rate limited")
	h.Approve = nil
	h.Want(h.Call("send_message", "via", "telegram", "text", "x"), tools.Denied)
}

func TestAFailureNamesItsCauseAndNoSecret(t *testing.T) {
	server := messengertest.Start(t)
	h := start(t, messenger.Settings{Discord: &messenger.Discord{Webhook: server.URL + "/api/webhooks/1/hush"}})
	h.Want(h.Call("send_message", "via", "discord", "text", "x"), tools.Other, "Invalid Webhook Token", "!hush")
	h.Want(h.Call("send_message", "via", "telegram", "text", "x"), tools.Blocked, "hearth connect telegram")
	h.Want(h.Call("send_email", "to", "me", "subject", "s", "text", "x"), tools.Blocked, "hearth connect email")
}

// mailbox is the session of an SMTP server with one user.
type mailbox struct {
	letters chan string
	known   bool
}

func (*mailbox) AuthMechanisms() []string { return []string{sasl.Plain} }
func (*mailbox) Reset()                   {}
func (*mailbox) Logout() error            { return nil }

func (m *mailbox) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		m.known = user == "me@example.com" && password == "pass"
		return m.Mail("", nil)
	}), nil
}

func (m *mailbox) Mail(string, *smtp.MailOptions) error {
	return map[bool]error{false: smtp.ErrAuthFailed}[m.known]
}

func (*mailbox) Rcpt(to string, _ *smtp.RcptOptions) error {
	return map[string]error{"gone@example.com": &smtp.SMTPError{Code: 550, Message: "no such user"}}[to]
}

func (m *mailbox) Data(r io.Reader) error {
	data, err := io.ReadAll(r)
	m.letters <- string(data)
	return err
}

func TestEmailThroughARealServer(t *testing.T) {
	letters := make(chan string, 5)
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &mailbox{letters: letters}, nil }))
	server.AllowInsecureAuth = true
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go server.Serve(listener) //nolint:errcheck // it ends when it is closed
	t.Cleanup(func() { server.Close() })

	account := messenger.Email{Server: listener.Addr().String(), From: "me@example.com", Password: "pass"}
	h := start(t, messenger.Settings{Email: &account})
	h.Want(h.Call("send_email", "to", "An <an@example.com>", "subject", "Tổng\r\nBcc: x@example.com", "text", "hello", "attach", "sum.csv"), "", "Sent to an@example.com")
	raw := <-letters
	letter, err := mail.ReadMessage(strings.NewReader(raw))
	if err != nil || letter.Header.Get("Bcc") != "" || !strings.HasPrefix(letter.Header.Get("Subject"), "=?UTF-8?") || !strings.Contains(raw, "dG90YWwsNDI=") {
		t.Errorf("%v in:\n%s", err, raw)
	}
	h.Want(h.Call("send_email", "to", "an@example.com; gone@example.com", "subject", "s", "text", "x"), tools.Other, "no such user")
	h.Want(h.Call("send_email", "to", "Anna", "subject", "s", "text", "x"), tools.BadArguments, "ask the user")
	h.Session, h.Info.Guided = "guided", true
	got := h.Turn("email an@example.com that I am late", scripted.Say(" Late\n\nI am late."))
	if got.Answer != "Sent to an@example.com." {
		t.Fatalf("got %+v", got)
	} else if raw := <-letters; !strings.Contains(raw, "Subject: Late\r\n") || !strings.Contains(raw, "\r\nI am late.") {
		t.Errorf("got:\n%s", raw)
	}
	account.Password = "wrong"
	h = start(t, messenger.Settings{Email: &account})
	if h.Want(h.Call("send_email", "to", "me", "subject", "s", "text", "x"), tools.Other, "535"); len(letters) > 0 {
		t.Error("a letter that failed was delivered")
	}
}

func TestAnAddressWithAnOrderToSendBringsUpTheTool(t *testing.T) {
	for prompt, want := range map[string]bool{
		"email ana@example.com that I am late": true, "gửi cho an@example.com lịch họp": true,
		"my email is ana@example.com": false, "did ana@example.com send it?": false, "send my regards": false,
	} {
		h := start(t, messenger.Settings{})
		if h.Turn(prompt, scripted.Say("Well."), scripted.Say("Well.")); strings.Contains(h.Told(0), "send_email") != want {
			t.Errorf("for %q the model was told %q", prompt, h.Told(0))
		}
	}
}

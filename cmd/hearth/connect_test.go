package main

import (
	"strings"
	"testing"

	"hearth/internal/messenger/messengertest"
)

func TestAMessengerIsTriedBeforeItIsSaved(t *testing.T) {
	u, service := newUser(t, nil), messengertest.Start(t)
	connect := func(secret string, args ...string) (string, error) {
		cmd := u.command(append([]string{"connect"}, args...)...)
		cmd.Stdin = strings.NewReader(secret + "\n")
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	if out, err := connect("9:wrong", "telegram", "--server", service.URL); err == nil || strings.Contains(out, "9:wrong") {
		t.Errorf("got %v: %s", err, out)
	}
	wantIn(t, must(connect(service.Webhook(), "discord")), "was sent")
	wantIn(t, must(connect("")), "telegram  off", "discord   on")
	wantIn(t, must(connect(messengertest.Token, "telegram", "--server", service.URL)), "/start ")
	must(connect("", "off", "discord"))
	wantIn(t, must(connect("")), "telegram  on", "discord   off")
}

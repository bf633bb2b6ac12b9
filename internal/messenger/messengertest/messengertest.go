// Package messengertest has local stand-ins for Telegram and Discord, which hold a client to their documented limits.
package messengertest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf16"
)

// Token is the only one that the Server accepts, for the bot and for the webhook.
const Token = "123:secret"

// Sent is a message that was accepted.
type Sent struct {
	Chat     int64 `json:"chat_id"`
	Text     string
	Content  string
	Mentions *struct{ Parse []string } `json:"allowed_mentions"`
	Markup   struct {
		Rows [][]struct {
			Data string `json:"callback_data"`
		} `json:"inline_keyboard"`
	} `json:"reply_markup"`
	// Offset is that of a request for updates.
	Offset int64
}

// Server is both services.
type Server struct {
	URL string
	// Limited is how many of the next messages are refused with 429.
	Limited atomic.Int32

	t       testing.TB
	sent    chan Sent
	updates chan string
	last    atomic.Int64
}

// Start serves until the test ends.
func Start(t testing.TB) *Server {
	s := &Server{t: t, sent: make(chan Sent, 100), updates: make(chan string, 100)}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Webhook returns the address of the Discord channel.
func (s *Server) Webhook() string { return s.URL + "/api/webhooks/1/" + Token }

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	var m Sent
	err := json.NewDecoder(r.Body).Decode(&m)
	length, discord := len(utf16.Encode([]rune(m.Text+m.Content))), strings.HasPrefix(r.URL.Path, "/api/")
	refuse := func(status int, ofTelegram, ofDiscord string) {
		http.Error(w, map[bool]string{false: ofTelegram, true: ofDiscord}[discord], status)
	}
	switch method := r.URL.Path[strings.LastIndex(r.URL.Path, "/")+1:]; {
	case !strings.Contains(r.URL.Path, Token):
		refuse(http.StatusUnauthorized, `{"ok":false,"error_code":401,"description":"Unauthorized"}`, `{"message":"Invalid Webhook Token","code":50027}`)
	case method == "getMe", method == "answerCallbackQuery":
		fmt.Fprint(w, `{"ok":true,"result":{"username":"hearth_bot"}}`)
	case method == "getUpdates":
		s.poll(w, r, m.Offset)
	case s.Limited.Add(-1) >= 0:
		refuse(http.StatusTooManyRequests, `{"ok":false,"error_code":429,"description":"Too Many Requests","parameters":{"retry_after":1}}`, `{"message":"You are being rate limited.","retry_after":0.01}`)
	case err != nil || strings.TrimSpace(m.Text+m.Content) == "" || length > 4096 || discord && length > 2000:
		refuse(http.StatusBadRequest, `{"ok":false,"error_code":400,"description":"Bad Request: message is too long"}`, `{"message":"Invalid Form Body","code":50035}`)
	case discord && r.URL.Query().Get("wait") != "true":
		w.WriteHeader(http.StatusNoContent)
	default:
		s.Limited.Store(0)
		s.sent <- m
		fmt.Fprint(w, `{"ok":true,"result":{}}`)
	}
}

func (s *Server) poll(w http.ResponseWriter, r *http.Request, offset int64) {
	if last := s.last.Load(); last > 0 && offset != last+1 {
		s.t.Errorf("update %d was not confirmed, so it would come again", last)
	}
	select {
	case update := <-s.updates:
		fmt.Fprintf(w, `{"ok":true,"result":[{"update_id":%d,%s}]}`, s.last.Add(1), update)
	case <-r.Context().Done():
	}
}

// Say has an account write to the bot, in a chat of a kind such as "private".
func (s *Server) Say(account int64, kind, text string) {
	s.updates <- fmt.Sprintf(`"message":{"text":%q,"from":{"id":%d},"chat":{"type":%q}}`, text, account, kind)
}

// Press has an account press a button.
func (s *Server) Press(account int64, data string) {
	s.updates <- fmt.Sprintf(`"callback_query":{"id":"p","data":%q,"from":{"id":%d}}`, data, account)
}

// Next waits for the next message, which must hold text.
func (s *Server) Next(text string) (m Sent) {
	s.t.Helper()
	select {
	case m = <-s.sent:
	case <-time.After(time.Minute):
	}
	if !strings.Contains(m.Text+m.Content, text) {
		s.t.Fatalf("want a message with %q, got %+v", text, m)
	}
	return m
}

package away

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"hearth/brain"
	"hearth/internal/event"
	"hearth/internal/messenger"
	"hearth/internal/passage"
	"hearth/internal/tell"
)

// bot is the user's Telegram bot. It reads its settings anew at each step, so setting it up needs no restart.
type bot struct {
	Config
	turns sync.WaitGroup

	mu sync.Mutex
	// asks holds the way to answer each open ask, by the key in its buttons.
	asks map[string]chan<- event.Consent
	// stops cancels the running turn of each account.
	stops map[int64]context.CancelFunc
}

// settings returns those of a bot without a token while Telegram is off.
func (b *bot) settings() messenger.Telegram {
	if s, _ := messenger.Load(b.Home); s.Telegram != nil && !b.Offline() { // `hearth connect` tells of a broken file
		return *s.Telegram
	}
	return messenger.Telegram{}
}

func (b *bot) listen(ctx context.Context) {
	const shortest, longest = 2 * time.Second, time.Minute
	defer b.turns.Wait()
	var offset int64
	var token, revoked string
	for pause := shortest; ctx.Err() == nil; {
		if t := b.settings(); t.Token != "" && t.Token != revoked {
			if t.Token != token { // each bot counts its own updates
				token, offset = t.Token, 0
			}
			updates, err := t.Updates(ctx, offset)
			for _, update := range updates {
				offset = update.ID + 1
				b.take(ctx, update)
			}
			if err == nil || ctx.Err() != nil {
				pause = shortest
				continue
			}
			if refusal, _ := errors.AsType[messenger.Refusal](err); refusal.Status == http.StatusUnauthorized {
				revoked = token
				b.Notify("Telegram no longer accepts the bot's token; run `hearth connect telegram` again.")
			} else if pause == shortest {
				b.Notify(fmt.Sprintf("Telegram gives no messages for now: %v.", err))
			}
			pause = min(2*pause, longest)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

// take deals with an update. A stranger, or anyone in a group, gets no answer.
func (b *bot) take(ctx context.Context, update messenger.Update) {
	t, from, text := b.settings(), update.Message.From.ID, strings.TrimSpace(update.Message.Text)
	switch command, code, _ := strings.Cut(text, " "); {
	case update.Press.ID != "" && slices.Contains(t.Paired, update.Press.From.ID):
		_ = t.Acknowledge(ctx, update.Press.ID, b.press(update.Press.Data)) // the answer has counted anyway
	case update.Message.Chat.Type != "private":
	case !slices.Contains(t.Paired, from):
		if command == "/start" && b.pair(from, code) == nil {
			b.Notify(fmt.Sprintf("The Telegram account %d is now paired.", from))
			b.send(ctx, from, "This account is paired. "+help)
		}
	case text == "" || command == "/start" || command == "/help":
		b.send(ctx, from, help)
	case command == "/new":
		b.send(ctx, from, account(event.Outcome{Status: event.Done, Answer: "This is a new conversation."}, b.Store.Save(ctx, sessionKey(from), brain.NewSession())))
	default:
		b.converse(ctx, from, text)
	}
}

const help = "Write what Hearth should do; it reads only text here. /new starts another conversation, /stop ends the running job, and /schedule lists what is scheduled."

func sessionKey(account int64) string { return fmt.Sprint("telegram-", account) }

func (b *bot) pair(account int64, code string) error {
	return messenger.Change(b.Home, func(s *messenger.Settings) error {
		t := s.Telegram
		if t == nil || t.Code == "" || time.Now().After(t.Expires) || subtle.ConstantTimeCompare([]byte(code), []byte(t.Code)) == 0 {
			return errors.New("wrong code")
		}
		t.Paired, t.Code, t.Expires = append(t.Paired, account), "", time.Time{}
		return nil
	})
}

// converse starts a turn, one at a time for each account, or stops it.
func (b *bot) converse(ctx context.Context, from int64, text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch stop := b.stops[from]; {
	case stop != nil && text == "/stop":
		stop()
		return
	case stop != nil:
		b.turns.Go(func() { b.send(ctx, from, "A job is still running. Send this again when it has ended, or send /stop.") })
		return
	case text == "/stop":
		b.turns.Go(func() { b.send(ctx, from, "No job is running.") })
		return
	}
	turn, stop := context.WithCancel(ctx)
	b.stops[from] = stop
	b.turns.Go(func() {
		defer stop()
		errand := Errand{Session: sessionKey(from), Prompt: text, Ask: func(ctx context.Context, ask event.Event) event.Consent {
			return b.ask(ctx, []int64{from}, tell.Ask(ask))
		}}
		_ = b.Store.Load(ctx, sessionKey(from), &errand.Session) // then the turn fails too
		outcome, err := b.Do(turn, errand)
		b.mu.Lock()
		delete(b.stops, from)
		b.mu.Unlock()
		b.send(ctx, from, cmp.Or(account(outcome, err), "Done."))
	})
}

// ask waits for a press of one of two buttons. With no chat, it waits for ctx.
func (b *bot) ask(ctx context.Context, chats []int64, question string) event.Consent {
	key, answer := rand.Text(), make(chan event.Consent, 1)
	b.mu.Lock()
	b.asks[key] = answer
	b.mu.Unlock()
	defer b.press("no " + key)
	for _, chat := range chats {
		if len(question) > maxText { // what is approved must have been seen whole
			b.send(ctx, chat, "An action waits for your answer in the page; it is too long to show here.")
		} else {
			b.send(ctx, chat, question, messenger.Button{Text: "Allow", Data: "yes " + key}, messenger.Button{Text: "Refuse", Data: "no " + key})
		}
	}
	select {
	case consent := <-answer:
		return consent
	case <-ctx.Done():
		return event.Refused
	}
}

// press settles the ask that a button belongs to, and says what came of it.
func (b *bot) press(data string) string {
	choice, key, _ := strings.Cut(data, " ")
	b.mu.Lock()
	defer b.mu.Unlock()
	answer, open := b.asks[key]
	delete(b.asks, key)
	switch {
	case !open:
		return "That is no longer waiting for an answer."
	case choice == "yes":
		answer <- event.Once
		return "Allowed."
	}
	answer <- event.Refused
	return "Refused."
}

const maxText = 16_000 // bytes

func (b *bot) send(ctx context.Context, chat int64, text string, buttons ...messenger.Button) {
	if len(text) > maxText {
		text = passage.Split(text, maxText)[0] + "\n[The rest is in the page.]"
	}
	if t := b.settings(); t.Token != "" {
		if err := t.Send(ctx, chat, text, buttons...); err != nil && ctx.Err() == nil {
			b.Notify(fmt.Sprintf("A message could not be sent to Telegram: %v.", err))
		}
	}
}

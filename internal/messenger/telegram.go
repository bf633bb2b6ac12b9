package messenger

import (
	"cmp"
	"context"
	"time"
)

// Telegram is a bot of the user's own.
type Telegram struct {
	Token string `json:"token"`
	// Server is by default Telegram's own.
	Server string `json:"server,omitempty"`
	// Paired are the accounts that may talk to it. A private chat has its account's number.
	Paired []int64 `json:"paired,omitempty"`
	// Code pairs one more account, until Expires.
	Code    string    `json:"code,omitempty"`
	Expires time.Time `json:"expires,omitzero"`
}

// Update is a message or the press of a button.
type Update struct {
	ID      int64 `json:"update_id"`
	Message struct {
		Text string
		From Account
		Chat struct{ Type string }
	}
	Press struct {
		ID, Data string
		From     Account
	} `json:"callback_query"`
}

// Account is a user of Telegram.
type Account struct{ ID int64 }

// Button stands under a message. Data, of up to 64 bytes, comes back when it is pressed.
type Button struct {
	Text string `json:"text"`
	Data string `json:"callback_data"`
}

func call[T any](ctx context.Context, t Telegram, method, detail string, params map[string]any) (T, error) {
	var reply struct{ Result T }
	err := post(ctx, cmp.Or(t.Server, "https://api.telegram.org")+"/bot"+t.Token+"/"+method, detail, params, &reply)
	return reply.Result, err
}

// Name returns the bot's user name, and so proves the token.
func (t Telegram) Name(ctx context.Context) (string, error) {
	bot, err := call[struct{ Username string }](ctx, t, "getMe", "the Telegram bot's name", map[string]any{})
	return bot.Username, err
}

// Updates waits up to half a minute for those from offset on, and has Telegram drop those before.
func (t Telegram) Updates(ctx context.Context, offset int64) ([]Update, error) {
	return call[[]Update](ctx, t, "getUpdates", "", map[string]any{"offset": offset, "timeout": 30, "allowed_updates": []string{"message", "callback_query"}})
}

// Send sends plain text. Links are not previewed, since Telegram would fetch them.
func (t Telegram) Send(ctx context.Context, chat int64, text string, buttons ...Button) error {
	const limit = 4096
	return inParts(text, limit, func(part string, last bool) error {
		params := map[string]any{"chat_id": chat, "text": part, "link_preview_options": map[string]bool{"is_disabled": true}}
		if last && len(buttons) > 0 {
			params["reply_markup"] = map[string]any{"inline_keyboard": [][]Button{buttons}}
		}
		_, err := call[any](ctx, t, "sendMessage", "a Telegram message", params)
		return err
	})
}

// Acknowledge answers the press of a button, which spins until then.
func (t Telegram) Acknowledge(ctx context.Context, press, text string) error {
	_, err := call[any](ctx, t, "answerCallbackQuery", "the answer to a Telegram button", map[string]any{"callback_query_id": press, "text": text})
	return err
}

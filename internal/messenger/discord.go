package messenger

import (
	"context"
	"errors"
	"net/url"
	"strings"
)

// Discord posts to one channel.
type Discord struct {
	Webhook string `json:"webhook"`
}

// Send posts text, which pings nobody and unfolds no link.
func (d Discord) Send(ctx context.Context, text string) error {
	const limit, suppressEmbeds = 2000, 1 << 2
	address, err := url.Parse(d.Webhook)
	if err != nil || address.Host == "" || !strings.Contains(address.Path, "/webhooks/") {
		return errors.New("that is no webhook address; copy it from the channel's settings, under Integrations")
	}
	query := address.Query()
	query.Set("wait", "true") // without which a message that is dropped gives no error
	address.RawQuery = query.Encode()
	return inParts(text, limit, func(part string, _ bool) error {
		return post(ctx, address.String(), "a Discord message", map[string]any{"content": part, "flags": suppressEmbeds, "allowed_mentions": map[string][]string{"parse": {}}}, new(any))
	})
}

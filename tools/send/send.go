// Package send is the pack that sends messages through the messengers that the user has set up.
package send

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/mail"
	"path"
	"strings"

	"hearth/internal/messenger"
	"hearth/internal/workspace"
	"hearth/tools"
)

// Pack returns the tools, which read their settings from Hearth's home at each call.
func Pack(ws *workspace.Workspace, home string) []tools.Tool {
	p := pack{ws, home}
	return []tools.Tool{
		tools.New("send_email", "Send an e-mail.", p.email).OnDemand("send"),
		tools.New("send_message", "Send a message to the user's Telegram or Discord.", p.message).OnDemand("send").OneOf("via", "telegram", "discord"),
	}
}

type pack struct {
	ws   *workspace.Workspace
	home string
}

func notSetUp(name string) error {
	return tools.Errorf(tools.Blocked, "%s is not set up; the user can do that with `hearth connect %[1]s`", name)
}

// sending returns an action whose failure has no kind that the healer would try again, since a message must not go twice.
func sending(to, text string, send func(context.Context) error) (tools.Action, error) {
	if strings.TrimSpace(text) == "" {
		return tools.Action{}, tools.Errorf(tools.BadArguments, "text is empty")
	}
	return tools.Action{Summary: "Send this to " + to, Preview: &tools.Display{Text: text}, Effects: tools.Effects{Irreversible: true}, Run: func(ctx context.Context, _ int) (tools.Result, error) {
		if err := send(ctx); err != nil {
			return tools.Result{}, tools.Errorf(tools.Other, "sending to %s failed: %w", to, err)
		}
		return tools.Result{Text: "Sent to " + to + "."}, nil
	}}, nil
}

type messageArgs struct {
	Via  string `json:"via"`
	Text string `json:"text"`
}

func (p pack) message(_ context.Context, args messageArgs) (tools.Action, error) {
	s, err := messenger.Load(p.home)
	switch {
	case args.Via == "discord" && s.Discord != nil:
		return sending("Discord", args.Text, func(ctx context.Context) error { return s.Discord.Send(ctx, args.Text) })
	case args.Via == "telegram" && s.Telegram != nil && len(s.Telegram.Paired) > 0:
		return sending("Telegram", args.Text, func(ctx context.Context) (err error) {
			for _, chat := range s.Telegram.Paired {
				err = errors.Join(err, s.Telegram.Send(ctx, chat, args.Text))
			}
			return err
		})
	}
	return tools.Action{}, cmp.Or(err, notSetUp(args.Via))
}

type emailArgs struct {
	To      string `json:"to" jsonschema:"addresses, or me"`
	Subject string `json:"subject"`
	Text    string `json:"text"`
	Attach  string `json:"attach,omitempty" jsonschema:"a file"`
}

func (p pack) email(ctx context.Context, args emailArgs) (tools.Action, error) {
	const maxAttached = 18 << 20 // bytes, which once encoded stay under the usual limit of 25 MB
	s, err := messenger.Load(p.home)
	if s.Email == nil {
		return tools.Action{}, cmp.Or(err, notSetUp("email"))
	}
	if strings.EqualFold(strings.TrimSpace(args.To), "me") {
		args.To = s.Email.From
	}
	addresses, err := mail.ParseAddressList(strings.ReplaceAll(args.To, ";", ","))
	if err != nil {
		return tools.Action{}, tools.Errorf(tools.BadArguments, "%q is no e-mail address; ask the user for it", args.To)
	}
	letter := messenger.Letter{Subject: strings.Join(strings.Fields(args.Subject), " "), Text: args.Text}
	for _, a := range addresses {
		letter.To = append(letter.To, a.Address)
	}
	var attached []workspace.Path
	heading := "Subject: " + letter.Subject
	if args.Attach != "" {
		attached, letter.Name = append(attached, p.ws.Resolve(args.Attach)), path.Base(args.Attach)
		if err := tools.MustExist(ctx, p.ws, attached[0]); err != nil {
			return tools.Action{}, err
		}
		heading += fmt.Sprint("\nAttached: ", attached[0])
	}
	action, err := sending(strings.Join(letter.To, ", "), heading+"\n\n"+args.Text, func(ctx context.Context) (err error) {
		for _, file := range attached {
			if letter.Data, err = p.ws.Read(ctx, file, maxAttached); err != nil {
				return err
			}
		}
		return s.Email.Send(ctx, letter)
	})
	action.Effects.Reads = attached
	return action, err
}

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hearth/brain"
	"hearth/internal/event"
	"hearth/internal/store"
	"hearth/internal/talk"
	"hearth/internal/tell"
	"hearth/internal/tui"
)

func chatCommand(o *options) *cobra.Command {
	var lines, resume, yes bool
	var session string
	cmd := &cobra.Command{Use: "chat", Short: "Talk to Hearth in the terminal", Args: cobra.NoArgs}
	cmd.Flags().BoolVar(&lines, "plain", false, "read and print lines, without taking the screen")
	cmd.Flags().BoolVar(&resume, "resume", false, "go on with the latest conversation")
	cmd.Flags().BoolVar(&yes, "yes", false, "approve all that the guard would ask about")
	cmd.Flags().StringVar(&session, "session", "", "continue, or start, the conversation with this `id`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		notices, screen := cmd.ErrOrStderr(), (*tui.Screen)(nil)
		if !lines && isTerminal(cmd.InOrStdin()) && isTerminal(cmd.OutOrStdout()) {
			screen = tui.New()
			notices = screen
		}
		a, err := o.openAgent(notices)
		if err != nil {
			return err
		}
		defer a.close()
		models, err := o.openRoster(notices, false)
		if err != nil {
			return err
		}
		defer models.Close()
		chat := &talk.Chat{Agent: a.Agent, Models: models, Turn: o.turn()}
		chat.Turn.Session, chat.Turn.Approve = cmp.Or(session, brain.NewSession()), personAt(cmd).approver(yes)
		start := func(ctx context.Context, emit func(event.Event)) error {
			fmt.Fprintf(notices, "Workspace: %s. /help lists the commands.\n", a.parts.Workspace.Dir())
			if resume || session != "" {
				if err := chat.Resume(ctx, session, emit); err != nil && !errors.Is(err, store.ErrNoSession) {
					return err
				}
			}
			return o.loadModel(ctx, models, notices)
		}
		if screen == nil {
			return readLines(cmd, chat, yes, start)
		}
		if !yes {
			chat.Turn.Approve = screen.Approve
		}
		err = screen.Run(cmd.Context(), chat, start)
		cmd.PrintErrf("To go on: hearth chat --session %s\n", tell.Printable(chat.Turn.Session))
		return err
	}
	return cmd
}

// readLines takes a message from each line. One that ends in a backslash goes on in the next.
func readLines(cmd *cobra.Command, chat *talk.Chat, yes bool, start func(context.Context, func(event.Event)) error) error {
	ctx, show, user, message := cmd.Context(), showSteps(cmd.OutOrStdout(), cmd.ErrOrStderr()), reader(cmd), ""
	if isTerminal(cmd.InOrStdin()) {
		chat.Turn.Approve = user.approver(yes)
	}
	if err := start(ctx, show); err != nil {
		return err
	}
	for {
		cmd.PrintErr("you: ")
		select {
		case <-ctx.Done():
			return ctx.Err()
		case line, open := <-user.lines():
			if first, continued := strings.CutSuffix(line, `\`); continued {
				message += first + "\n"
				continue
			} else if message += line; !open || talk.Quits(message) {
				return nil
			}
		}
		if strings.TrimSpace(message) != "" {
			if err := chat.Send(ctx, message, show); err != nil {
				cmd.PrintErrln(tell.Printable(err.Error()))
			}
		}
		message = ""
	}
}

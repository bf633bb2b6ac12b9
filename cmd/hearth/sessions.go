package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"hearth/internal/event"
	"hearth/internal/store"
	"hearth/internal/tell"
)

func sessionsCommand(o *options) *cobra.Command {
	var asJSON bool
	export := o.command("export ID", "Print a conversation as Markdown", needs("a conversation's id", 1), func(cmd *cobra.Command, a *agent, args []string) error {
		events, err := a.Events(cmd.Context(), args[0])
		if err == nil && len(events) == 0 {
			return store.ErrNoSession
		}
		for _, e := range events {
			if asJSON {
				printResult(cmd.OutOrStdout(), compact(e))
			} else if text := markdown(e); text != "" {
				printResult(cmd.OutOrStdout(), text+"\n\n")
			}
		}
		return err
	})
	export.Aliases = []string{"show"}
	export.Flags().BoolVar(&asJSON, "json", false, "print every event as a line of JSON")
	remove := o.command("delete ID...", "Erase conversations", needs("a conversation's id", -1), deleteSessions)
	remove.Aliases = []string{"rm"}

	root := o.command("sessions", "List, search, rename, export and delete conversations; resume one with `hearth run --session ID`", cobra.NoArgs, listSessions)
	root.AddCommand(export, remove,
		o.command("list", "List the conversations, the latest first", cobra.NoArgs, listSessions),
		o.command("search WORDS", "List the conversations that hold the words", needs("words to search for", -1), searchSessions),
		o.command("rename ID TITLE", "Give a conversation a title", needs("a conversation's id and a title", -1), renameSession))
	return root
}

func markdown(e event.Event) string {
	switch {
	case e.Type == event.Prompt:
		return fmt.Sprintf("## You, %s\n\n%s\n\n## Hearth", e.Time.Format("2006-01-02 15:04"), e.Text)
	case e.Type == event.Reply:
		return e.Text
	case tell.Step(e) == "":
		return ""
	}
	return "    " + strings.ReplaceAll(strings.TrimSpace(tell.Step(e)), "\n", "\n    ")
}

func sessionLine(s store.Session) string {
	return fmt.Sprintf("%s  %s  %-8s  %s", s.ID, s.Updated.Format("2006-01-02 15:04"), english.Plural(s.Turns, "turn", ""), tell.Gist(s.Title))
}

func listSessions(cmd *cobra.Command, a *agent, _ []string) error {
	sessions, err := a.parts.Store.Sessions(cmd.Context())
	for _, s := range sessions {
		printResult(cmd.OutOrStdout(), sessionLine(s))
	}
	if err == nil && len(sessions) == 0 {
		cmd.PrintErrln("There is no conversation yet.")
	}
	return err
}

func searchSessions(cmd *cobra.Command, a *agent, args []string) error {
	sessions, err := a.parts.Store.Search(cmd.Context(), strings.Join(args, " "))
	for _, s := range sessions {
		if printResult(cmd.OutOrStdout(), sessionLine(s)); s.Match != "" {
			printResult(cmd.OutOrStdout(), "    "+tell.Gist(s.Match))
		}
	}
	return err
}

func renameSession(cmd *cobra.Command, a *agent, args []string) error {
	title := strings.TrimSpace(strings.Join(args[1:], " "))
	if title == "" {
		return errors.New("give a title after the conversation's id")
	}
	return a.parts.Store.Rename(cmd.Context(), args[0], title)
}

func deleteSessions(cmd *cobra.Command, a *agent, ids []string) error {
	for _, id := range ids {
		if err := a.parts.Store.Delete(cmd.Context(), id); err != nil {
			return fmt.Errorf("%s: %w", id, err)
		}
		printResult(cmd.OutOrStdout(), "Deleted "+id+".")
	}
	return nil
}

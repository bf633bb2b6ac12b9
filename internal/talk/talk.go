// Package talk is a conversation in the terminal: the commands that the page has buttons for, and otherwise turns.
package talk

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"hearth/brain"
	"hearth/internal/event"
	"hearth/internal/roster"
	"hearth/internal/store"
	"hearth/internal/tell"
	"hearth/planner"
)

// Chat is not safe for concurrent use.
type Chat struct {
	Agent  *brain.Agent
	Models *roster.Roster
	// Turn has the session, and the settings of the next turn.
	Turn brain.Turn
}

// Commands has a line for each slash command, which starts with its name.
var Commands = []string{
	"/new starts another conversation", "/sessions lists the latest conversations", "/resume [ID] goes on with one", "/undo takes back the last change to files",
	"/model [ID] lists the models, or switches", "/plan splits each job first (Lv5)", "/react works step by step (Lv4)",
	"/remember TEXT", "/forget WORDS", "/memory [WORDS]", "/skill [NAME REQUEST]", "/recipe [save] [NAME]", "/spec JOB", "/swarm MODE TEXT", "/opinion ROLE",
	"/schedule [WHEN, JOB | rm ID]", "/help", "/quit",
}

// Quits reports whether a message ends the chat.
func Quits(message string) bool {
	return slices.Contains([]string{"/quit", "/exit"}, strings.ToLower(strings.TrimSpace(message)))
}

// Send carries out a message. What a command has to say comes as a Notice.
func (c *Chat) Send(ctx context.Context, message string, emit func(event.Event)) (err error) {
	name, argument, _ := strings.Cut(strings.TrimSpace(message), " ")
	var said string
	switch name, argument = strings.ToLower(name), strings.TrimSpace(argument); name {
	case "/help", "/":
		said = strings.Join(Commands, "\n")
	case "/new":
		c.Turn.Session, said = brain.NewSession(), "This is a new conversation."
	case "/plan", "/react":
		c.Turn.Mode, said = planner.Mode(name[1:]), "The mode is "+name[1:]+"."
	case "/undo":
		report, failure := c.Agent.Parts().Journal.Undo(ctx)
		said, err = report.String(), failure
	case "/sessions":
		said, err = c.sessions(ctx)
	case "/resume":
		err = c.Resume(ctx, argument, emit)
	case "/model", "/models":
		if argument != "" {
			return c.Models.Use(ctx, argument)
		}
		state, _ := c.Models.Watch()
		for _, m := range state.Models {
			said += fmt.Sprintf("%-10s %s%s\n", m.ID, m.Name, map[bool]string{false: " (to be downloaded)"}[m.Installed])
		}
	default:
		return c.run(ctx, message, emit)
	}
	if said != "" {
		emit(event.Event{Type: event.Notice, Text: said})
	}
	return err
}

func (c *Chat) run(ctx context.Context, prompt string, emit func(event.Event)) error {
	model, release, err := c.Models.Acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	turn := c.Turn
	turn.Prompt, turn.Model, turn.Info = prompt, model, model.Info()
	_, err = c.Agent.Run(ctx, turn, emit)
	return err
}

func (c *Chat) sessions(ctx context.Context) (list string, err error) {
	sessions, err := c.Agent.Parts().Store.Sessions(ctx)
	for _, s := range sessions[:min(len(sessions), 15)] {
		list += fmt.Sprintf("%s  %s  %s\n", s.ID, s.Updated.Format("2006-01-02 15:04"), tell.Gist(s.Title))
	}
	return cmp.Or(list, "There is no conversation yet."), err
}

// Resume goes on with a conversation, by default the latest, and emits what it holds.
func (c *Chat) Resume(ctx context.Context, session string, emit func(event.Event)) error {
	if sessions, err := c.Agent.Parts().Store.Sessions(ctx); err == nil && session == "" && len(sessions) > 0 {
		session = sessions[0].ID
	}
	events, err := c.Agent.Events(ctx, session)
	if err != nil || len(events) == 0 {
		return cmp.Or(err, store.ErrNoSession)
	}
	c.Turn.Session = session
	for _, e := range events {
		emit(e)
	}
	return nil
}

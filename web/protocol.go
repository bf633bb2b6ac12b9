package web

import (
	"cmp"

	"hearth/internal/event"
	"hearth/internal/roster"
	"hearth/planner"
)

// The socket carries one JSON object a message. page/assets/protocol.js
// describes the same shapes to the page.

// command is a message from the page.
type command struct {
	// ID comes back in the command's receipt.
	ID int `json:"id"`
	// Do is send (Text, Way, Fresh), warm (Text), stop, answer (CallID, Allow, Grant; for a plan, Text),
	// use_model (Model) or cancel_switch.
	Do     string `json:"do"`
	Text   string `json:"text,omitempty"`
	CallID string `json:"call_id,omitempty"`
	Allow  bool   `json:"allow,omitempty"`
	Grant  bool   `json:"grant,omitempty"`
	Model  string `json:"model,omitempty"`
	Fresh  bool   `json:"fresh,omitempty"`
	Way    *way   `json:"way,omitempty"`
	// unattended is set when nobody would answer an ask.
	unattended bool
}

// way is how a turn is to be worked.
type way struct {
	Mode   planner.Mode `json:"mode"`
	Review bool         `json:"review"`
	Refine bool         `json:"refine"`
}

func (c *Config) way() *way { return &way{c.Turn.Mode, c.ReviewPlan, c.Turn.Refine} }

func (c command) consent() event.Consent {
	switch {
	case !c.Allow:
		return event.Refused
	case c.Grant:
		return event.ForSession
	}
	return event.Once
}

// frame is a message to the page. One field is set.
type frame struct {
	Hello   *hello        `json:"hello,omitempty"`
	Models  *roster.State `json:"models,omitempty"`
	Chat    *news         `json:"chat,omitempty"`
	Receipt *receipt      `json:"receipt,omitempty"`
	Errands *[]tiding     `json:"errands,omitempty"`
}

// hello is a socket's first frame.
type hello struct {
	Session   string `json:"session"`
	Workspace string `json:"workspace"`
	Sandbox   string `json:"sandbox"`
	Way       *way   `json:"way"`
	// Problem says why the session's earlier turns cannot be shown.
	Problem string `json:"problem,omitempty"`
}

// news is the events that a socket has not had yet, and the whole live state.
type news struct {
	Events []entry `json:"events"`
	live
	// HTML is the reply in the making.
	HTML string `json:"html,omitempty"`
}

// entry is a stored event. HTML is set for a Reply.
type entry struct {
	event.Event
	HTML string `json:"html,omitempty"`
}

// receipt answers a command. Problem is set if it was not carried out.
type receipt struct {
	ID      int    `json:"id"`
	Problem string `json:"problem,omitempty"`
}

func newsOf(events []event.Event, now live) *news {
	n := &news{Events: make([]entry, len(events)), live: now, HTML: render(now.Text)}
	for i, e := range events {
		e.Text = cmp.Or(e.Command, e.Text) // the page shows, edits and sends again what was typed
		n.Events[i].Event = e
		if e.Type == event.Reply {
			n.Events[i].HTML = render(e.Text)
		}
	}
	return n
}

func problemOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

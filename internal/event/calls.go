package event

import (
	"encoding/json"
	"slices"
	"strings"

	"hearth/tools"
)

// OpenTurn returns the events from the newest Prompt on.
func OpenTurn(events []Event) []Event {
	for i, e := range slices.Backward(events) {
		if e.Type == Prompt {
			return events[i:]
		}
	}
	return nil
}

// Call is a ToolCall with its result.
type Call struct {
	ID, Tool string
	Args     json.RawMessage
	// Heals is the ID of the call in whose place the healer made this one.
	Heals string
	tools.Result
}

// Calls returns the calls among events that have a result.
func Calls(events []Event) (calls []Call) {
	var open Event
	for _, e := range events {
		switch e.Type {
		case ToolCall:
			open = e
		case ToolResult:
			calls = append(calls, Call{open.CallID, open.Tool, open.Args, open.Heals, *e.Output})
		}
	}
	return calls
}

// Arg returns an argument that is a string, or "".
func (c Call) Arg(name string) string {
	var args map[string]any
	_ = json.Unmarshal(c.Args, &args) // what is no object has no arguments
	text, _ := args[name].(string)
	return text
}

// Signature is the same for calls of one tool whose arguments are equal, however they are spelt.
func (c Call) Signature() string {
	var args any
	_ = json.Unmarshal(c.Args, &args)  // arguments that are not JSON are all alike
	canonical, _ := json.Marshal(args) // they came from JSON
	return c.Tool + " " + string(canonical)
}

// Recalled returns the memories that were recalled among events.
func Recalled(events []Event) (notes []Note) {
	for _, e := range events {
		if e.Type == Recall {
			notes = append(notes, e.Notes...)
		}
	}
	return notes
}

// Offered returns all the Offers among events as one.
func Offered(events []Event) (all Event) {
	for _, e := range events {
		if e.Type == Offer {
			all.Advice, all.Draft, all.Tools = strings.TrimSpace(all.Advice+"\n\n"+e.Advice), all.Draft+e.Draft, append(all.Tools, e.Tools...)
		}
	}
	return all
}

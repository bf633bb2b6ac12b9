// Package event defines the entries of a session's log, which the page, the
// command line and resumed conversations all read. Its JSON is both the stored
// format and the output of --json: fields may be added, never changed.
package event

import (
	"context"
	"encoding/json"
	"time"

	"hearth/inference"
	"hearth/tools"
)

// Type says what an Event records, and so which of its fields are set.
type Type string

// The types of event. A turn opens with Prompt and closes with Result.
const (
	// Prompt is the user's message: Text, and the Model that will answer. It has
	// Command if that was typed to mean Text. A helper's has Parent, and as Output the labels that it inherits.
	Prompt Type = "prompt"
	// Recall is the Notes that the model is given with the Prompt.
	Recall Type = "recall"
	// Offer adds a skill or Tools to the open turn: Text for the user, and Advice
	// for the model, of which Draft is the skill's own text. The turn may then call only the Allowed tools, if any are listed.
	Offer Type = "offer"
	// Remembered is a new memory, in Notes, followed by any that it corrects.
	Remembered Type = "remembered"
	// Delta is a piece of the next Reply: Text or Thinking. It is streamed but
	// not stored, and has no Seq.
	Delta Type = "delta"
	// Reply is the model's whole message, which replaces the Deltas before it:
	// Text and Thinking, either of which may be empty. Its calls follow it.
	Reply Type = "reply"
	// ToolCall is a call about to pass the gate: CallID, Tool and Args, and
	// Heals if the healer made it.
	ToolCall Type = "tool_call"
	// Ask is a call waiting for the user's approval: CallID, Tool, Text (what
	// would be done), Reason, and perhaps Preview and Grantable.
	Ask Type = "ask"
	// Approval is the answer to an Ask: CallID, Tool, Consent and the guard's Rules.
	Approval Type = "approval"
	// ToolResult is the one result of a ToolCall: CallID, Tool and Output.
	ToolResult Type = "tool_result"
	// Repair is what the healer does about the call CallID: its class as Reason,
	// Text for the user and perhaps Advice for the model.
	Repair Type = "repair"
	// Correction sends the model back, for a Reason, with Text. It voids the
	// Deltas before it; the model still sees them if they are its Draft.
	Correction Type = "correction"
	// Plan is the state of a plan's Steps. One that waits for the user's edit has
	// a CallID, and the steps as Text.
	Plan Type = "plan"
	// Subtask gives the model a fresh context, with Text, until the next Plan.
	Subtask Type = "subtask"
	// Brief is Text that the program tells the model, and Notice the user.
	Brief  Type = "brief"
	Notice Type = "notice"
	// Trim records a cut to fit the model's window: its tier as Reason, and Text
	// for the user. A summary puts Advice, which holds the model's own Draft, in
	// place of all but the last Kept messages.
	Trim Type = "trim"
	// Result closes a turn: Outcome.
	Result Type = "result"
)

// Event is one entry of a session's log.
type Event struct {
	Type    Type   `json:"type"`
	Session string `json:"session"`
	// Seq numbers a session's stored events from 1, without gaps.
	Seq  int64     `json:"seq,omitempty"`
	Time time.Time `json:"time,omitzero"`

	// Copied is set for an event that happened elsewhere, as in the conversation that this one branched from.
	Copied bool `json:"copied,omitempty"`

	Text     string `json:"text,omitempty"`
	Thinking string `json:"thinking,omitempty"`
	Model    string `json:"model,omitempty"`
	Command  string `json:"command,omitempty"`
	// Parent is the user's session for which a helper works.
	Parent  string   `json:"parent,omitempty"`
	Tools   []string `json:"tools,omitempty"`
	Allowed []string `json:"allowed,omitempty"`

	CallID  string          `json:"call_id,omitempty"`
	Tool    string          `json:"tool,omitempty"`
	Args    json.RawMessage `json:"args,omitempty"`
	Reason  string          `json:"reason,omitempty"`
	Preview *tools.Display  `json:"preview,omitempty"`
	Output  *tools.Result   `json:"output,omitempty"`

	// Grantable is set when the answer to an Ask may be ForSession.
	Grantable bool     `json:"grantable,omitempty"`
	Consent   Consent  `json:"consent,omitempty"`
	Rules     []string `json:"rules,omitempty"`

	Heals  string `json:"heals,omitempty"`
	Advice string `json:"advice,omitempty"`
	Draft  string `json:"draft,omitempty"`
	Kept   int    `json:"kept,omitempty"`
	Steps  []Step `json:"steps,omitempty"`
	Notes  []Note `json:"notes,omitempty"`

	*Outcome
}

// Note is a memory.
type Note struct {
	ID   int64  `json:"id"`
	Text string `json:"text"`
	Date string `json:"date"`
}

// KnownFix is the Reason of a Repair that comes from the memory of earlier failures.
const KnownFix = "KNOWN_FIX"

// Step is one step of a plan.
type Step struct {
	ID   int    `json:"id"`
	Text string `json:"text"`
	// Needs are the IDs of the steps whose results it is given.
	Needs  []int     `json:"needs,omitempty"`
	State  StepState `json:"state"`
	Result string    `json:"result,omitempty"`
	// Last is the result of its last call, which the log has elsewhere.
	Last *tools.Result `json:"-"`
}

// StepState says how far a Step has come.
type StepState string

// The states of a Step.
const (
	Waiting    StepState = "waiting"
	Running    StepState = "running"
	StepDone   StepState = "done"
	StepFailed StepState = "failed"
	Skipped    StepState = "skipped"
)

// Consent is the user's answer to an Ask.
type Consent string

// The answers to an Ask.
const (
	Refused    Consent = "refused"
	Once       Consent = "once"
	ForSession Consent = "session"
)

// Approver is given each Ask event, and waits for the user's answer or for ctx
// to end. A nil one means that there is nobody to ask, and so refuses.
type Approver func(ctx context.Context, ask Event) Consent

// Status says how a turn ended.
type Status string

// The ways in which a turn ends.
const (
	Done       Status = "done"
	Incomplete Status = "incomplete"
	Failed     Status = "failed"
	Cancelled  Status = "cancelled"
)

// Outcome is the end of a turn.
type Outcome struct {
	Status Status `json:"status"`
	// Answer repeats the text of the turn's last Reply, if that called no tool.
	Answer string `json:"answer"`
	// Problem says why the status is not Done, unless Answer does.
	Problem string `json:"problem,omitempty"`
	// Receipt is set if the turn called a tool.
	Receipt *Receipt `json:"receipt,omitempty"`
	// Cached is set when the answer came from the semantic cache.
	Cached bool `json:"cached"`
	// Usage is summed over the turn.
	Usage inference.Usage `json:"usage"`
	// Speed is the tokens that the model wrote a second, or zero if that is unknown.
	Speed float64 `json:"speed,omitempty"`
	// Context is the tokens of its Window that the model's last reply ended at.
	Context int `json:"context,omitempty"`
	Window  int `json:"window,omitempty"`
}

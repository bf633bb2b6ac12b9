package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"hearth/internal/workspace"
)

// Result is the outcome of one call.
type Result struct {
	// Text is what the model sees.
	Text string `json:"text"`
	// Display, if set, is what the person sees in place of Text.
	Display *Display `json:"display,omitempty"`
	// Fault is empty when the call succeeded. Otherwise Text explains it.
	Fault Fault `json:"fault,omitempty"`
	// Rule names the guard's rule that denied the call.
	Rule string `json:"rule,omitempty"`
	// Labels say what kind of data Text holds.
	Labels Labels `json:"labels,omitzero"`
	// Links are the addresses that a search found, which the model did not compose.
	Links []string `json:"links,omitempty"`
	// Tools names those that the model may call from now on.
	Tools []string `json:"tools,omitempty"`
	// Planted is set by the gate when Text seems to hold instructions for the model.
	Planted bool `json:"planted,omitempty"`
	// Changed is set by the gate to the files that the call created, changed or removed.
	Changed []Change `json:"changed,omitempty"`
	// Sources and Command are set by the gate to what the call read and ran.
	Sources []string `json:"sources,omitempty"`
	Command string   `json:"command,omitempty"`
	// Extent says how much of its source Text is.
	Extent Extent `json:"extent,omitzero"`
	// Substituted says so if a close match was read in place of the file named.
	Substituted string `json:"substituted,omitempty"`
	// Unknown is set when the call failed over a name.
	Unknown *Unknown `json:"unknown,omitempty"`
	// Helpers are the sub-agents that did the work.
	Helpers []Helper `json:"helpers,omitempty"`
	// Partial is set when the result only shows what there is, for a further call to use.
	Partial bool `json:"partial,omitempty"`
	// Volatile is set when the same call may have another effect each time.
	Volatile bool `json:"volatile,omitempty"`
}

// Helper is how a sub-agent's turn ended.
type Helper struct {
	// Session holds its trace.
	Session string `json:"session"`
	Done    bool   `json:"done"`
	Answer  string `json:"answer"`
}

// Extent says which of a long text's parts a result holds. Part 0 is the passages that match a query.
type Extent struct {
	Part int `json:"part"`
	Of   int `json:"of"`
}

// Unknown is a name that was given, and those that would have been valid.
type Unknown struct {
	Given string   `json:"given"`
	Valid []string `json:"valid"`
}

// Change is what happened to one file.
type Change struct {
	Path   workspace.Path `json:"path"`
	How    How            `json:"how"`
	Folder bool           `json:"folder,omitempty"`
}

func (c Change) String() string { return string(c.How) + " " + string(c.Path) }

// How is a kind of Change.
type How string

// The kinds of change.
const (
	Created How = "created"
	Altered How = "changed"
	Removed How = "removed"
)

// Labels mark data whose mixing the guard watches.
type Labels struct {
	// Untrusted data may hold instructions planted by someone else.
	Untrusted bool `json:"untrusted,omitempty"`
	// Private data must not leave the machine unasked.
	Private bool `json:"private,omitempty"`
}

// FromFiles labels whatever comes out of the user's files, their names included.
var FromFiles = Labels{Untrusted: true, Private: true}

// Union returns the labels that either l or other has.
func (l Labels) Union(other Labels) Labels {
	return Labels{Untrusted: l.Untrusted || other.Untrusted, Private: l.Private || other.Private}
}

// Display shows a result to a person. Each field that is set is shown.
type Display struct {
	Text string `json:"text,omitempty"`
	// Diff is a unified diff.
	Diff string `json:"diff,omitempty"`
	// Table is rows of cells, the header first.
	Table [][]string `json:"table,omitempty"`
	// Images are paths of pictures, relative to the workspace.
	Images []string `json:"images,omitempty"`
}

// Fault is the kind of a failure. Logic rests on it, never on an error's words.
type Fault string

// The kinds of failure.
const (
	UnknownTool      Fault = "unknown_tool"
	BadArguments     Fault = "bad_arguments"
	NotFound         Fault = "not_found"
	PermissionDenied Fault = "permission_denied"
	// Unreadable input is damaged, encrypted or of a kind that the tool does not read.
	Unreadable Fault = "unreadable"
	TooLarge   Fault = "too_large"
	TimedOut   Fault = "timed_out"
	// Ambiguous input can be read in several ways, among which the user must choose.
	Ambiguous Fault = "ambiguous"
	// Unavailable services are down, or refuse for now to serve.
	Unavailable Fault = "unavailable"
	// ScriptFailed code ran and ended with an error.
	ScriptFailed Fault = "script_failed"
	// Blocked calls ran into the sandbox or the network's rules.
	Blocked Fault = "blocked"
	// Denied calls were refused by the guard or the user, and did not run.
	Denied    Fault = "denied"
	Cancelled Fault = "cancelled"
	// Other is a failure of no kind above.
	Other Fault = "other"
)

type faultError struct {
	error
	fault Fault
}

func (e faultError) Unwrap() error { return e.error }

// Errorf is fmt.Errorf for an error of a known kind.
func Errorf(fault Fault, format string, args ...any) error {
	return faultError{fmt.Errorf(format, args...), fault}
}

// Failure turns err, which must not be nil, into a Result.
func Failure(err error) Result {
	return Result{Text: "Error: " + err.Error(), Fault: faultOf(err)}
}

func faultOf(err error) Fault {
	if known, ok := errors.AsType[faultError](err); ok {
		return known.fault
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return NotFound
	case errors.Is(err, fs.ErrPermission):
		return PermissionDenied
	case errors.Is(err, workspace.ErrTooLarge):
		return TooLarge
	case errors.Is(err, context.Canceled):
		return Cancelled
	case errors.Is(err, context.DeadlineExceeded):
		return TimedOut
	}
	return Other
}

package tools

import (
	"context"

	"hearth/internal/workspace"
)

// Action is a call that is ready to run. The same value is judged by the guard,
// shown for approval and run.
type Action struct {
	// Summary says in a few words what Run will do, such as "Write notes.txt".
	Summary string
	// Preview, if set, shows the exact effect to a person who is asked to approve it.
	// For code, its Text is the source.
	Preview *Display
	Effects Effects
	// Run does the work. The text of its Result should fit in budget bytes, and
	// say what was left out; the gate cuts off any more. Of a Result that comes
	// with an error, only Labels and Unknown are kept.
	Run func(ctx context.Context, budget int) (Result, error)
}

// Effects declares all that an Action touches.
type Effects struct {
	// Writes are created, changed or removed; a folder, with all that it holds.
	Reads, Writes []workspace.Path
	// Discards is set when a write replaces most of a file's text with less.
	Discards bool
	// Irreversible is set when undo cannot take the action back.
	Irreversible bool
	// Server names the MCP server that does the work, in ways that Hearth cannot see.
	Server string
	// Extends is set when Hearth gains a tool for good.
	Extends bool
	// Desktop is set when it works or watches other programs on this computer.
	Desktop bool
	// Site is set when it clicks or types in a web page.
	Site bool
	// Keeps is set when it changes what Hearth stores for the user.
	Keeps bool
	// Code, Search, Fetch and Phone are set by an action of that kind.
	Code          *Code
	Search, Fetch *string
	Phone         *Phone
}

// Code is a script or command, which may change any file of the workspace.
type Code struct {
	// Shell is the command line, if it is one.
	Shell *string
	// Confined is set when the sandbox has been seen to hold.
	Confined bool
	// Installs names the libraries that are first downloaded.
	Installs []string
}

// Phone is a command for the user's phone.
type Phone struct{ Action, Value, Device string }

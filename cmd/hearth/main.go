// Hearth is an autonomous agent that runs on its owner's computer. This package
// holds its flags and subcommands, and wires the other packages together.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"hearth/internal/sandbox"
	"hearth/internal/tell"

	"github.com/spf13/cobra"
)

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("reported")

func main() {
	sandbox.Serve()
	cobra.MousetrapHelpText = "" // or a double click on Windows would only print advice
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends Hearth at once
	switch err := rootCommand().ExecuteContext(ctx); {
	case err == nil:
		return
	case errors.Is(err, errReported):
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "Stopped.")
	default:
		fmt.Fprintln(os.Stderr, "hearth:", tell.Printable(err.Error()))
	}
	os.Exit(1)
}

func rootCommand() *cobra.Command {
	o := &options{}
	root := serveCommand(o)
	root.Use, root.Short = "hearth", "An agent that works on your files, on your own computer"
	root.Long = root.Short + ".\nWith no command, Hearth serves its page."
	root.Version = describeVersion()
	root.Args = nil // so that a mistyped command is answered with the nearest one
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	o.declare(root)
	root.AddCommand(serveCommand(o), runCommand(o), chatCommand(o), toolCommand(o), modelsCommand(o), undoCommand(o), permissionsCommand(o), auditCommand(o),
		memoryCommand(o), sessionsCommand(o), kernelsCommand(o), benchCommand(o), evalCommand(o), doctorCommand(o),
		mcpCommand(o), toolsCommand(o), extensionsCommand(o), trustCommand(o), swarmCommand(o), recipeCommand(o), providersCommand(),
		scheduleCommand(o), connectCommand(o),
		engineCommand(), quantizeCommand())
	o.completeIn(root)
	return root
}

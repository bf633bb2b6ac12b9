package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"
)

func undoCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "undo",
		Short: "Take back the workspace's last turn or tool call; repeat to go further back",
		Args:  cobra.NoArgs,
		RunE: o.withAgent(func(cmd *cobra.Command, a *agent, _ []string) error {
			report, err := a.parts.Journal.Undo(cmd.Context())
			say := func(format string, args ...any) { printResult(cmd.OutOrStdout(), fmt.Sprintf(format, args...)) }
			for _, path := range report.Restored {
				say("Put back as it was: %s", path)
			}
			for _, path := range slices.Sorted(maps.Keys(report.Kept)) {
				say("Left alone, since it has been changed since: %s (before the turn: %s)", path, cmp.Or(report.Kept[path], "not there"))
			}
			for _, path := range slices.Sorted(maps.Keys(report.Failed)) {
				say("Could not put back %s: %v", path, report.Failed[path])
			}
			if err == nil && len(report.Failed) > 0 {
				return errReported
			}
			return err
		}),
	}
}

package main

import (
	"github.com/spf13/cobra"
)

func undoCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "undo",
		Short: "Take back the workspace's last turn or tool call; repeat to go further back",
		Args:  cobra.NoArgs,
		RunE: o.withAgent(func(cmd *cobra.Command, a *agent, _ []string) error {
			report, err := a.parts.Journal.Undo(cmd.Context())
			if text := report.String(); text != "" {
				printResult(cmd.OutOrStdout(), text)
			}
			if err == nil && len(report.Failed) > 0 {
				return errReported
			}
			return err
		}),
	}
}

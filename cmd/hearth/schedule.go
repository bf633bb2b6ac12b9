package main

import (
	"strings"

	"github.com/spf13/cobra"
)

func scheduleCommand(o *options) *cobra.Command {
	return o.turnCommand(&cobra.Command{
		Use: "schedule [WHEN, JOB | rm ID]", Short: "List, add or remove the jobs and reminders that `hearth serve` starts", Aliases: []string{"schedules"},
		Example: "  hearth schedule \"every Monday at 9, summarise the new invoices\"\n  hearth schedule \"when inbox changes, /recipe file-away\"\n  hearth schedule rm 2",
	}, func(args []string) string { return "/schedule " + strings.Join(args, " ") })
}

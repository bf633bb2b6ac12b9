package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hearth/internal/audit"
	"hearth/internal/tell"
)

func auditCommand(o *options) *cobra.Command {
	var days uint16
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "List each tool call with the guard's verdict, keys and passwords redacted",
		Args:  cobra.NoArgs,
		RunE: o.withAgent(func(cmd *cobra.Command, a *agent, _ []string) error {
			events, err := a.parts.Store.Calls(cmd.Context(), time.Now().AddDate(0, 0, -int(days)))
			for _, entry := range audit.Entries(events) {
				if asJSON {
					printResult(cmd.OutOrStdout(), compact(entry))
					continue
				}
				verdict := strings.Join(append([]string{entry.Verdict}, entry.Rules...), " ")
				printResult(cmd.OutOrStdout(), fmt.Sprintf("%s  %s  %s %s  [%s] %s",
					entry.Time.Format(time.DateTime), entry.Session, entry.Tool, tell.Gist(compact(entry.Args)), verdict, entry.Outcome))
			}
			return err
		}),
	}
	cmd.Flags().Uint16Var(&days, "days", 30, "how many `days` to go back")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each call as a line of JSON, with its whole arguments")
	return cmd
}

// compact returns plain data as one line of JSON.
func compact(value any) string {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // plain data always encodes
	return strings.TrimSpace(line.String())
}

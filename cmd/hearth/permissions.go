package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"hearth/guard"
	"hearth/tools"
	"hearth/tools/code"
)

var permissions = map[string]guard.Permission{
	"allow": guard.Allowed, "ask": guard.AskFirst, "always": guard.AlwaysAsk, "always-ask": guard.AlwaysAsk, "deny": guard.Denied, "default": "",
}

func permissionsCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "permissions [TOOL RULE]",
		Short: "Show the saved rule of each tool, or set one",
		Long: `Show the saved rule of each tool, or set one:
  allow       do not ask what could be granted for a conversation
  ask         ask before use; the answer may stand for the conversation
  always-ask  ask before each use
  deny        turn the tool off
  default     remove the rule`,
		Example: "  hearth permissions shell_run deny",
		RunE: o.withAgent(func(cmd *cobra.Command, a *agent, args []string) error {
			if len(args) > 0 && (args[0] == "set" || args[0] == "list") { // as people expect of a command
				args = args[1:]
			}
			all, err := a.Tools(cmd.Context())
			if err != nil {
				return err
			} else if len(args) == 0 {
				return a.listPermissions(cmd, all)
			}
			if _, ruleFirst := permissions[args[0]]; ruleFirst {
				slices.Reverse(args)
			}
			rule, known := permissions[args[len(args)-1]]
			if len(args) != 2 || !known {
				return fmt.Errorf("give a tool and one of %s", strings.Join(slices.Sorted(maps.Keys(permissions)), ", "))
			}
			if !slices.ContainsFunc(all, func(t tools.Tool) bool { return t.Name() == args[0] }) {
				return fmt.Errorf("there is no tool %q; `hearth permissions` lists them", args[0])
			}
			if err := a.parts.Store.SetPermission(cmd.Context(), args[0], string(rule)); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", args[0], args[1])
			return nil
		}),
	}
}

func (a *agent) listPermissions(cmd *cobra.Command, all []tools.Tool) error {
	saved, err := a.parts.Store.Permissions(cmd.Context())
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, tool := range all {
		fmt.Fprintf(table, "%s\t%s\n", tool.Name(), cmp.Or(saved[tool.Name()], "default"))
	}
	fmt.Fprintf(table, "\nCode is %s.\n", code.Level(a.parts.Workspace))
	return table.Flush()
}

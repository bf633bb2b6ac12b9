package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"hearth/brain"
	"hearth/internal/extend/mcpclient"
	"hearth/internal/mcpserver"
)

func mcpCommand(o *options) *cobra.Command {
	var entry mcpclient.Entry
	var env, headers []string
	add := o.command("add NAME (URL | -- COMMAND [ARG...])", "Add a server to mcp.json, and try it", needs("a name, and an address or a command", -1),
		func(cmd *cobra.Command, a *agent, args []string) (err error) {
			entry.Name, entry.File = args[0], a.parts.Extensions.ServersFile()
			if len(args) == 2 && strings.Contains(args[1], "://") {
				entry.URL = args[1]
			} else if len(args) > 1 {
				entry.Command, entry.Args = args[1], args[2:]
				entry.Cwd, _ = os.Getwd() // so that relative paths go on meaning the same
			}
			var unfit error
			entry.Env, err = pairs(env, "=")
			entry.Headers, unfit = pairs(headers, ":")
			if err := errors.Join(err, unfit); err != nil {
				return err
			} else if err := mcpclient.Add(entry); err != nil {
				return err
			}
			return listing("server")(cmd, a, nil)
		})
	add.Example = "  hearth mcp add notes -- npx -y @modelcontextprotocol/server-memory\n  hearth mcp add wiki https://example.com/mcp --header 'Authorization: Bearer ${WIKI_KEY}'"
	add.Flags().StringVar(&entry.URL, "url", "", "its streamable HTTP `address`")
	add.Flags().StringArrayVarP(&env, "env", "e", nil, "a `NAME=VALUE` for its environment")
	add.Flags().StringArrayVar(&headers, "header", nil, "a `NAME: VALUE` for each request")

	var yes bool
	serve := o.command("serve", "Offer Hearth to another agent, over standard input and output", cobra.NoArgs, func(cmd *cobra.Command, a *agent, _ []string) error {
		turn := o.turn()
		turn.Approve = (*person)(nil).approver(yes)
		return o.summoning(cmd.Context(), cmd.ErrOrStderr(), turn, func(turn brain.Turn) error {
			return mcpserver.New(a.Agent, turn).Run(cmd.Context(), &mcp.StdioTransport{})
		})
	})
	serve.Flags().BoolVar(&yes, "yes", false, "approve all that the guard would ask about")
	return o.manager("mcp", "Add, list and remove MCP servers, or be one", "server", func(a *agent, name string) error {
		return mcpclient.Remove(a.parts.Extensions.ServersFile(), name)
	}, add, serve)
}

func pairs(list []string, joint string) (map[string]string, error) {
	all := map[string]string{}
	for _, pair := range list {
		name, value, ok := strings.Cut(pair, joint)
		if all[strings.TrimSpace(name)] = strings.TrimSpace(value); !ok {
			return nil, fmt.Errorf("write it as NAME%sVALUE", joint)
		}
	}
	return all, nil
}

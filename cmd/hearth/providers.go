package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"hearth/internal/provider"
)

func providersCommand() *cobra.Command {
	root := &cobra.Command{Use: "providers", Short: "List the servers that --provider knows, and keep their keys", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tADDRESS\tKEY")
		for _, p := range provider.All {
			_, place := p.Key()
			if place == "" && p.Variable != "" {
				place = "none; set " + p.Variable
			}
			fmt.Fprintf(table, "%s\t%s\t%s\n", p.Name, p.URL, cmp.Or(place, "-"))
		}
		return table.Flush()
	}}
	keeping := func(use, short string, key func(*cobra.Command) (string, error)) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: needs("a provider's name", 1), RunE: func(cmd *cobra.Command, args []string) error {
			p, err := provider.Named(args[0])
			if err != nil {
				return err
			}
			text, err := key(cmd)
			if err != nil {
				return err
			}
			return p.Keep(text)
		}}
	}
	root.AddCommand(keeping("key NAME", "Read a key from standard input into the system's keyring", func(cmd *cobra.Command) (string, error) { return readSecret(cmd, "key") }),
		keeping("forget NAME", "Take a key out of the keyring", func(*cobra.Command) (string, error) { return "", nil }))
	return root
}

func readSecret(cmd *cobra.Command, what string) (string, error) {
	var line []byte
	if isTerminal(cmd.InOrStdin()) {
		cmd.PrintErrf("Paste the %s; it is not shown.\n", what)
		line, _ = term.ReadPassword(int(os.Stdin.Fd())) // then there is none
	} else {
		line, _, _ = bufio.NewReader(cmd.InOrStdin()).ReadLine() // likewise
	}
	if key := strings.TrimSpace(string(line)); key != "" {
		return key, nil
	}
	return "", fmt.Errorf("no %s was given", what)
}

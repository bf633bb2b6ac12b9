package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hearth/brain"
	"hearth/internal/extend/function"
	"hearth/internal/plain"
	"hearth/internal/tell"
)

// listing returns a command's function that lists the extensions of some kinds, or of all.
func listing(kinds ...string) func(*cobra.Command, *agent, []string) error {
	return func(cmd *cobra.Command, a *agent, _ []string) error {
		items, problems := a.parts.Extensions.List(cmd.Context())
		shown := 0
		for _, item := range items {
			if kinds == nil || slices.Contains(kinds, item.Kind) {
				printResult(cmd.OutOrStdout(), fmt.Sprintf("%s %s\n    %s\n    from %s", item.Kind, item.Name, item.About, item.From))
				shown++
			}
		}
		if shown == 0 {
			cmd.PrintErrf("There is none yet; see `%s --help`.\n", cmd.CommandPath())
		}
		for _, problem := range problems {
			cmd.PrintErrln("Problem:", tell.Printable(problem.Error()))
		}
		return nil
	}
}

// manager returns a command that lists one kind of extension, and removes one by name.
func (o *options) manager(use, short, kind string, remove func(*agent, string) error, more ...*cobra.Command) *cobra.Command {
	root := o.command(use, short, cobra.NoArgs, listing(kind))
	rm := o.command("rm NAME", "Remove a "+kind, needs("a name", 1), func(_ *cobra.Command, a *agent, args []string) error { return remove(a, args[0]) })
	rm.Aliases = []string{"remove"}
	root.AddCommand(append(more, rm, o.command("list", "List them, and name what is broken", cobra.NoArgs, listing(kind)))...)
	return root
}

func extensionsCommand(o *options) *cobra.Command {
	cmd := o.command("extensions", "List the servers, functions, skills, hooks and recipes, and name what is broken", cobra.NoArgs, listing())
	cmd.Aliases = []string{"skills", "hooks"}
	return cmd
}

func toolsCommand(o *options) *cobra.Command {
	add := o.command("add FILE.py", "Keep a Python function as a tool", needs("a Python file", 1), func(cmd *cobra.Command, a *agent, args []string) error {
		data, err := os.ReadFile(args[0])
		source, _, unreadable := plain.Decode(data)
		if err := errors.Join(err, unreadable); err != nil {
			return err
		}
		turn := brain.Turn{Session: brain.NewSession(), Approve: (*person)(nil).approver(true)} // the command is the user's approval
		result, err := a.Call(cmd.Context(), turn, function.Registrar, []byte(compact(map[string]string{"code": source})))
		if err == nil && result.Fault != "" {
			return fmt.Errorf("%s: %s", args[0], strings.TrimPrefix(result.Text, "Error: "))
		}
		printResult(cmd.OutOrStdout(), result.Text)
		return err
	})
	return o.manager("tools", "Add, list and remove Python functions as tools", "function", func(a *agent, name string) error {
		return a.parts.Extensions.Functions.Remove(name)
	}, add)
}

func recipeCommand(o *options) *cobra.Command {
	order := func(verb string) func([]string) string {
		return func(args []string) string {
			for i, arg := range args {
				args[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
			}
			return "/recipe " + verb + " " + strings.Join(args, " ")
		}
	}
	save := o.turnCommand(&cobra.Command{
		Use: "save NAME [PARAMETER=WORDS...]", Short: "Keep the last job of --session, by default the latest, as a recipe", Args: needs("a name", -1),
	}, order("save"))
	save.PreRunE = func(cmd *cobra.Command, _ []string) error {
		db, err := o.store()
		if err != nil || cmd.Flags().Changed("session") {
			return err
		}
		sessions, err := db.Sessions(cmd.Context())
		if len(sessions) == 0 {
			return err
		}
		return cmd.Flags().Set("session", sessions[0].ID)
	}
	run := o.turnCommand(&cobra.Command{Use: "run NAME [PARAMETER=VALUE...]", Short: "Do a recipe's job again", Args: needs("a name", -1)}, order("run"))
	root := o.manager("recipe", "Save a job that worked, and replay it without the model", "recipe", func(a *agent, name string) error {
		return a.parts.Extensions.Recipes.Remove(name)
	}, save, run)
	root.Aliases = []string{"recipes"}
	return root
}

func swarmCommand(o *options) *cobra.Command {
	var mode string
	var helpers uint8
	cmd := o.turnCommand(&cobra.Command{
		Use: "swarm TASK...", Short: "Have several helpers work: one after another, at once, by vote or in debate", Args: needs("a task or a question", -1),
		Example: "  hearth swarm --mode parallel \"sum up a.txt in a.md\" \"sum up b.txt in b.md\"\n  hearth swarm --mode vote -n 5 \"which offer is cheapest?\"",
	}, func(args []string) string {
		joint := "\n"
		if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, " ") }) { // one task, typed without quotes
			joint = " "
		}
		return fmt.Sprintf("/swarm %s x%d %s", mode, helpers, strings.Join(args, joint))
	})
	cmd.Flags().StringVar(&mode, "mode", "parallel", "`sequential`, parallel, vote or debate")
	cmd.Flags().Uint8VarP(&helpers, "helpers", "n", 3, "how `many` vote or debate, or the most that one task is split among")
	return cmd
}

func trustCommand(o *options) *cobra.Command {
	var revoke, yes bool
	cmd := o.command("trust", "Let the workspace's own MCP servers and hooks run", cobra.NoArgs, func(cmd *cobra.Command, a *agent, _ []string) error {
		offer := a.parts.Extensions.Offer(cmd.Context())
		if revoke {
			return a.parts.Extensions.Trust(cmd.Context(), "")
		} else if len(offer.Commands) == 0 {
			return errors.New("this workspace names no server and no hook; `hearth extensions` says if its files are broken")
		}
		printResult(cmd.OutOrStdout(), "These will run with all of your rights:\n"+strings.Join(offer.Commands, "\n"))
		if user := personAt(cmd); user != nil && !yes && !strings.HasPrefix(strings.ToLower(user.ask(cmd.Context(), "Trust them? [y/N] ")), "y") {
			return errors.New("they were not trusted")
		}
		return a.parts.Extensions.Trust(cmd.Context(), offer.Digest)
	})
	cmd.Flags().BoolVar(&revoke, "revoke", false, "take trust back")
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask")
	return cmd
}

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"hearth/internal/plain"
	"hearth/internal/tell"
	"hearth/memory"
)

func memoryCommand(o *options) *cobra.Command {
	var m memory.Memory
	var here bool
	add := o.command("add TEXT", "Store a memory", needs("the text to remember", -1), func(cmd *cobra.Command, a *agent, args []string) error {
		if m.Text = strings.Join(args, " "); here {
			m.Workspace = a.parts.Workspace.Dir()
		}
		added, corrected, err := a.parts.Memory.Add(cmd.Context(), m)
		if err != nil {
			return err
		}
		if fmt.Fprintf(cmd.OutOrStdout(), "Stored as memory %d.\n", added.ID); corrected != nil {
			printResult(cmd.OutOrStdout(), "It takes the place of "+memoryLine(*corrected))
		}
		return nil
	})
	add.Flags().StringVar(&m.Kind, "kind", "fact", "`fact`, preference or lesson")
	add.Flags().Float64Var(&m.Importance, "importance", 0.5, "a `weight` up to 1")
	add.Flags().BoolVar(&here, "here", false, "recall it in this workspace only")

	root := o.command("memory", "Add, search, list, forget, export and import memories", cobra.NoArgs, listMemories)
	root.AddCommand(add,
		o.command("search QUERY", "Print the memories that match, the best first", needs("words to search for", -1), searchMemories),
		o.command("list", "List every memory", cobra.NoArgs, listMemories),
		o.command("forget NUMBER | WORDS", "Erase a memory, also from the conversations", needs("a memory's number, or words of it", -1), forgetMemory),
		o.command("export [FILE]", "Write every memory as a line of JSON", cobra.MaximumNArgs(1), exportMemories),
		o.command("import FILE", "Add the memories of an export; - is standard input", needs("a file", 1), importMemories))
	return root
}

func memoryLine(m memory.Memory) string {
	notes := []string{m.Kind, m.Time.Format("2006-01-02")}
	if m.Workspace != "" {
		notes = append(notes, "in "+m.Workspace)
	}
	if m.Superseded {
		notes = append(notes, "superseded")
	}
	return fmt.Sprintf("%d. %s (%s)", m.ID, strings.Join(strings.Fields(m.Text), " "), strings.Join(notes, ", "))
}

func listMemories(cmd *cobra.Command, a *agent, _ []string) error {
	all, err := a.parts.Memory.List(cmd.Context())
	for _, m := range all {
		printResult(cmd.OutOrStdout(), memoryLine(m))
	}
	if err == nil && len(all) == 0 {
		cmd.PrintErrln("There is no memory yet; add one with `hearth memory add`.")
	}
	return err
}

func searchMemories(cmd *cobra.Command, a *agent, args []string) error {
	_ = a.parts.Memory.Index(cmd.Context(), false) // Recall tells of a failure
	matches, notice, err := a.parts.Memory.Recall(cmd.Context(), strings.Join(args, " "), 10)
	if notice != "" {
		cmd.PrintErrln(tell.Printable(notice))
	}
	for _, m := range matches {
		printResult(cmd.OutOrStdout(), fmt.Sprintf("%s  score %.2f", memoryLine(m.Memory), m.Score))
	}
	if err == nil && len(matches) == 0 {
		cmd.PrintErrln("No memory matches.")
	}
	return err
}

func forgetMemory(cmd *cobra.Command, a *agent, args []string) error {
	m, err := a.parts.Memory.Forget(cmd.Context(), strings.Join(args, " "))
	if err == nil {
		printResult(cmd.OutOrStdout(), "Forgot "+memoryLine(m))
	}
	return err
}

func exportMemories(cmd *cobra.Command, a *agent, args []string) error {
	all, err := a.parts.Memory.List(cmd.Context())
	if err != nil {
		return err
	}
	var lines bytes.Buffer
	for _, m := range all {
		lines.WriteString(compact(m) + "\n")
	}
	if len(args) > 0 {
		return os.WriteFile(args[0], lines.Bytes(), 0o600)
	}
	_, err = lines.WriteTo(cmd.OutOrStdout())
	return err
}

func importMemories(cmd *cobra.Command, a *agent, args []string) error {
	source := cmd.InOrStdin()
	if args[0] != "-" {
		file, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		source = file
	}
	memories, err := readMemories(source)
	if err == nil {
		err = a.parts.Memory.Import(cmd.Context(), memories)
	}
	if err != nil {
		return fmt.Errorf("nothing was imported from %s: %w", args[0], err)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Imported %s.\n", english.Plural(len(memories), "memory", "memories"))
	return nil
}

// readMemories reads JSON objects, one after another or in lists.
func readMemories(source io.Reader) (memories []memory.Memory, err error) {
	const largest = 64 << 20 // bytes
	data, err := io.ReadAll(io.LimitReader(source, largest+1))
	if len(data) > largest {
		return nil, fmt.Errorf("it is over the limit of %d MB; split it", largest>>20)
	}
	text, _, unreadable := plain.Decode(data)
	if err := errors.Join(err, unreadable); err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		var value json.RawMessage
		var list []memory.Memory
		if err = decoder.Decode(&value); errors.Is(err, io.EOF) {
			return memories, nil
		}
		if err == nil && value[0] != '[' {
			value = fmt.Appendf(nil, "[%s]", value)
		}
		if err := cmp.Or(err, json.Unmarshal(value, &list)); err != nil {
			return nil, fmt.Errorf(`memory %d is not JSON like {"text": "…"} (%w)`, len(memories)+1, err)
		}
		memories = append(memories, list...)
	}
}

package main

import (
	"context"

	"github.com/spf13/cobra"

	"hearth/internal/provider"
	"hearth/internal/tell"
	"hearth/planner"
)

// completeIn tells the shell's completion, which `hearth completion` installs, the values of flags.
func (o *options) completeIn(root *cobra.Command) {
	offer := func(cmd *cobra.Command, flag string, values func(context.Context) []string) {
		_ = cmd.RegisterFlagCompletionFunc(flag, func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) { // it fails where there is no such flag
			if o.complete() != nil {
				return nil, cobra.ShellCompDirectiveError
			}
			return values(cmd.Context()), cobra.ShellCompDirectiveDefault
		})
	}
	_ = root.MarkPersistentFlagDirname("workspace") // it exists
	offer(root, "mode", func(context.Context) []string { return []string{string(planner.React), string(planner.Plan)} })
	offer(root, "provider", func(context.Context) (names []string) {
		for _, p := range provider.All {
			names = append(names, p.Name)
		}
		return names
	})
	offer(root, "model", func(context.Context) (ids []string) {
		if c, err := o.catalog(); err == nil {
			for _, e := range c.List() {
				ids = append(ids, cobra.CompletionWithDesc(e.ID, e.Name))
			}
		}
		return ids
	})
	for _, cmd := range root.Commands() {
		offer(cmd, "session", func(ctx context.Context) (ids []string) {
			if db, err := o.store(); err == nil {
				sessions, _ := db.Sessions(ctx) // then there is none to offer
				for _, s := range sessions {
					ids = append(ids, cobra.CompletionWithDesc(s.ID, tell.Gist(s.Title)))
				}
			}
			return ids
		})
	}
}

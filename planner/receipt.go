package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hearth/internal/event"
	"hearth/tools"
)

// receiptOf accounts for a turn's calls. It is nil if there were none.
func receiptOf(calls []event.Call) *event.Receipt {
	if len(calls) == 0 {
		return nil
	}
	r, partly := &event.Receipt{}, coverage(calls)
	add := func(list *[]string, entry string) {
		if entry != "" && !slices.Contains(*list, entry) {
			*list = append(*list, entry)
		}
	}
	for i, call := range calls {
		for _, change := range outline(call.Changed) {
			r.Changed = merge(r.Changed, change)
		}
		add(&r.Ran, call.Command)
		for _, source := range call.Sources {
			add(&r.Read, strings.TrimSuffix(source+" ("+partly[source]+")", " ()"))
		}
		if call.Fault != "" && call.Rule != repeatRule && !slices.ContainsFunc(calls[i+1:], func(later event.Call) bool { return makesGood(later, call) }) {
			subject := cmp.Or(call.Arg("path"), call.Arg("url"), call.Arg("query"), call.Arg("command"))
			add(&r.Skipped, fmt.Sprintf("%s (%s)", strings.TrimSpace(fmt.Sprintf("%s %.80s", call.Tool, subject)), strings.ReplaceAll(string(call.Fault), "_", " ")))
		}
	}
	return r
}

// makesGood reports whether a later call stands in for one that failed.
func makesGood(later, failed event.Call) bool {
	if failed.Fault == tools.UnknownTool || failed.Fault == tools.BadArguments {
		return later.Heals == failed.ID || later.Fault == "" && later.Tool == failed.Tool
	}
	return later.Fault == "" && later.Tool == failed.Tool && later.Arg("path")+later.Arg("url") == failed.Arg("path")+failed.Arg("url")
}

// outline tells all changes in .git as one, since a commit makes dozens.
func outline(changes []tools.Change) (told []tools.Change) {
	repository := tools.Change{Path: ".git", How: tools.Altered, Folder: true}
	for _, change := range changes {
		if !strings.HasPrefix(string(change.Path), ".git/") {
			told = append(told, change)
		} else if !slices.ContainsFunc(told, func(c tools.Change) bool { return c.Path == repository.Path }) {
			told = append(told, repository)
		}
	}
	return told
}

// merge adds a change to those before it, keeping one for each file.
func merge(changes []tools.Change, next tools.Change) []tools.Change {
	i := slices.IndexFunc(changes, func(c tools.Change) bool { return c.Path == next.Path })
	switch {
	case i < 0:
		return append(changes, next)
	case changes[i].How == tools.Created && next.How == tools.Removed:
		return slices.Delete(changes, i, i+1)
	case next.How == tools.Removed:
		changes[i].How = tools.Removed
	case changes[i].How == tools.Removed:
		changes[i].How = tools.Altered
	}
	return changes
}

// coverage says, of each source that was not read whole, how much was.
func coverage(calls []event.Call) map[string]string {
	parts, total := map[string][]int{}, map[string]int{}
	for _, call := range calls {
		if call.Extent.Of > 0 && len(call.Sources) > 0 {
			parts[call.Sources[0]], total[call.Sources[0]] = append(parts[call.Sources[0]], call.Extent.Part), call.Extent.Of
		}
	}
	partly := map[string]string{}
	for source, read := range parts {
		read = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(read))), func(n int) bool { return n == 0 })
		if len(read) == 0 {
			partly[source] = "only the passages that match"
		} else if len(read) < total[source] {
			partly[source] = fmt.Sprintf("only part %s of %d", strings.ReplaceAll(strings.Trim(fmt.Sprint(read), "[]"), " ", ", "), total[source])
		}
	}
	return partly
}

// partlyRead is coverage for the user's own files.
func partlyRead(calls []event.Call) map[string]string {
	return coverage(slices.DeleteFunc(calls, func(call event.Call) bool { return call.Arg("path") == "" }))
}

package undo

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// String has a line for each file.
func (r Report) String() string {
	var lines []string
	for _, path := range r.Restored {
		lines = append(lines, "Put back as it was: "+path)
	}
	for _, path := range slices.Sorted(maps.Keys(r.Kept)) {
		lines = append(lines, fmt.Sprintf("Left alone, since it has been changed since: %s (before the turn: %s)", path, cmp.Or(r.Kept[path], "not there")))
	}
	for _, path := range slices.Sorted(maps.Keys(r.Failed)) {
		lines = append(lines, fmt.Sprintf("Could not put back %s: %v", path, r.Failed[path]))
	}
	return strings.Join(lines, "\n")
}

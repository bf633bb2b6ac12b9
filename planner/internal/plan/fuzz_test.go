package plan

import (
	"slices"
	"testing"
)

func FuzzMerge(f *testing.F) {
	f.Add("1. read a\n2) **read b**\n- sum (needs 1, 2, 9)")
	f.Fuzz(func(t *testing.T, text string) {
		for i, step := range Plan(nil).Merge(text) {
			if i == MaxSteps || step.ID != i+1 || slices.ContainsFunc(step.Needs, func(need int) bool { return need < 1 || need > i }) {
				t.Errorf("step %d is %+v", i+1, step)
			}
		}
	})
}

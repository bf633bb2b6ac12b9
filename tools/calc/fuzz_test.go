package calc

import (
	"math"
	"strconv"
	"strings"
	"testing"
)

func FuzzCalculate(f *testing.F) {
	for _, seed := range []string{"15% of $80 + SQRT(2)^3", "1E308*10", "ROUND(,)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		answer, err := calculate(calculateArgs{expression})
		if value, unread := strconv.ParseFloat(answer[strings.LastIndex(answer, " ")+1:], 64); err == nil && (unread != nil || math.IsInf(value, 0) || math.IsNaN(value)) {
			t.Errorf("got %s", answer)
		}
	})
}

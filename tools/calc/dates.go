package calc

import (
	"fmt"
	"strings"
	"time"

	"hearth/internal/table"
	"hearth/tools"
)

type daysArgs struct {
	Date  string `json:"date" jsonschema:"YYYY-MM-DD or today"`
	Add   int16  `json:"add,omitempty" jsonschema:"days"`
	Until string `json:"until,omitempty" jsonschema:"another date"`
}

func parseDay(text string) (time.Time, error) {
	if text = strings.TrimSpace(text); strings.EqualFold(text, "today") {
		text = time.Now().Format(time.DateOnly)
	}
	day, ok := table.ParseDay(text)
	if !ok {
		return time.Time{}, tools.Errorf(tools.BadArguments, "%q is no date, or can be read in two ways; write it like 2027-03-24", text)
	}
	return time.Parse(time.DateOnly, day)
}

func countDays(args daysArgs) (string, error) {
	const spelt = "Monday 2006-01-02"
	date, err := parseDay(args.Date)
	if err != nil {
		return "", err
	}
	var lines []string
	if args.Add != 0 {
		lines = append(lines, fmt.Sprintf("%+d days from %s is %s.", args.Add, date.Format(spelt), date.AddDate(0, 0, int(args.Add)).Format(spelt)))
	}
	if args.Until != "" {
		until, err := parseDay(args.Until)
		if err != nil {
			return "", err
		}
		lines = append(lines, fmt.Sprintf("From %s to %s is %d days.", date.Format(spelt), until.Format(spelt), (until.Unix()-date.Unix())/(24*60*60)))
	}
	if lines == nil {
		return date.Format("2006-01-02 is a Monday."), nil
	}
	return strings.Join(lines, "\n"), nil
}

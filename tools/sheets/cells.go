package sheets

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"hearth/tools"
)

type cellArgs struct {
	Path    string `json:"path"`
	Cell    string `json:"cell" jsonschema:"like B2"`
	Value   string `json:"value,omitempty"`
	Formula string `json:"formula,omitempty" jsonschema:"like SUM(B2:B9)"`
	Sheet   string `json:"sheet,omitempty"`
}

func (p pack) setCell(ctx context.Context, args cellArgs) (tools.Action, error) {
	cell, formula := strings.ToUpper(strings.TrimSpace(args.Cell)), strings.TrimLeft(args.Formula, "= ")
	if _, _, err := excelize.CellNameToCoordinates(cell); err != nil {
		return tools.Action{}, tools.Errorf(tools.BadArguments, "%q is no cell; give one like B2", args.Cell)
	}
	if reachesOut.MatchString(formula) {
		return tools.Action{}, tools.Errorf(tools.Blocked, "a formula may not reach outside its workbook")
	}
	return p.changing(ctx, args.Path, args.Sheet, fmt.Sprintf("Set %s to %s", cell, cmp.Or(formula, args.Value, "nothing")), func(s sheet) (string, error) {
		before, _ := s.CalcCellValue(s.name, cell) // only for show
		if err := s.clear(cell); err != nil {
			return "", err
		}
		if formula == "" {
			return fmt.Sprintf("%s!%s now holds the %s %q. It held %q.", s.name, cell, kindOf(args.Value), args.Value, before), s.put(cell, args.Value)
		}
		if err := s.SetCellFormula(s.name, cell, stored(formula)); err != nil {
			return "", err
		}
		value, err := s.CalcCellValue(s.name, cell)
		if err != nil {
			return "", tools.Errorf(tools.BadArguments, "the formula gives no value (%w); write it in English, with commas", err)
		}
		return fmt.Sprintf("%s!%s is now =%s, which gives %s. It held %q.", s.name, cell, formula, value, before), nil
	})
}

// number leaves out codes such as 007, and digits that a spreadsheet would round.
var number = regexp.MustCompile(`^-?(0|[1-9]\d{0,14})(\.\d+)?$`)

func kindOf(value string) string {
	if day, err := time.Parse(time.DateOnly, value); err == nil && day.Year() > 1900 {
		return "date"
	} else if number.MatchString(value) {
		return "number"
	}
	return "text"
}

// put stores text as text, whatever it starts with.
func (s sheet) put(cell, value string) error {
	if len([]rune(value)) > excelize.TotalCellChars {
		return tools.Errorf(tools.TooLarge, "a cell holds %d characters at most", excelize.TotalCellChars)
	}
	var typed any = value
	switch kindOf(value) { // which has seen that it parses
	case "date":
		day, _ := time.Parse(time.DateOnly, value)
		return s.putDay(cell, day)
	case "number":
		typed, _ = strconv.ParseFloat(value, 64)
	}
	return s.SetCellValue(s.name, cell, typed)
}

// putDay keeps the cell's format if it is one of dates. Left to itself, the library shows the first of a month as "Mar-27".
func (s sheet) putDay(cell string, day time.Time) error {
	const shortDate, lastDate = 14, 22    // built-in formats
	id, _ := s.GetCellStyle(s.name, cell) // the cell's name has been checked
	style, err := s.GetStyle(id)
	if err == nil && style.CustomNumFmt == nil && (style.NumFmt < shortDate || style.NumFmt > lastDate) {
		style.NumFmt = shortDate
		id, err = s.NewStyle(style)
	}
	return cmp.Or(err, s.SetCellValue(s.name, cell, day), s.SetCellStyle(s.name, cell, cell, id))
}

type rowArgs struct {
	Path   string   `json:"path"`
	Values []string `json:"values" jsonschema:"one for each column"`
	Sheet  string   `json:"sheet,omitempty"`
}

func (p pack) addRow(ctx context.Context, args rowArgs) (tools.Action, error) {
	if len(args.Values) == 0 {
		return tools.Action{}, tools.Errorf(tools.BadArguments, "values is empty")
	}
	return p.changing(ctx, args.Path, args.Sheet, "Add the row "+strings.Join(args.Values, ", "), func(s sheet) (string, error) {
		t, err := s.table()
		if err != nil {
			return "", err
		}
		if t.header != nil && len(args.Values) > len(t.header) {
			return "", tools.Errorf(tools.BadArguments, "there are more values than the columns %q", t.header)
		}
		for i, value := range args.Values {
			cell := name(t.left+i, t.bottom+1)
			if style, err := s.GetCellStyle(s.name, name(t.left+i, t.last)); err == nil && t.last > t.top {
				_ = s.SetCellStyle(s.name, cell, cell, style) // the value matters more than its look
			}
			if err := s.put(cell, value); err != nil {
				return "", err
			}
		}
		return fmt.Sprintf("Added row %d to %s, under the columns %q.", t.bottom+1, s.name, t.header), nil
	})
}

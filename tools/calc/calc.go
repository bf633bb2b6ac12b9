// Package calc is the pack that does arithmetic on numbers, units and dates, which a small model gets wrong.
package calc

import (
	"context"
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"hearth/internal/table"
	"hearth/tools"
)

// Pack returns the tools.
func Pack() []tools.Tool {
	return []tools.Tool{
		tools.New("calculate", "Work out a sum exactly, such as 17% * 2340 or SQRT(2)^3.", pure(calculate)).OnDemand("maths"),
		tools.New("convert_unit", "Convert a length, weight, volume, area, speed or temperature.", pure(convert)).OnDemand("maths"),
		tools.New("count_days", "Give the weekday of a date, the date some days later, or the days until another.", pure(countDays)).OnDemand("maths"),
	}
}

func pure[Args any](work func(Args) (string, error)) func(context.Context, Args) (tools.Action, error) {
	return func(_ context.Context, args Args) (tools.Action, error) {
		return tools.Action{Summary: "Calculate", Run: func(context.Context, int) (tools.Result, error) {
			text, err := work(args)
			return tools.Result{Text: text}, err
		}}, nil
	}
}

type calculateArgs struct {
	Expression string `json:"expression"`
}

var (
	signs    = strings.NewReplacer("**", "^", "×", "*", "÷", "/", "−", "-", "% of ", "%*", "$", "", "€", "", "£", "")
	function = regexp.MustCompile(`\b(SQRT|ABS|ROUND|MOD|MIN|MAX|SUM|AVERAGE|LN|LOG10|LOG|EXP|POWER|FACT|SIN|COS|TAN|PI|PMT|FV|PV)\(`)
	// arithmetic is what is left of a fair expression without its functions.
	arithmetic = regexp.MustCompile(`^(?:[-+*/^(),. ]|\d(?:E[-+]?\d)?|%(?: *[-+*/^),]|$))+$`)
	// unclear is a comma within a number, two numbers in a row, or a minus that people and spreadsheets bind differently.
	unclear = regexp.MustCompile(`^[^(]*,|\d,\d{3}\b|[\d)] +[\d(]|\d\(|\^ *[\d.]+ *\^|\)[\d(]|(?:^|[-+*/(,]) *- *(?:[\d.]+|\([^()]*\)) *\^`)
)

func calculate(args calculateArgs) (string, error) {
	const longest = 1000
	written := strings.Trim(args.Expression, " =?")
	expression := strings.ToUpper(signs.Replace(written))
	if len(expression) > longest || strings.Count(expression, "(") != strings.Count(expression, ")") ||
		!arithmetic.MatchString(function.ReplaceAllString(expression, "(")) || unclear.MatchString(function.ReplaceAllString(expression, "+(")) {
		return "", tools.Errorf(tools.BadArguments,
			"write numbers like 1234.5, with + - * / ^ and brackets, or SQRT, ROUND, MOD, MIN, MAX, LN, PMT. %% is per cent. Write -(2^2) or (-2)^2")
	}
	value, err := evaluate(expression)
	if err != nil {
		return "", tools.Errorf(tools.BadArguments, "%s has no value (%w)", written, err)
	}
	return written + " = " + table.FormatNumber(value), nil
}

// evaluate computes a spreadsheet's formula.
func evaluate(formula string) (float64, error) {
	book := excelize.NewFile()
	defer book.Close()
	if err := book.SetCellFormula("Sheet1", "A1", formula); err != nil {
		return 0, err
	}
	text, err := book.CalcCellValue("Sheet1", "A1", excelize.Options{RawCellValue: true})
	if err != nil {
		return 0, err
	}
	value, err := strconv.ParseFloat(text, 64)
	if math.IsInf(value, 0) || math.IsNaN(value) {
		return 0, errors.New("it is too large, or undefined")
	}
	return value, err
}

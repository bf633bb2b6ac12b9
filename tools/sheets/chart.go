package sheets

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"

	"hearth/tools"
)

type chartArgs struct {
	Path   string `json:"path"`
	Kind   string `json:"kind"`
	Labels string `json:"labels" jsonschema:"a column's heading"`
	Values string `json:"values" jsonschema:"the heading of a column of numbers"`
	Title  string `json:"title,omitempty"`
	Sheet  string `json:"sheet,omitempty"`
}

var kinds = map[string]excelize.ChartType{"column": excelize.Col, "bar": excelize.Bar, "line": excelize.Line, "pie": excelize.Pie}

func (p pack) addChart(ctx context.Context, args chartArgs) (tools.Action, error) {
	return p.changing(ctx, args.Path, args.Sheet, fmt.Sprintf("Add a chart of %s by %s", args.Values, args.Labels), func(s sheet) (string, error) {
		t, err := s.table()
		labels, unlabelled := t.column(args.Labels)
		values, unvalued := t.column(args.Values)
		if err := cmp.Or(err, unlabelled, unvalued); err != nil {
			return "", err
		}
		if first, _ := s.CalcCellValue(s.name, name(values, t.top+1), excelize.Options{RawCellValue: true}); t.last == t.top || first != "" && kindOf(first) != "number" {
			return "", tools.Errorf(tools.BadArguments, "the column %q holds no numbers; the columns are %q", args.Values, t.header)
		}
		cells := func(column, from, to int) string {
			first, _ := excelize.CoordinatesToCellName(column, from, true) // both are in the table
			last, _ := excelize.CoordinatesToCellName(column, to, true)
			return fmt.Sprintf("'%s'!%s:%s", strings.ReplaceAll(s.name, "'", "''"), first, last)
		}
		corner := name(t.left+len(t.header)+1, t.top)
		return fmt.Sprintf("Added a %s chart of rows %d to %d at %s!%s.", args.Kind, t.top+1, t.last, s.name, corner), s.AddChart(s.name, corner, &excelize.Chart{
			Type: kinds[args.Kind], Title: excelize.ChartTitle{Paragraph: []excelize.RichTextRun{{Text: cmp.Or(args.Title, t.header[values-t.left])}}},
			Series: []excelize.ChartSeries{{Name: cells(values, t.top, t.top), Categories: cells(labels, t.top+1, t.last), Values: cells(values, t.top+1, t.last)}},
		})
	})
}

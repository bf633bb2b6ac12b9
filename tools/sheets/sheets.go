// Package sheets is the pack that changes an XLSX workbook in place.
package sheets

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"

	"hearth/internal/office"
	"hearth/internal/table"
	"hearth/internal/workspace"
	"hearth/tools"
)

const maxBytes = 16 << 20 // the whole workbook is held in memory, in about fifty times that

// Pack returns the tools, working in ws.
func Pack(ws *workspace.Workspace) []tools.Tool {
	p := pack{ws}
	return []tools.Tool{
		tools.New("set_cell", "Put a value or a formula in one cell of an Excel file.", p.setCell).OnDemand("Excel"),
		tools.New("add_row", "Add a row under the last of an Excel file.", p.addRow).OnDemand("Excel"),
		tools.New("add_chart", "Add a chart of two columns to an Excel file.", p.addChart).OnDemand("Excel").OneOf("kind", "column", "bar", "line", "pie"),
	}
}

type pack struct{ ws *workspace.Workspace }

// sheet is one of an open workbook.
type sheet struct {
	*excelize.File
	name string
}

// changing returns the action that saves what change, which says what it did, makes of a sheet.
func (p pack) changing(ctx context.Context, file, name, summary string, change func(sheet) (string, error)) (tools.Action, error) {
	target := p.ws.Resolve(file)
	if err := tools.MustExist(ctx, p.ws, target); err != nil {
		return tools.Action{}, err
	}
	if extension := strings.ToLower(path.Ext(file)); extension != ".xlsx" && extension != ".xlsm" {
		return tools.Action{}, tools.Errorf(tools.BadArguments, "%s is no .xlsx file; change a text file with edit_file", target)
	}
	return tools.Action{Summary: summary + " in " + string(target), Effects: tools.Effects{Writes: []workspace.Path{target}}, Run: func(ctx context.Context, _ int) (tools.Result, error) {
		told, err := p.rewrite(ctx, target, name, change)
		if err != nil {
			err = fmt.Errorf("%s was not changed: %w", target, err)
		}
		return tools.Result{Text: told, Labels: tools.FromFiles}, err
	}}, nil
}

func (p pack) rewrite(ctx context.Context, target workspace.Path, name string, change func(sheet) (string, error)) (told string, err error) {
	data, err := p.ws.Read(ctx, target, maxBytes)
	if err != nil {
		return "", err
	}
	if _, err := table.Parse(ctx, string(target), data, table.Options{}); err != nil { // which holds it to the limits
		return "", err
	}
	book, err := excelize.OpenReader(bytes.NewReader(data))
	if err != nil {
		return "", office.Damaged(err)
	}
	defer book.Close()
	if stem := strings.TrimSuffix(path.Base(string(target)), path.Ext(string(target))); book.SheetCount == 1 && (strings.EqualFold(name, stem) || strings.EqualFold(name, "Sheet1")) {
		name = "" // a model's guess at the name of the only sheet
	}
	index, _ := book.GetSheetIndex(cmp.Or(name, book.GetSheetName(0))) // it is -1 for a name that cannot be
	if index < 0 {
		return "", tools.Errorf(tools.BadArguments, "it has no sheet %q, only %q", name, book.GetSheetList())
	}
	// The saved results of formulas would now be stale. Without them, whatever opens the file computes them.
	if err := book.UpdateLinkedValue(); err != nil {
		return "", office.Damaged(err)
	}
	if told, err = change(sheet{book, book.GetSheetName(index)}); err != nil {
		return "", err
	}
	saved, err := book.WriteToBuffer()
	if err != nil {
		return "", err
	}
	return told, p.ws.Write(ctx, target, saved.Bytes())
}

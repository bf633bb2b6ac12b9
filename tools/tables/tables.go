// Package tables is the pack that runs SQL over CSV and XLSX files, so that sums
// are computed and not guessed.
package tables

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"hearth/internal/document"
	"hearth/internal/passage"
	"hearth/internal/table"
	"hearth/internal/workspace"
	"hearth/tools"
)

const patience = 2 * time.Minute

// Pack returns query_table and query_database, working in ws.
func Pack(ws *workspace.Workspace) []tools.Tool {
	return []tools.Tool{
		tools.New("query_table", "SQLite SELECT on a CSV or Excel file, as table t. Use for every sum, count or lookup. with: more files; save: result file.", pack{ws}.query),
		tools.New("query_database", "Run a SELECT on an SQLite database file.", pack{ws}.queryDatabase).OnDemand("data"),
	}
}

type pack struct{ ws *workspace.Workspace }

type queryArgs struct {
	Path   string   `json:"path"`
	SQL    string   `json:"sql"`
	With   []string `json:"with,omitempty"`
	Save   string   `json:"save,omitempty"`
	Format string   `json:"format,omitempty"`
}

func (p pack) query(ctx context.Context, args queryArgs) (tools.Action, error) {
	var paths []workspace.Path
	var notes string
	for _, name := range slices.Concat([]string{args.Path}, args.With) {
		found, note, err := tools.Locate(ctx, p.ws, name)
		if err != nil {
			return tools.Action{}, err
		}
		if !slices.Contains(paths, found) {
			paths, notes = append(paths, found), notes+note
		}
	}
	paths = append(paths, p.joined(ctx, args.SQL, paths)...)
	action := tools.Action{Summary: "Query " + string(paths[0]), Preview: &tools.Display{Text: args.SQL}, Effects: tools.Effects{Reads: paths}}
	var target workspace.Path
	if args.Save != "" {
		target = p.ws.Resolve(args.Save)
		if _, ok := savers[strings.ToLower(path.Ext(args.Save))]; !ok || slices.Contains(paths, target) {
			return action, tools.Errorf(tools.BadArguments, "save must name a .csv or .xlsx file other than those that are read")
		}
		action.Summary, action.Effects.Writes = action.Summary+" and save the result as "+string(target), []workspace.Path{target}
	}
	action.Run = func(ctx context.Context, budget int) (tools.Result, error) {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		result, err := p.run(ctx, args, paths, target, budget-len(notes))
		result.Labels = tools.FromFiles
		return result.Noting(notes), err
	}
	return action, nil
}

var tableWord = regexp.MustCompile("(?i)\\b(?:from|join)\\s+(?:[\"`\\['](.+?)[\"`\\]']|([\\pL\\pN_]+))")

// joined returns the further files that sql names as tables, which lie beside the first.
func (p pack) joined(ctx context.Context, sql string, paths []workspace.Path) (more []workspace.Path) {
	wanted := map[string]bool{}
	for _, m := range tableWord.FindAllStringSubmatch(sql, -1) {
		wanted[passage.Fold(m[1]+m[2])] = true
	}
	delete(wanted, "t")
	for _, known := range paths {
		delete(wanted, passage.Fold(stem(known)))
	}
	if len(wanted) == 0 {
		return nil
	}
	for _, file := range p.ws.Files(ctx) {
		if key := passage.Fold(stem(workspace.Path(file))); wanted[key] && table.Reads(file) && path.Dir(file) == path.Dir(string(paths[0])) {
			more = append(more, p.ws.Resolve(file))
			delete(wanted, key)
		}
	}
	return more
}

func stem(p workspace.Path) string {
	return strings.TrimSuffix(path.Base(string(p)), path.Ext(string(p)))
}

func (p pack) run(ctx context.Context, args queryArgs, paths []workspace.Path, target workspace.Path, budget int) (tools.Result, error) {
	db, err := openDatabase(ctx, "")
	if err != nil {
		return tools.Result{}, err
	}
	defer db.close()
	for _, file := range paths {
		data, err := p.ws.Read(ctx, file, document.MaxBytes)
		if err != nil {
			return tools.Result{}, err
		}
		sheets, err := table.Parse(ctx, string(file), data, options(args.Format))
		if err == nil {
			err = db.add(stem(file), sheets)
		}
		if err != nil {
			return tools.Result{}, fmt.Errorf("cannot read %s: %w", file, err)
		}
	}
	answer, err := db.query(ctx, args.SQL)
	if err != nil {
		return tools.Result{Unknown: db.unknown(err)}, err
	}
	if target != "" {
		data, err := savers[strings.ToLower(path.Ext(args.Save))](ctx, answer)
		if err != nil {
			return tools.Result{}, err
		}
		if err := p.ws.Write(ctx, target, data); err != nil {
			return tools.Result{}, err
		}
		answer.notes = append(answer.notes, fmt.Sprintf("Saved %d rows to %s.", answer.count, target))
	}
	return answer.show(ctx, budget)
}

func options(format string) table.Options {
	says := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(format), word) })
	}
	return table.Options{
		DayFirst: says("day first", "dmy", "dd/mm"), MonthFirst: says("month first", "mdy", "mm/dd"),
		DecimalComma: says("decimal comma"), DecimalPoint: says("decimal point"),
	}
}

// Package organiser is the pack that keeps a to-do list and notes in Hearth's store, for every workspace.
package organiser

import (
	"context"
	"database/sql"
	"strconv"
	"strings"

	"hearth/internal/passage"
	"hearth/internal/store"
	"hearth/tools"
)

// Pack returns the tools.
func Pack(db *store.Store) []tools.Tool {
	p := pack{db}
	return []tools.Tool{
		tools.New("todo", "The user's to-do list.", p.todo).OnDemand("to-do").OneOf("action", "add", "list", "done", "reopen", "delete"),
		tools.New("notebook", "The user's notebook. A note with a key is found by it.", p.note).OnDemand("notebook").OneOf("action", "save", "find", "delete"),
	}
}

type pack struct{ db *store.Store }

// item is a to-do or a note.
type item struct {
	id int64
	// name is what it is known by, and line how it is shown.
	name, line string
}

func (p pack) items(ctx context.Context, query string) ([]item, error) {
	return store.Rows(ctx, p.db.DB(), func(rows *sql.Rows) (i item, err error) { return i, rows.Scan(&i.id, &i.name, &i.line) }, query)
}

func lines(items []item) string {
	var all []string
	for _, i := range items {
		all = append(all, i.line)
	}
	return strings.Join(all, "\n")
}

// pick returns the one item that text gives by its number, its name, or words of that. It never guesses among several.
func pick(items []item, text string) (item, error) {
	var holding []item
	for _, i := range items {
		if strconv.FormatInt(i.id, 10) == strings.Trim(text, "#. ") || passage.Fold(i.name) == passage.Fold(text) {
			return i, nil
		} else if text != "" && strings.Contains(passage.Fold(i.name), passage.Fold(text)) {
			holding = append(holding, i)
		}
	}
	if len(holding) != 1 {
		return item{}, tools.Errorf(tools.BadArguments, "%d entries match %q; give the number of one", len(holding), text)
	}
	return holding[0], nil
}

// What is kept may have come from anywhere.
var kept = tools.FromFiles

// showing returns the action that gives text.
func showing(summary, text string) tools.Action {
	return tools.Action{Summary: summary, Run: func(context.Context, int) (tools.Result, error) {
		return tools.Result{Text: text, Labels: kept, Volatile: true}, nil
	}}
}

// changing returns the action that runs a statement. Only deleting loses anything.
func (p pack) changing(summary, told, statement string, args ...any) tools.Action {
	return tools.Action{
		Summary: summary, Effects: tools.Effects{Keeps: true, Irreversible: strings.HasPrefix(statement, "DELETE")},
		Run: func(ctx context.Context, _ int) (tools.Result, error) {
			_, err := p.db.DB().ExecContext(ctx, statement, args...)
			return tools.Result{Text: told, Labels: kept}, err
		},
	}
}

func checkText(text string) error {
	const longest = 20_000 // bytes
	if text == "" || len(text) > longest {
		return tools.Errorf(tools.BadArguments, "give text, of at most %d bytes", longest)
	}
	return nil
}

package organiser

import (
	"cmp"
	"context"
	"strings"

	"hearth/tools"
)

type todoArgs struct {
	Action string `json:"action"`
	Text   string `json:"text,omitempty" jsonschema:"the task, or its number"`
}

func (p pack) todo(ctx context.Context, args todoArgs) (tools.Action, error) {
	text := strings.TrimSpace(args.Text)
	all, err := p.items(ctx, `SELECT id, text, id || '. ' || text || iif(done, ' (done)', '') FROM todos ORDER BY done, id`)
	switch {
	case err != nil:
		return tools.Action{}, err
	case args.Action == "list":
		return showing("Read the to-do list", cmp.Or(lines(all), "The to-do list is empty.")), nil
	case args.Action == "add":
		return p.changing("Add the to-do "+text, "Added to the to-do list: "+text, "INSERT INTO todos (text, done) VALUES (?, 0)", text), checkText(text)
	}
	one, err := pick(all, text)
	switch args.Action {
	case "done":
		return p.changing("Tick the to-do "+one.name, "Done: "+one.name, "UPDATE todos SET done = 1 WHERE id = ?", one.id), err
	case "reopen":
		return p.changing("Reopen the to-do "+one.name, "Open again: "+one.name, "UPDATE todos SET done = 0 WHERE id = ?", one.id), err
	}
	return p.changing("Delete the to-do "+one.name, "Deleted: "+one.name, "DELETE FROM todos WHERE id = ?", one.id), err
}

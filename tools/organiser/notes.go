package organiser

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"hearth/internal/passage"
	"hearth/tools"
)

type noteArgs struct {
	Action string `json:"action"`
	Key    string `json:"key,omitempty"`
	Text   string `json:"text,omitempty" jsonschema:"the note, or words to find"`
}

// note never overwrites: a key that is saved again has its newest value first.
func (p pack) note(ctx context.Context, args noteArgs) (tools.Action, error) {
	key, text := strings.TrimSpace(args.Key), strings.TrimSpace(args.Text)
	all, err := p.items(ctx, `SELECT id, iif(key = '', text, key), id || '. (' || date(time, 'unixepoch', 'localtime') || ') ' || iif(key = '', '', key || ': ') || text FROM notes ORDER BY id DESC`)
	switch {
	case err != nil:
		return tools.Action{}, err
	case args.Action == "save":
		return p.changing("Save the note "+cmp.Or(key, text), "Saved in the notebook: "+strings.TrimPrefix(key+": "+text, ": "),
			"INSERT INTO notes (key, text, time) VALUES (?, ?, ?)", key, text, time.Now().Unix()), checkText(text)
	case args.Action == "delete":
		one, err := pick(all, cmp.Or(key, text))
		return p.changing("Delete the note "+one.line, "Deleted: "+one.line, "DELETE FROM notes WHERE id = ?", one.id), err
	}
	return showing("Read the notebook", cmp.Or(lines(find(all, strings.TrimSpace(key+" "+text))), "No note matches.")), nil
}

// find returns the newest note with that key, or else those with such words, or with none all.
func find(notes []item, words string) (found []item) {
	if i := slices.IndexFunc(notes, func(n item) bool { return passage.Fold(n.name) == passage.Fold(words) }); i >= 0 {
		return notes[i : i+1]
	} else if words == "" {
		return notes
	}
	var texts []string
	for _, n := range notes {
		texts = append(texts, n.line)
	}
	for _, i := range passage.Rank(texts, words) {
		found = append(found, notes[i])
	}
	return found
}

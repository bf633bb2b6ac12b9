package extend

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// Item describes an extension to a person.
type Item struct {
	// Kind is server, function, skill, hook or recipe.
	Kind  string `json:"kind"`
	Name  string `json:"name"`
	About string `json:"about"`
	// From is its file or folder.
	From string `json:"from"`
}

// List returns all that is in use, and what is wrong with the rest.
func (s *Set) List(ctx context.Context) (items []Item, problems []error) {
	l, c := s.Load(ctx), s.commands(ctx)
	for _, e := range c.servers {
		var names []string
		for _, tool := range l.Own {
			if _, name, _ := strings.Cut(tool.Name(), "__"); tool.Topic() == e.Name {
				names = append(names, name)
			}
		}
		items = append(items, Item{"server", e.Name, fmt.Sprintf("%s: %.300s", english.Plural(len(names), "tool", ""), strings.Join(names, ", ")), e.File})
	}
	functions, _ := s.Functions.Tools(ctx) // Load has told of their problems
	for _, tool := range functions {
		items = append(items, Item{"function", tool.Name(), tool.Doc(), s.Functions.Dir})
	}
	for _, one := range l.Skills {
		items = append(items, Item{"skill", one.Name, one.Description, cmp.Or(one.Dir, "Hearth")})
	}
	for _, h := range c.hooks {
		items = append(items, Item{"hook", strings.TrimSpace(h.Moment + " " + h.Tool), h.Command, h.File})
	}
	recipes, unread := s.Recipes.List()
	for _, r := range recipes {
		items = append(items, Item{"recipe", r.String(), r.Request, string(s.Recipes)})
	}
	return items, slices.Concat(l.Problems, unread)
}

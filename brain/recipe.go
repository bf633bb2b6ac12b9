package brain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"hearth/internal/event"
	"hearth/internal/extend/recipe"
)

// recipe carries out "save NAME [PARAMETER=WORDS…]" or "[run] NAME [PARAMETER=VALUE…]", or with nothing lists them.
func (w *work) recipe(order string) (string, doing) {
	book := w.config.Extensions.Recipes
	words, err := shell.Fields(order, func(name string) string { return "$" + name })
	saves := len(words) > 0 && words[0] == "save"
	if saves || len(words) > 0 && words[0] == "run" {
		words = words[1:]
	}
	values := map[string]string{}
	for _, word := range words[min(1, len(words)):] {
		name, value, ok := strings.Cut(word, "=")
		if values[name] = value; !ok {
			err = errors.New("write each parameter as name=value, with quotes around a value that has spaces")
		}
	}
	switch {
	case err != nil:
		return w.turn.Prompt, failing(err)
	case len(words) == 0:
		return w.turn.Prompt, saying(func(context.Context) (list string, err error) {
			recipes, problems := book.List()
			for _, r := range recipes {
				list += fmt.Sprintf("- `/recipe %s`\n", r)
			}
			w.tell(problems)
			return cmp.Or(list, "There is no recipe yet. After a job that worked, send `/recipe save NAME`."), nil
		})
	case saves:
		r, err := recipe.Learn(words[0], w.Gate.Log.Events(), values)
		return w.turn.Prompt, saying(func(context.Context) (string, error) {
			if err == nil {
				err = book.Add(r)
			}
			return fmt.Sprintf("Saved. Run it with `/recipe %s`.", r), err
		})
	}
	r, err := book.Get(words[0])
	request, calls, whole, unfit := r.Fill(values)
	if err := cmp.Or(err, unfit); err != nil {
		return w.turn.Prompt, failing(err)
	}
	return request, func(ctx context.Context) (event.Outcome, error) {
		w.extend(ctx)
		if outcome, ended := w.Replay(ctx, calls, whole); ended {
			return outcome, nil
		}
		w.Gate.Log.Add(event.Event{Type: event.Notice, Text: "The recipe goes no further by itself, so the model takes over."})
		return w.equipped(func(ctx context.Context) (event.Outcome, error) { return w.Do(ctx), nil })(ctx)
	}
}

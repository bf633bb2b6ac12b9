package brain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/shell"

	"hearth/internal/event"
	"hearth/internal/extend/recipe"
	"hearth/internal/extend/skill"
	"hearth/internal/schedule"
)

// doing carries out a turn whose Prompt is in the log.
type doing func(context.Context) (event.Outcome, error)

func firstWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

// saying is a command that needs no model.
func saying(say func(context.Context) (string, error)) doing {
	return func(ctx context.Context) (event.Outcome, error) {
		answer, err := say(ctx)
		return event.Outcome{Status: event.Done, Answer: answer}, err
	}
}

func failing(err error) doing {
	return saying(func(context.Context) (string, error) { return "", err })
}

// equipped is a command that needs one.
func (w *work) equipped(do doing) doing {
	return func(ctx context.Context) (event.Outcome, error) {
		if err := w.equip(ctx); err != nil {
			return event.Outcome{}, err
		}
		return do(ctx)
	}
}

// interpret returns the request that the prompt stands for, and how it is carried out.
func (w *work) interpret() (request string, do doing) {
	prompt, log := w.turn.Prompt, w.Gate.Log
	name, argument := firstWord(prompt)
	switch strings.ToLower(name) {
	case "/remember":
		return prompt, saying(func(ctx context.Context) (string, error) { return "Remembered.", w.remember(ctx, log, argument) })
	case "/forget":
		return prompt, saying(func(ctx context.Context) (string, error) {
			m, err := w.config.Memory.Forget(ctx, argument)
			return fmt.Sprintf("Memory %d is forgotten.", m.ID), err // its text must not come back into the log
		})
	case "/memory":
		return prompt, saying(func(ctx context.Context) (string, error) { return w.showMemories(ctx, log, argument) })
	case "/opinion":
		role, text := firstWord(argument)
		return prompt, w.equipped(func(ctx context.Context) (event.Outcome, error) {
			return w.crew.Opinion(ctx, strings.ToLower(role), text)
		})
	case "/swarm":
		return prompt, w.equipped(func(ctx context.Context) (event.Outcome, error) { return w.crew.Swarm(ctx, argument) })
	case "/spec":
		return prompt, w.equipped(func(ctx context.Context) (event.Outcome, error) { return w.crew.Spec(ctx, argument) })
	case "/recipe", "/recipes":
		return w.recipe(argument)
	case "/schedule", "/schedules":
		return prompt, saying(func(ctx context.Context) (string, error) { return w.schedule(ctx, argument) })
	case "/reminder":
		return prompt, saying(func(context.Context) (string, error) { return "Reminder: " + argument, nil })
	case "/skill", "/skills":
		return w.skill(firstWord(argument))
	}
	if own, ok := strings.CutPrefix(name, "/"); ok {
		skills, _ := w.config.Extensions.Skills() // the turn will tell of their problems
		if _, ok := skill.Named(skills, own); ok {
			return w.skill(own, argument)
		}
	}
	if schedule.Meant(prompt) && !w.turn.Scheduled {
		return prompt, saying(func(ctx context.Context) (string, error) { return w.schedule(ctx, prompt) })
	}
	return prompt, w.answer
}

// skill follows the one named, or with no name lists them.
func (w *work) skill(name, request string) (string, doing) {
	skills, problems := w.config.Extensions.Skills()
	if s, ok := skill.Named(skills, name); ok {
		return cmp.Or(request, s.Description), w.equipped(func(ctx context.Context) (event.Outcome, error) {
			_, found := w.config.Extensions.Match(ctx, w.loaded, w.config.Tools, request)
			return w.follow(ctx, &s, found)
		})
	}
	return w.turn.Prompt, saying(func(context.Context) (list string, err error) {
		if w.tell(problems); name != "" {
			return "", fmt.Errorf("there is no skill %s; /skill lists them", name)
		}
		for _, s := range skills {
			list += fmt.Sprintf("- `/%s`: %s\n", s.Name, s.Description)
		}
		return list, nil
	})
}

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

package brain

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"hearth/internal/event"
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

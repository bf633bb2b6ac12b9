package brain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hearth/brain/internal/crew"
	"hearth/guard"
	"hearth/internal/event"
	"hearth/internal/extend/skill"
	"hearth/internal/passage"
	"hearth/internal/toolbox"
	"hearth/tools"
)

// extend gives the gate the tools of the extensions as they are now, and returns all of its tools.
func (w *work) extend(ctx context.Context) []tools.Tool {
	w.loaded = w.config.Extensions.Load(ctx)
	w.Gate.Tools = toolbox.With(w.config.Tools, append([]tools.Tool{w.crew.Tool()}, w.loaded.Tools...))
	return w.Gate.Tools
}

// tell gives notice of each problem once in a conversation.
func (w *work) tell(problems []error) {
	for _, problem := range problems {
		if text := problem.Error(); !slices.ContainsFunc(w.Gate.Log.Events(), func(e event.Event) bool { return e.Text == text }) {
			w.Gate.Log.Add(event.Event{Type: event.Notice, Text: text})
		}
	}
}

// hook returns the veto of e, if a hook has one. Helpers call it too, so it only gathers problems.
func (w *work) hook(ctx context.Context, e event.Event) error {
	if e.Session == "" {
		e.Session = w.turn.Session
	}
	problems, veto := w.config.Extensions.Hook(ctx, e)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unrun = append(w.unrun, problems...)
	return veto
}

// follow has the turn worked with a skill, if there is one, and the tools that were found for it.
func (w *work) follow(ctx context.Context, s *skill.Skill, found []tools.Tool) (event.Outcome, error) {
	var offer event.Event
	if s != nil {
		body := passage.Split(s.Body, w.Gate.Budget/2)[0]
		offer = event.Event{Text: "Following the skill " + s.Name + ".", Draft: body, Allowed: s.Allowed}
		if len(body) < len(s.Body) {
			offer.Text += fmt.Sprintf(" Only its first %d bytes fit the model's window.", len(body))
		}
		if len(s.Files) > 0 {
			offer.Draft += fmt.Sprintf("\n\nThe files of the skill %s: %s", s.Name, strings.Join(s.Files, ", "))
		}
		offer.Advice = fmt.Sprintf("[Follow the skill %s:]\n%s\n\n", s.Name, offer.Draft)
		found = append(found, slices.DeleteFunc(slices.Clone(w.loaded.Tools), func(t tools.Tool) bool { return !slices.Contains(s.Needs(), t.Name()) })...)
	}
	if found = slices.DeleteFunc(found, func(t tools.Tool) bool { return w.Gate.Permissions[t.Name()] == guard.Denied }); len(found) > 0 {
		text, names := toolbox.Introduce(found)
		offer.Text, offer.Advice, offer.Tools = offer.Text+" Offered the model: "+strings.Join(names, ", ")+".", offer.Advice+text, names
	}
	offer.Type, offer.Text, offer.Advice = event.Offer, strings.TrimSpace(offer.Text), strings.TrimSpace(offer.Advice)
	if s != nil && s.Apart {
		w.Gate.Log.Add(event.Event{Type: event.Notice, Text: offer.Text})
		return w.crew.One(ctx, crew.Job{Task: event.OpenTurn(w.Gate.Log.Events())[0].Text, Given: offer})
	} else if offer.Text != "" {
		w.Gate.Log.Add(offer)
	}
	return w.Do(ctx), nil
}

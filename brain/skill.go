package brain

import (
	"cmp"
	"context"
	"fmt"

	"hearth/internal/event"
	"hearth/internal/extend/skill"
)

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

package recipe

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"hearth/internal/event"
	"hearth/internal/request"
)

// Learn makes a recipe of the latest turn among events that called a tool. The files
// that its request names become parameters, as do the texts of named.
func Learn(name string, events []event.Event, named map[string]string) (Recipe, error) {
	turn := event.OpenTurn(events)
	for len(turn) > 0 && len(event.Calls(turn)) == 0 {
		events = events[:len(events)-len(turn)]
		turn = event.OpenTurn(events)
	}
	if i := slices.IndexFunc(turn, func(e event.Event) bool { return e.Type == event.Result }); i < 0 || turn[i].Status != event.Done {
		return Recipe{}, errors.New("the conversation's last job did not end as done; do it first, and then save it")
	}
	asked, calls := turn[0].Text, slices.DeleteFunc(event.Calls(turn), func(c event.Call) bool { return c.Fault != "" })
	r := Recipe{Name: name, Parameters: files(asked, calls)}
	for parameter, value := range named {
		if !validName.MatchString(parameter) || value == "" || !strings.Contains(asked, value) {
			return r, fmt.Errorf("give parameters as name=words, in the very words of the request; it does not hold %q", value)
		}
		maps.DeleteFunc(r.Parameters, func(_, file string) bool { return file == value })
		r.Parameters[parameter] = value
	}
	r.Request = r.generalised("", asked)
	seen := ""
	for _, call := range calls {
		var args map[string]any
		_ = json.Unmarshal(call.Args, &args) // the tool has accepted them
		step := Step{Tool: call.Tool, Args: rewritten(args, r.generalised)}
		if rewritten(args, func(argument, text string) string {
			step.Judgement = step.Judgement || drawnFrom(seen, asked, argument, text)
			return text
		}); step.Judgement {
			step.Args = nil // they hold what was read that time
			r.Steps = append(r.Steps, step)
			return r, nil
		}
		if r.Steps = append(r.Steps, step); call.Labels.Untrusted || call.Labels.Private {
			seen += call.Text + "\n"
		}
	}
	if last := len(calls) - 1; last < 0 || !slices.ContainsFunc(calls, func(c event.Call) bool { return len(c.Changed) > 0 }) && calls[last].Command == "" && calls[last].Arg("sql") == "" {
		r.Steps = append(r.Steps, Step{Tool: "answer", Judgement: true}) // it only read, and the model drew the answer from that
	}
	return r, nil
}

// files names those of a request by what the calls did with them.
func files(asked string, calls []event.Call) map[string]string {
	var known, changed []string
	for _, call := range calls {
		known = append(known, call.Sources...)
		for _, change := range call.Changed {
			changed = append(changed, string(change.Path))
		}
	}
	parameters, counts := map[string]string{}, map[string]int{}
	for _, m := range request.Mentions(asked, slices.Concat(known, changed)) {
		if role := map[bool]string{false: "input", true: "output"}[slices.Contains(changed, m.Path)]; strings.Contains(asked, m.Path) {
			if counts[role]++; counts[role] > 1 {
				role += fmt.Sprint(counts[role])
			}
			parameters[role] = m.Path
		}
	}
	return parameters
}

// generalised puts its placeholder for each parameter's value in text, where that is not part of a longer word.
func (r Recipe) generalised(_, text string) string {
	for _, name := range slices.SortedFunc(maps.Keys(r.Parameters), func(a, b string) int { return len(r.Parameters[b]) - len(r.Parameters[a]) }) {
		text = regexp.MustCompile(`(^|[^\w{])`+regexp.QuoteMeta(r.Parameters[name])+`($|[^\w}])`).ReplaceAllString(text, "${1}{{"+name+"}}${2}")
	}
	return text
}

var figure = regexp.MustCompile(`\d{2,}`)

// drawnFrom reports whether an argument may rest on what was seen in earlier results, which will differ next time.
func drawnFrom(seen, asked, argument, text string) bool {
	switch {
	case seen == "" || request.Holds(asked, text) || slices.Contains([]string{"sql", "query", "search", "format"}, argument):
		return false
	case isProgram(argument):
		return slices.ContainsFunc(figure.FindAllString(text, -1), func(f string) bool { return request.Holds(seen, f) && !request.Holds(asked, f) })
	}
	return true
}

package guided

import (
	"context"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/passage"
	"hearth/internal/request"
)

// step does a job, or the rest of one.
type step func(*job, context.Context) (inference.Reply, error)

// rules settle a job by what its request names and says. The first that applies is taken.
var rules = []struct {
	applies func(*job) bool
	step    step
}{
	{func(j *job) bool { return request.SmallTalk(j.request) }, (*job).chat},
	{(*job).mails, (*job).mail},
	{func(j *job) bool { return len(j.urls) > 0 }, (*job).browse},
	{func(j *job) bool { return len(j.inputs) > 0 && j.output == "" && request.Deleting.In(j.words) }, (*job).remove},
	{func(j *job) bool { return len(j.inputs) == 0 && len(j.ofKind()) > 0 }, (*job).removeKind},
	{func(j *job) bool { return len(j.inputs) == 1 && j.output != "" && request.Copying.In(j.words) }, (*job).duplicate},
	{func(j *job) bool { return len(j.inputs) == 0 && all([]string{j.output}, ".py") }, (*job).program},
	{func(j *job) bool {
		return all(j.inputs, textFiles...) && request.Computing.In(j.words) || all(j.inputs, ".csv") && all([]string{j.output}, ".json")
	}, (*job).process},
	{func(j *job) bool {
		return len(j.named) == 0 && j.folder != "" && request.Respelling.In(j.words) && j.orders(request.Renaming, request.Adding) && !request.Moving.In(j.words) && j.speaksOfNames()
	}, (*job).respell},
	{func(j *job) bool { return j.orders(request.Renaming) && len(j.subjects()) > 0 }, (*job).rename},
	{func(j *job) bool { return j.script() != "" && j.orders(request.Mending, request.Running) }, (*job).mend},
	{func(j *job) bool {
		return j.orders(request.Moving) && (j.folder != "" || len(j.inputs) > 0 && !all(j.inputs, tables...) || len(j.named) == 0 && j.bySort())
	}, (*job).move},
	{func(j *job) bool {
		return j.changesOne() && j.mayAdd() && len(j.quotations()) == 1 && !request.Editing.In(j.words)
	}, (*job).addQuotation},
	{func(j *job) bool {
		return all(j.subjects(), tables...) && !j.changesTable()
	}, (*job).query},
	{func(j *job) bool {
		return j.changesOne() && (request.Editing.In(j.words) || j.drops()) && !request.Adding.In(j.words)
	}, (*job).edit},
	{func(j *job) bool { return j.changesOne() && j.mayAdd() && request.Adding.In(j.words) }, (*job).add},
	{func(j *job) bool { return len(j.inputs) == 2 && request.Comparing.In(j.words) }, (*job).compare},
	{func(j *job) bool { return len(j.inputs) > 0 && j.output != "" }, (*job).fromFiles},
	{func(j *job) bool { return len(j.inputs) > 0 && request.KindOf(j.request) == request.Question }, (*job).fromFiles},
	{func(j *job) bool { return len(j.inputs) == 0 && j.folder == "" && request.Online.In(j.words) }, (*job).search},
	{func(j *job) bool { return len(j.inputs) == 0 && len(j.subjects()) > 0 && j.output != "" }, (*job).fromFiles},
}

// orders reports whether the request orders a change, by one of some kinds of work.
func (j *job) orders(work ...request.Work) bool {
	return request.KindOf(j.request) == request.Change && slices.ContainsFunc(work, func(w request.Work) bool { return w.In(j.words) })
}

// changesOne reports whether the request orders a change to the one text file that it names.
func (j *job) changesOne() bool {
	return len(j.inputs) == 1 && j.output == "" && plainText(j.inputs[0]) && request.KindOf(j.request) != request.Question
}

// mayAdd reports whether the request can be an order to add text.
func (j *job) mayAdd() bool {
	return (request.KindOf(j.request) == request.Change || request.Adding.In(j.words)) && !j.drops()
}

// changesTable reports whether the request orders a change to the tables that it names, and not a sum of them.
func (j *job) changesTable() bool {
	return j.output == "" && j.orders(request.Editing, request.Adding, request.Removing) && request.Questions(j.words) == "" && !request.Summing.In(j.words)
}

// choice is a step that the model may choose by its label.
type choice struct {
	label string
	step  step
	fits  bool
}

// route returns the step that a rule gives, or else has the model choose among those that fit.
func (j *job) route(ctx context.Context) (step, error) {
	for _, rule := range rules {
		if rule.applies(j) {
			return rule.step, nil
		}
	}
	const enough = 400 // bytes of a request to tell its kind by
	kind, unnamed := request.KindOf(j.request), len(j.inputs) == 0
	examples, choices := "route_files", []choice{
		{"read", (*job).fromFiles, kind != request.Change},
		{"add", (*job).add, j.mayAdd()},
		{"edit", (*job).edit, j.changesOne() && !request.Removing.In(j.words) && (kind == request.Change || request.Should.In(j.words))},
		{"move", (*job).move, len(j.inputs) == 1 && j.folder != ""},
		{"other", (*job).decline, len(j.inputs) == 1 || !j.mayAdd()},
	}
	if unnamed {
		examples, choices = "route", []choice{
			{"chat", (*job).chat, j.folder == "" && len(j.known) == 0},
			{"notes", (*job).fromFiles, len(j.known)+len(j.subjects()) > 0 || len(j.files) > 0 && request.Own.In(j.words) || j.suggestsAFile()},
			// What may be private is never sent out unasked.
			{"web", (*job).search, request.Current.In(j.words) && j.folder == "" && len(j.known) == 0 && !request.Own.In(j.words) && !j.suggestsAFile()},
			{"list", (*job).list, j.output == "" && (request.NamesAPlace(j.request) || j.folder != "" && len(request.Words(j.words)) < 4) && !request.Weighing.In(j.words) && kind != request.Change},
			{"math", (*job).calculate, strings.ContainsAny(j.words, "0123456789") && j.folder == ""},
			{"move", (*job).move, j.folder != "" && j.output == "" && kind != request.Question},
			{"rename", (*job).rename, j.folder != "" && kind != request.Question && j.output == ""},
			{"other", (*job).decline, j.output == "" && kind == request.Change},
		}
	}
	var labels []string
	if choices = slices.DeleteFunc(choices, func(c choice) bool { return !c.fits }); len(choices) == 1 {
		return choices[0].step, nil
	}
	for _, c := range choices {
		labels = append(labels, c.label)
	}
	label, err := j.choose(ctx, examples, passage.Split(j.request, enough)[0], labels)
	return choices[max(slices.Index(labels, label), 0)].step, err
}

// choose shows the model only the examples of labels, since it is drawn to any that it has seen.
func (j *job) choose(ctx context.Context, name, question string, labels []string) (string, error) {
	lesson := taught(name)
	var turns, kinds []string
	for line := range strings.Lines(lesson[0].Text) {
		if label, _, ok := strings.Cut(line, ": "); !ok || slices.Contains(labels, label) {
			kinds = append(kinds, line)
		}
	}
	for pair := range slices.Chunk(lesson[1:], 2) {
		if slices.Contains(labels, pair[1].Text) {
			turns = append(turns, pair[0].Text, pair[1].Text)
		}
	}
	reply, err := j.ask(ctx, inference.Request{Messages: conversation(strings.Join(kinds, ""), append(turns, question)...), Choices: labels})
	return reply.Text, err
}

func (j *job) decline(context.Context) (inference.Reply, error) {
	return inference.Reply{}, cannot(prompts.Fill("decline", nil))
}

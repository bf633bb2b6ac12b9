package guided

import (
	"context"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/request"
)

const (
	answerTokens  = 600
	contentTokens = 1000
)

type writeArgs struct {
	Path    string `json:"path"`
	Content string `json:"content"`
	Append  bool   `json:"append,omitempty"`
}

// chat works from what the model knows.
func (j *job) chat(ctx context.Context) (inference.Reply, error) {
	if j.output != "" {
		return j.deliver(ctx, nil)
	}
	return j.tell(ctx, inference.Request{Messages: conversation(prompts.Fill("chat", j.Rules), append(j.history(), j.request)...), MaxTokens: answerTokens})
}

// history returns the newest earlier turns that fit in a small window, as requests and answers.
func (j *job) history() (turns []string) {
	room := 2000 // bytes
	for _, e := range slices.Backward(j.earlier) {
		if room -= len(e.request) + len(e.answer); room < 0 {
			break
		}
		if e.answer != "" {
			turns = append([]string{e.request, e.answer}, turns...)
		}
	}
	return turns
}

func (j *job) question(sources []source) []string {
	return append(j.history(), prompts.Fill("question", map[string]any{"Sources": slices.Concat(j.known, sources), "Request": j.request}))
}

// wantsEach reports whether the request wants a line from each of its sources.
func (j *job) wantsEach() bool { return j.output != "" && request.Each.In(j.words) }

// deliver writes the output from sources, or with none answers from them.
func (j *job) deliver(ctx context.Context, sources []source) (inference.Reply, error) {
	if len(sources) > 1 && request.Weighing.In(j.words) && !request.Each.In(j.words) {
		return j.weigh(ctx, sources)
	}
	if j.output == "" {
		reply, err := j.answer(ctx, sources)
		if reply.Finish == inference.GaveUp && len(sources) > 0 && request.Summing.In(j.words) { // it guessed at a sum
			return j.reckon(ctx, sources)
		}
		return reply, err
	}
	if !writable(j.output) {
		return j.decline(ctx)
	}
	compose := j.compose
	if len(sources) > 1 && j.wantsEach() {
		compose = j.composeEach
	}
	content, err := compose(ctx, j.output, sources)
	if err != nil {
		return inference.Reply{}, err
	}
	return j.present(ctx, content)
}

// present saves text as the output, or with none makes it the answer.
func (j *job) present(ctx context.Context, text string) (inference.Reply, error) {
	if j.output == "" {
		return inference.Reply{Text: text}, nil
	}
	if !writable(j.output) {
		return j.decline(ctx)
	}
	return j.write(ctx, writeArgs{Path: j.output, Content: text + "\n"})
}

func (j *job) write(ctx context.Context, args writeArgs) (inference.Reply, error) {
	_, err := j.call(ctx, "write_file", args)
	return inference.Reply{Text: prompts.Fill("saved", args)}, err
}

func (j *job) answer(ctx context.Context, sources []source) (inference.Reply, error) {
	role := "reader"
	if len(sources) == 0 {
		role = "recaller"
	} else if lines := j.bestLines(sources, 2); j.EnglishOnly && request.Foreign(j.words) && len(lines) > 0 {
		return inference.Reply{Text: "> " + strings.Join(lines, "\n> ")}, nil
	}
	reply, err := j.tell(ctx, inference.Request{Messages: conversation(prompts.Fill(role, j.Rules), j.question(sources)...), MaxTokens: answerTokens, Greedy: true})
	if figures := j.unfounded(reply.Text, sources); err == nil && len(figures) > 0 {
		caveat := "\n\n" + prompts.Fill("caveat", figures)
		j.Log.Add(event.Event{Type: event.Delta, Text: caveat})
		reply.Text, reply.Finish = reply.Text+caveat, inference.GaveUp
	}
	return reply, err
}

// compose has the model write a file's text, and once more if that has figures that it did not read.
func (j *job) compose(ctx context.Context, target string, sources []source) (content string, err error) {
	messages := conversation(prompts.Fill("writer", j.Rules), j.question(sources)...)
	var figures []string
	for try := range 2 {
		if content, err = j.block(ctx, messages, prompts.Fill("content", map[string]any{"Target": target, "Append": target != j.output}), try); err != nil {
			return "", err
		} else if content == "" {
			return "", cannot(prompts.Fill("no_content", target))
		}
		if figures = j.unfounded(content, sources); len(figures) == 0 || len(sources)+len(j.known) == 0 {
			return content, nil
		}
	}
	return "", cannot(prompts.Fill("invented", map[string]any{"Target": target, "Figures": figures}))
}

// composeEach has the model write one line for each source, with no other in sight.
func (j *job) composeEach(ctx context.Context, target string, sources []source) (string, error) {
	var lines, first []string // the first line shows the form of the rest
	for _, s := range sources {
		question := prompts.Fill("one_of_many", map[string]any{"Text": s.Text, "Request": j.request})
		if request.Excluding.In(j.words) {
			rule := prompts.Fill("rule", []string{s.Text, request.Excluding.After(j.request)})
			if verdict, err := j.ask(ctx, inference.Request{Messages: []inference.Message{{Role: inference.User, Text: rule}}, Choices: []string{"Yes", "No"}}); err != nil {
				return "", err
			} else if verdict.Text == "Yes" != request.Only.In(j.words) {
				continue
			}
		}
		reply, err := j.ask(ctx, inference.Request{Messages: taught("extract", append(first, question)...), Stop: []string{"\n"}, MaxTokens: 80})
		line := strings.TrimSpace(reply.Text)
		if first == nil {
			first = []string{question, line}
		}
		if err != nil {
			return "", err
		} else if figures := j.unfounded(line, []source{s}); len(figures) > 0 {
			return "", cannot(prompts.Fill("invented", map[string]any{"Target": target, "Figures": figures}))
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		return "", cannot(prompts.Fill("no_content", target))
	}
	return strings.Join(lines, "\n"), nil
}

package guided

import (
	"context"
	"strings"

	"hearth/inference"
	"hearth/internal/request"
)

// mails reports whether the request orders an e-mail to one address. With more, some may belong in its text.
func (j *job) mails() bool {
	return j.offers("send_email") && len(request.Recipients(j.request)) == 1 && len(j.inputs) <= 1
}

// mail has the model write the letter and sends it, since a weak one, left to itself, only drafts. A file that is named is attached.
func (j *job) mail(ctx context.Context) (inference.Reply, error) {
	letter, err := j.ask(ctx, inference.Request{Messages: conversation(prompts.Fill("letter", j.Rules), j.request), Prefill: "Subject:", MaxTokens: contentTokens})
	if err != nil {
		return inference.Reply{}, err
	}
	subject, text, _ := strings.Cut(strings.TrimSpace(letter.Text), "\n")
	result, err := j.call(ctx, "send_email", map[string]string{
		"to": request.Recipients(j.request)[0], "subject": subject, "text": strings.TrimSpace(text), "attach": strings.Join(j.inputs, ""),
	})
	return inference.Reply{Text: result.Text}, err
}

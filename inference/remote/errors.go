package remote

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"hearth/inference"
)

// Failures of a reply that had begun.
var (
	errCut     = errors.New("the connection closed early")
	errStalled = errors.New("the server fell silent")
	errGarbled = errors.New("the answer is not a chat completion")
)

// Servers share no error codes, so these kinds are told by their wording.
var (
	aboutWindow   = regexp.MustCompile(`(?i)context[ _](length|size|window)|exceed_context|n_ctx|maximum model length|(prompt|input) is too long`)
	aboutBudget   = regexp.MustCompile(`(?i)max_tokens|in the completion|output tokens`)
	aboutCall     = regexp.MustCompile(`(?i)(parse|parsing) (the )?tool[ _]call`)
	aboutTools    = regexp.MustCompile(`(?i)\btools?(\b|_)|function[ _]?call|jinja|\broles?\b`)
	aboutSystem   = regexp.MustCompile(`(?i)system (role|message|prompt)|only user and assistant|roles must alternate`)
	aboutModel    = regexp.MustCompile(`(?i)model`)
	aboutUsage    = regexp.MustCompile(`stream_options|include_usage`)
	aboutSampling = regexp.MustCompile(`Unsupported (parameter|value): '(max_tokens|temperature|stop)'`)
	aboutHaste    = regexp.MustCompile(`reasoning|chat_template_kwargs`)
)

// refusal is an error that the server reported.
type refusal struct {
	status     int // 200 if it came in the stream
	body       []byte
	retryAfter time.Duration
}

func (r *refusal) Error() string { return fmt.Sprintf("HTTP %d", r.status) }

// is reports whether the error is of the kind that wording describes.
func (r *refusal) is(wording *regexp.Regexp) bool {
	if r.status == http.StatusTooManyRequests || r.status > http.StatusNotImplemented {
		return false
	}
	return wording.Match(r.body)
}

// transient reports whether the same request may succeed later.
func (r *refusal) transient() bool {
	if r.is(aboutWindow) || r.is(aboutCall) || r.status == http.StatusNotImplemented {
		return false
	}
	return r.status == http.StatusTooManyRequests || r.status == http.StatusRequestTimeout || r.status >= 500
}

// message digs the server's own sentence out of the shapes in which it comes.
func message(body []byte) string {
	var text string
	var object struct{ Error, Message, Detail json.RawMessage }
	switch {
	case json.Unmarshal(body, &text) == nil:
		return text
	case json.Unmarshal(body, &object) == nil:
		for _, inner := range []json.RawMessage{object.Message, object.Error, object.Detail} {
			if inner != nil {
				return message(inner)
			}
		}
	case strings.HasPrefix(strings.TrimSpace(string(body)), "<"):
		return "" // a proxy's web page
	}
	return string(body)
}

// untrusted reports whether err is a failure to set up TLS.
func untrusted(err error) bool {
	_, bad := errors.AsType[*tls.CertificateVerificationError](err)
	return bad || errors.Is(err, http.ErrSchemeMismatch)
}

// explain turns a failure into one sentence for the user.
func (m *Model) explain(err error) error {
	if r, ok := errors.AsType[*refusal](err); ok {
		return m.explainRefusal(r)
	}
	s := m.server
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // without the URL, whose query may hold a secret
	}
	failed, _ := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, errStalled):
		return fmt.Errorf("%s sent nothing for %.0f minutes; check that it is still working, then try again", s, stallTimeout.Minutes())
	case errors.Is(err, errCut):
		return fmt.Errorf("%s closed the connection before the reply was complete; check its log, then try again", s)
	case errors.Is(err, errGarbled):
		return fmt.Errorf("%s did not answer in the OpenAI chat protocol; check the address given to --base-url", s)
	case untrusted(err):
		return fmt.Errorf("no secure connection could be made to %s (%w); check its certificate, or whether --base-url should begin with http://", s, err)
	case failed != nil && failed.Op == "dial", errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("nothing answers at %s; start the server there, or correct --base-url", s.root.Host)
	}
	return fmt.Errorf("%s cannot be reached (%s); check that it is running, then try again", s, s.excerpt(err.Error()))
}

func (m *Model) explainRefusal(r *refusal) error {
	s := m.server
	said := cmp.Or(s.excerpt(message(r.body)), http.StatusText(r.status))
	switch {
	case r.status == http.StatusUnauthorized && s.key == "":
		return fmt.Errorf("%s wants an API key; set HEARTH_API_KEY to it", s)
	case r.status == http.StatusUnauthorized, r.status == http.StatusForbidden:
		return fmt.Errorf("%s refused access (%s); check the key in HEARTH_API_KEY", s, said)
	case r.is(aboutWindow), r.status == http.StatusRequestEntityTooLarge:
		return m.windowFull()
	case r.status == http.StatusNotFound && r.is(aboutModel):
		choice := "name one that it has with --model"
		if len(m.offers) > 0 {
			choice += " (" + s.excerpt(strings.Join(m.offers, ", ")) + ")"
		}
		return fmt.Errorf("%s has no model called %q; %s", s, m.info.Name, choice)
	case r.status == http.StatusNotFound, r.status == http.StatusMethodNotAllowed:
		return m.explain(errGarbled)
	case r.retryAfter > maxWait:
		return fmt.Errorf("%s is busy (%s); try again in %s", s, said, r.retryAfter.Round(time.Second))
	case r.status == http.StatusOK:
		return fmt.Errorf("%s failed in mid-reply (%s); check its log, then try again", s, said)
	}
	return fmt.Errorf("%s answered HTTP %d (%s); check its log, then try again", s, r.status, said)
}

func (m *Model) windowFull() error {
	return fmt.Errorf("%w on %s; start a new conversation, or %s",
		inference.ErrWindowFull, m.server, cmp.Or(m.traits.widen, "give the model a larger context there"))
}

// excerpt makes a server's words fit to quote: short, on one line, without the key.
func (s server) excerpt(text string) string {
	if s.key != "" {
		text = strings.ReplaceAll(text, s.key, "[key]")
	}
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' }), " ")
	return strings.TrimSuffix(fmt.Sprintf("%.200s", strings.ToValidUTF8(text, "?")), ".")
}

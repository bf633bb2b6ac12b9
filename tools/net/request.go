package net

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"hearth/internal/plain"
	"hearth/tools"
)

// requester calls the hosts that the user has allowed, and no others.
type requester struct {
	client  http.Client
	allowed []string
}

type requestArgs struct {
	Method  string   `json:"method"`
	URL     string   `json:"url"`
	Body    string   `json:"body,omitempty"`
	Headers []string `json:"headers,omitempty" jsonschema:"each like Accept: text/csv"`
}

func (r requester) prepare(_ context.Context, args requestArgs) (tools.Action, error) {
	address, err := url.Parse(args.URL)
	if err != nil || address.Host == "" {
		return tools.Action{}, tools.Errorf(tools.BadArguments, "url must start with http:// or https://")
	}
	host := address.Host
	if address.Port() == "" {
		host += cmp.Or(map[string]string{"http": ":80"}[address.Scheme], ":443")
	}
	if !slices.ContainsFunc(r.allowed, func(a string) bool { return strings.EqualFold(a, host) }) {
		return tools.Action{}, tools.Errorf(tools.Blocked, "the user has not allowed requests to that host, and can with --allow-host %s. visit_url reads public pages", host)
	}
	return tools.Action{
		Summary: "Send " + args.Method + " to " + args.URL, Preview: &tools.Display{Text: strings.TrimSpace(strings.Join(args.Headers, "\n") + "\n\n" + args.Body)},
		Effects: tools.Effects{Fetch: &args.URL, Irreversible: args.Method != http.MethodGet || args.Body != "" || len(args.Headers) > 0},
		Run:     func(ctx context.Context, _ int) (tools.Result, error) { return r.send(ctx, args) },
	}, nil
}

// send fails with no kind that the healer would try again, since a request may have been carried out all the same.
func (r requester) send(ctx context.Context, args requestArgs) (tools.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, args.Method, args.URL, strings.NewReader(args.Body))
	if err != nil {
		return tools.Result{}, err
	}
	if json.Valid([]byte(args.Body)) {
		request.Header.Set("Content-Type", "application/json")
	}
	for _, header := range args.Headers {
		name, value, _ := strings.Cut(header, ":")
		request.Header.Set(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	r.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := r.client.Do(request)
	if err != nil {
		return tools.Result{}, tools.Errorf(tools.Other, "%w", err)
	}
	defer response.Body.Close()
	data, _, _ := readUpTo(response.Body, maxPageBytes)                     // the status says what matters
	text, _, _ := plain.DecodeAs(data, response.Header.Get("Content-Type")) // likewise
	result := tools.Result{Text: strings.TrimSpace(fmt.Sprintf("HTTP %s %s\n%s", response.Status, response.Header.Get("Location"), text)), Labels: tools.FromFiles}
	if response.StatusCode >= http.StatusBadRequest {
		result.Fault = tools.Other
	}
	return result, nil
}

package messenger

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"hearth/internal/egress"
	"hearth/internal/passage"
)

// client is not the default one, whose record of requests would hold the secrets that both services put in the path.
var client = &http.Client{
	Timeout: time.Minute, Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: time.Minute},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Refusal is a service's answer to a request that it did not carry out.
type Refusal struct {
	Status int
	Reason string
}

func (r Refusal) Error() string { return fmt.Sprintf("%.300s (HTTP %d)", r.Reason, r.Status) }

// post sends JSON and reads the answer into reply. It tries again only when told to wait, which proves that nothing was delivered.
// The record of requests gets detail in place of the path, and an empty one leaves no record.
func post(ctx context.Context, address, detail string, body, reply any) error {
	const tries, longest = 4, time.Minute
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	for try := 1; ; try++ {
		status, answer, err := exchange(ctx, address, detail, data)
		if failure, ok := errors.AsType[*url.Error](err); ok {
			return failure.Err // without the address
		} else if err != nil {
			return err
		} else if status == http.StatusOK {
			return json.Unmarshal(answer, reply)
		}
		var told struct { // Discord's fields, then Telegram's
			Message     string
			RetryAfter  float64 `json:"retry_after"`
			Description string
			Parameters  struct {
				RetryAfter float64 `json:"retry_after"`
			}
		}
		_ = json.Unmarshal(answer, &told) // a gateway answers in HTML
		wait := time.Duration(max(told.RetryAfter, told.Parameters.RetryAfter) * float64(time.Second))
		if status != http.StatusTooManyRequests || wait == 0 || wait > longest || try == tries {
			return Refusal{status, cmp.Or(told.Description, told.Message, http.StatusText(status))}
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func exchange(ctx context.Context, address, detail string, data []byte) (status int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(data))
	if err != nil {
		return 0, nil, err
	}
	if request.Header.Set("Content-Type", "application/json"); detail != "" {
		egress.Record(request.Method, request.URL.Host, detail)
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(io.LimitReader(response.Body, 8<<20))
	return response.StatusCode, answer, err
}

// inParts sends text as messages of at most size bytes, and so of no more characters however a service counts them.
func inParts(text string, size int, send func(part string, last bool) error) error {
	const most = 10
	parts := passage.Split(strings.TrimSpace(text), size)
	if len(parts) > most {
		return fmt.Errorf("the text would take %d messages, and the limit is %d; send less", len(parts), most)
	}
	for i, part := range parts {
		if strings.TrimSpace(part) == "" {
			continue // both services refuse it
		}
		if err := send(part, i == len(parts)-1); err != nil && i > 0 {
			return fmt.Errorf("only %d of its %d parts were sent: %w", i, len(parts), err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

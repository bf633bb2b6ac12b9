package net

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"hearth/internal/document"
	"hearth/internal/plain"
	"hearth/tools"
)

const maxDocumentBytes = 32 << 20

type visitor struct {
	client    *http.Client
	documents *document.Reader
}

type visitArgs struct {
	URL   string `json:"url"`
	Query string `json:"query,omitempty"`
	Part  int    `json:"part,omitempty"`
}

// bareSite is an address without its scheme. A name such as notes.md is left for the guard to call a file.
var bareSite = regexp.MustCompile(`^(www\.[\w.-]+|[\w-]+(\.[\w-]+)*\.(com|org|net|edu|gov|info|io|dev|vn|cn|ru|de|fr|uk|eu|jp))(/|$)`)

func (v visitor) visit(_ context.Context, args visitArgs) (tools.Action, error) {
	address := strings.TrimSpace(args.URL)
	if bareSite.MatchString(address) {
		address = "https://" + address
	}
	return tools.Action{
		Summary: "Visit " + address,
		Effects: tools.Effects{Fetch: &address},
		Run: func(ctx context.Context, budget int) (tools.Result, error) {
			text, note, err := v.read(ctx, address)
			if err != nil {
				return tools.Result{}, fmt.Errorf("cannot read %s: %w", address, err)
			}
			text = cmp.Or(strings.TrimSpace(text), "[The page has no text. It may need JavaScript.]")
			result, err := tools.Excerpt("visit_url", text, args.Query, args.Part, budget-len(note))
			result.Text, result.Labels = result.Text+note, fromWeb
			return result, err
		},
	}, nil
}

func (v visitor) read(ctx context.Context, address string) (text, note string, err error) {
	fetching, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	response, err := get(fetching, v.client, address)
	if err != nil {
		return "", "", err
	}
	defer response.Body.Close()
	body := bufio.NewReader(response.Body)
	start, _ := body.Peek(512) // a failure shows again when the rest is read
	declared, sniffed, name := response.Header.Get("Content-Type"), http.DetectContentType(start), response.Request.URL.Path

	if sniffed == "application/pdf" || sniffed == "application/zip" && slices.Contains([]string{".docx", ".xlsx", ".pptx"}, strings.ToLower(path.Ext(name))) {
		data, more, err := readUpTo(body, maxDocumentBytes)
		if more {
			err = tools.Errorf(tools.TooLarge, "it is over the limit of %d MB for a document", maxDocumentBytes>>20)
		}
		if err == nil {
			text, err = v.documents.Text(ctx, name, data)
		}
		return text, "", err
	}
	if !strings.HasPrefix(sniffed, "text/") && !strings.HasPrefix(declared, "text/") {
		return "", "", tools.Errorf(tools.Unreadable, "it is not a page or a document, but %s", sniffed)
	}
	data, more, err := readUpTo(body, maxPageBytes)
	if err != nil {
		return "", "", err
	}
	if more {
		note = fmt.Sprintf("\n[Only the first %d MB of the page was read.]", maxPageBytes>>20)
	}
	if items, ok := document.Feed(data); ok {
		return items, note, nil
	}
	if text, _, err = plain.DecodeAs(data, declared); err == nil && strings.Contains(cmp.Or(declared, sniffed), "html") {
		text, err = document.MainText(text, response.Request.URL)
	}
	return text, note, err
}

package chrome

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"hearth/internal/passage"
	"hearth/tools"
)

//go:embed page.js
var describePage string

// view is what page.js returns.
type view struct {
	Address  string `json:"address"`
	Title    string `json:"title"`
	Text     string `json:"text"`
	Controls []struct {
		Kind  string `json:"kind"`
		Words string `json:"words"`
		State string `json:"state"`
	} `json:"controls"`
}

// find returns the index of the one control that target gives by its number or its words, or -1.
func (v view) find(target string, field bool) int {
	if n, err := strconv.Atoi(strings.Trim(target, "[]# ")); err == nil && n > 0 && n <= len(v.Controls) {
		return n - 1
	}
	for _, matches := range []func(string, string) bool{strings.EqualFold, strings.Contains} {
		var found []int
		for i, c := range v.Controls {
			if (c.Kind == "field") == field && matches(passage.Fold(c.Words), passage.Fold(target)) {
				found = append(found, i)
			}
		}
		if len(found) == 1 {
			return found[0]
		}
	}
	return -1
}

func (v view) list(query string, size int) (text string) {
	for _, wanted := range []bool{true, false} { // fields, buttons and what was asked for come before the many links
		for i, c := range v.Controls {
			first := c.Kind != "link" || query != "" && strings.Contains(passage.Fold(c.Words), passage.Fold(query))
			if line := fmt.Sprintf("\n[%d] %s: %s%s", i+1, c.Kind, c.Words, c.State); first == wanted && len(text)+len(line) < size {
				text += line
			}
		}
	}
	return text
}

func (t *tab) address() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.shown.Address
}

// describe puts the words of a control beside its number, for a person who is asked.
func (t *tab) describe(target string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, err := strconv.Atoi(target); err == nil && t.shown.find(target, false) >= 0 {
		target = t.shown.Controls[t.shown.find(target, false)].Words
	}
	return strconv.Quote(target)
}

// goTo opens address, if one is given and the action is not one more on the same page. The page must then be the one that was judged.
func (t *tab) goTo(ctx context.Context, address, judged string, acts bool) error {
	if address != "" && (!acts || strings.TrimSuffix(address, "/") != strings.TrimSuffix(t.shown.Address, "/")) {
		t.refused.Store(nil)
		response, err := chromedp.Run(ctx, chromedp.NavigateResponse(address))
		switch refused := t.refused.Load(); {
		case refused != nil && (err != nil || response != nil && response.Status == http.StatusBadGateway):
			return tools.Errorf(tools.Blocked, "%w", *refused)
		case err != nil:
			return tools.Errorf(tools.Unavailable, "cannot open %s: %w", address, err)
		case response != nil && response.Status >= http.StatusBadRequest:
			return tools.Errorf(tools.NotFound, "the server answered HTTP %d", response.Status)
		}
		return t.settle(ctx)
	}
	if now, err := chromedp.Run(ctx, chromedp.Location()); err != nil || acts && address == "" && now != judged {
		return tools.Errorf(tools.BadArguments, "the page is no longer %s; read it again", judged)
	}
	return nil
}

// settle waits until the page's text has stopped changing, for a few seconds at most.
func (t *tab) settle(ctx context.Context) (err error) {
	const pause, looks = 400 * time.Millisecond, 12
	before := ""
	for range looks {
		if err := chromedp.Do(ctx, chromedp.Sleep(pause)); err != nil {
			return err
		}
		var now view
		if now, err = chromedp.Run(ctx, chromedp.Evaluate[view](describePage)); err != nil {
			continue // another page is loading
		}
		if t.shown = now; now.Text == before && before != "" {
			break
		}
		before = now.Text
	}
	return err
}

func (t *tab) read(ctx context.Context, query string, budget int) (text string, err error) {
	if t.shown, err = chromedp.Run(ctx, chromedp.Evaluate[view](describePage)); err != nil {
		return "", err
	}
	heading, controls := fmt.Sprintf("%s (%.200s)\n", t.shown.Title, t.shown.Address), t.shown.list(query, budget/3)
	room := budget - len(heading) - len(controls) - tools.NoteBytes
	if text = t.shown.Text; len(text) > room {
		if text, _ = passage.Matching(t.shown.Text, query, room); text == "" {
			text = passage.Split(t.shown.Text, room)[0]
		}
		text += "\n[The page has more. Read with text to find other words in it.]"
	}
	return heading + text + "\n" + controls, nil
}

func (t *tab) act(ctx context.Context, target string, types bool, text string) error {
	i := t.shown.find(target, types)
	if i < 0 {
		return tools.Errorf(tools.BadArguments, "no one control is %q; give a number:%s", target, t.shown.list(target, 1000))
	}
	control := fmt.Sprintf("window.hearthControls[%d]", i)
	quoted, _ := json.Marshal(text)                                                 // a string never fails
	script := `(e => { e.removeAttribute("target"); setTimeout(() => e.click()) })` // in this tab, and after the call has returned
	if types {
		script = `(e => { e.focus(); if (!e.options) return document.execCommand("selectAll"), void document.execCommand("insertText", false, ` + string(quoted) + `);
			const i = [...e.options].findIndex(o => o.text.trim().toLowerCase() === ` + string(quoted) + `.toLowerCase());
			if (i < 0) return "the choices are " + [...e.options].map(o => o.text).join(", ");
			e.selectedIndex = i; e.dispatchEvent(new Event("change", {bubbles: true})) })`
	}
	switch refusal, err := chromedp.Run(ctx, chromedp.Evaluate[string](script+"("+control+`) ?? ""`)); {
	case err != nil:
		return tools.Errorf(tools.BadArguments, "that did not work (%w); read the page again", err)
	case refusal != "":
		return tools.Errorf(tools.BadArguments, "%s", refusal)
	}
	return t.settle(ctx)
}

// dismissDialogs says no to each alert and confirmation, which would hang the page.
func dismissDialogs(ctx context.Context) {
	for _, err := range chromedp.Events(ctx, page.JavascriptDialogOpening) {
		if err != nil {
			return
		}
		_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{}) // then the call's time runs out
	}
}

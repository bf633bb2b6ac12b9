// Package browser drives a real Chromium, for tests.
package browser

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// programs are the names under which Chromium is looked for on PATH.
var programs = []string{"chromium", "chromium-browser", "google-chrome", "chrome"}

// Tab is a browser's tab. Its methods fail the test in place of returning errors.
type Tab struct {
	// Patience is how long one call may take.
	Patience time.Duration

	t   testing.TB
	ctx context.Context
}

// Open starts a headless Chromium with an empty profile, which ends with the
// test. The test fails if there is none on PATH, and if a script of the page throws.
func Open(t testing.TB, more ...chromedp.ExecAllocatorOption) *Tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(find(t)),
		chromedp.WindowSize(1280, 860),
		chromedp.DisableGPU,
		chromedp.Flag("accept-lang", "en"),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		// Chromium refuses to start its sandbox as root.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	options = append(options, more...)
	// Not t.Context, which ends before the browser can be closed in good order.
	ctx, free := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(free)
	ctx, cancel := chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("Chromium did not start: %v", err)
	}
	console, drained := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(drained)
		for message, err := range console {
			if err != nil {
				return
			}
			if message.IsException() {
				t.Errorf("the page threw at %s:%d: %s", message.URL, message.Line+1, message.Text)
			}
		}
	}()
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx) // If it does not close, it is killed.
		<-drained
	})
	return &Tab{Patience: 30 * time.Second, t: t, ctx: ctx}
}

func find(t testing.TB) string {
	t.Helper()
	for _, name := range programs {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatalf("this test needs Chromium, and none of %s is on PATH; install it", strings.Join(programs, ", "))
	return ""
}

// Run runs action in tab and returns its result.
func Run[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	result, err := try(tab, action)
	if err != nil {
		shown, _ := try(tab, chromedp.Evaluate[string]("document.body.innerText"))
		tab.t.Fatalf("%v; the page shows:\n%.2000s", err, shown)
	}
	return result
}

func try[T any](tab *Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(tab.ctx, tab.Patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// Do runs steps in order.
func (tab *Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	Run(tab, chromedp.Steps(steps...))
}

// Visit loads url.
func (tab *Tab) Visit(url string) {
	tab.t.Helper()
	tab.Do(chromedp.Navigate(url))
}

// Type presses keys in the element that a CSS selector finds, once it is
// visible. A newline at their end is the Enter key.
func (tab *Tab) Type(selector, keys string) {
	tab.t.Helper()
	tab.Wait(selector, "")
	keys, enter := strings.CutSuffix(keys, "\n")
	tab.Do(chromedp.SendKeys(chromedp.CSS(selector), keys))
	if enter {
		tab.Do(pressEnter)
	}
}

// pressEnter is a real key press. That of SendKeys types a line break even when
// the page has taken the key for itself.
func pressEnter(ctx context.Context, target *chromedp.Target) (chromedp.Void, error) {
	key := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: "Enter", Code: "Enter", Text: "\r", WindowsVirtualKeyCode: 13}
	_, down := cdp.Call(ctx, target, input.DispatchKeyEvent, key)
	key.Type = input.DispatchKeyEventTypeKeyUp
	_, up := cdp.Call(ctx, target, input.DispatchKeyEvent, key)
	return chromedp.Void{}, errors.Join(down, up)
}

// Click clicks the element that a CSS selector finds, once it is visible.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.Wait(selector, "")
	Run(tab, afresh(chromedp.Click(chromedp.CSS(selector))))
}

// afresh tries action again if the page has replaced the document or the element under it.
func afresh[T any](action chromedp.Action[T]) chromedp.Action[T] {
	return func(ctx context.Context, target *chromedp.Target) (T, error) {
		for {
			if result, err := action(ctx, target); err == nil || ctx.Err() != nil || !strings.Contains(err.Error(), "(-32000)") {
				return result, err
			}
		}
	}
}

const visible = `[...document.querySelectorAll(selector)].filter(e => e.checkVisibility())`

// Wait waits until a visible element matches a CSS selector and shows text.
func (tab *Tab) Wait(selector, text string) {
	tab.t.Helper()
	Run(tab, afresh(chromedp.PollFunction[bool](`(selector, text) => `+visible+`.some(e => e.innerText.includes(text))`,
		chromedp.WithPollingArgs(selector, text), chromedp.WithPollingTimeout(0))))
}

// Texts returns the text of each visible element that matches a CSS selector now.
func (tab *Tab) Texts(selector string) []string {
	tab.t.Helper()
	return Run(tab, chromedp.PollFunction[[]string](`selector => `+visible+`.map(e => e.innerText)`, chromedp.WithPollingArgs(selector)))
}

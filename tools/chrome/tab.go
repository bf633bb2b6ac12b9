package chrome

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"hearth/internal/egress"
	"hearth/tools"
)

const (
	patience = 45 * time.Second
	idle     = 10 * time.Minute
)

// tab is a headless browser with an empty profile. It starts when it is first used, and ends when it has been idle.
type tab struct {
	dial egress.Dial
	// refused is the latest connection that the address rules stopped.
	refused atomic.Pointer[error]

	mu    sync.Mutex
	ctx   context.Context
	end   func()
	timer *time.Timer
	// shown is what the model was last told of the page.
	shown view
}

func program() string {
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "chrome", "microsoft-edge", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		os.Getenv("ProgramFiles") + `\Google\Chrome\Application\chrome.exe`, os.Getenv("ProgramFiles(x86)") + `\Microsoft\Edge\Application\msedge.exe`,
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func (t *tab) start() error {
	life, end := context.WithCancel(context.Background())
	proxy, err := egress.Proxy(life, t.dial, func(err error) {
		if errors.Is(err, egress.ErrPrivate) {
			t.refused.Store(&err)
		}
	})
	if err != nil {
		end()
		return err
	}
	ctx, free := chromedp.NewExecAllocator(life, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program()), chromedp.WindowSize(1280, 900), chromedp.DisableGPU, chromedp.ProxyServer(proxy),
		chromedp.Flag("proxy-bypass-list", "<-loopback>"), // or this computer's own addresses would pass the proxy by
		// UDP would pass it by too. Chrome reads the first of these names, and its headless shell the second.
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("force-webrtc-ip-handling-policy", "disable_non_proxied_udp"), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-popup-blocking", false),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium refuses to start its sandbox as root
	)...)
	ctx, cancel := chromedp.NewContext(ctx, chromedp.WithErrorf(func(string, ...any) {}))
	stop := func() { _ = chromedp.Cancel(ctx); cancel(); free(); end() } // if it does not close, it is killed
	if err = chromedp.Do(ctx); err == nil {
		_, err = chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "deny"})
	}
	if err != nil {
		stop()
		return fmt.Errorf("the browser did not start: %w", err)
	}
	go dismissDialogs(ctx)
	t.ctx, t.end, t.timer = ctx, stop, time.AfterFunc(idle, t.close)
	return nil
}

// use runs work with the browser's context, for one call at a time. A browser that hangs or dies is started afresh for the next.
func (t *tab) use(parent context.Context, work func(context.Context) error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ctx == nil {
		if err := t.start(); err != nil {
			return err
		}
	}
	t.timer.Reset(idle)
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	defer context.AfterFunc(parent, cancel)()
	err := work(ctx)
	if err == nil || ctx.Err() == nil {
		return err
	}
	if t.stop(); parent.Err() != nil {
		return parent.Err()
	}
	return tools.Errorf(tools.Other, "the page gave no answer within %v, so the browser was closed", patience)
}

func (t *tab) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stop()
}

func (t *tab) stop() {
	if t.ctx != nil {
		t.timer.Stop()
		t.end()
		t.ctx, t.shown = nil, view{}
	}
}

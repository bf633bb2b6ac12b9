// Package chrome is the pack that works a real Chromium, for pages that need JavaScript, clicks or typing.
package chrome

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"hearth/internal/egress"
	"hearth/internal/workspace"
	"hearth/tools"
)

// Pack returns the browser, which makes every connection through dial. Screenshots are saved in ws.
func Pack(ws *workspace.Workspace, dial egress.Dial) []tools.Tool {
	p := pack{ws, &tab{dial: dial}}
	return []tools.Tool{tools.New("browser", "Work a real web browser, for pages with JavaScript, buttons or forms.", p.prepare).
		OnDemand("browser").OneOf("action", "open", "read", "click", "type", "screenshot").WithClose(p.tab.close)}
}

type pack struct {
	ws  *workspace.Workspace
	tab *tab
}

type browserArgs struct {
	Action string `json:"action"`
	URL    string `json:"url,omitempty" jsonschema:"to go to first"`
	Target string `json:"target,omitempty" jsonschema:"the number or words of a link, button or field"`
	Text   string `json:"text,omitempty" jsonschema:"to type, or to find when reading"`
	Path   string `json:"path,omitempty" jsonschema:"a .png file, for screenshot"`
}

func (p pack) prepare(ctx context.Context, args browserArgs) (tools.Action, error) {
	if program() == "" {
		return tools.Action{}, tools.Errorf(tools.Blocked, "no Chromium, Chrome or Edge is installed; the user can install one, such as the package chromium. visit_url needs none")
	}
	page, acts := cmp.Or(args.URL, p.tab.address()), args.Action == "click" || args.Action == "type"
	if page == "" || acts && args.Target == "" {
		return tools.Action{}, tools.Errorf(tools.BadArguments, "give url if no page is open, and target to click or type")
	}
	action := tools.Action{Summary: fmt.Sprintf("In the browser, %s %s", args.Action, page), Effects: tools.Effects{Site: acts}}
	if acts {
		action.Summary, action.Preview = fmt.Sprintf("In the browser, %s %s on %s", args.Action, p.tab.describe(args.Target), page), &tools.Display{Text: args.Text}
	}
	if args.URL != "" {
		action.Effects.Fetch = &args.URL
	}
	picture := p.ws.Resolve(cmp.Or(args.Path, time.Now().Format("page-20060102-150405.png")))
	if args.Action == "screenshot" {
		if !strings.HasSuffix(strings.ToLower(string(picture)), ".png") {
			return action, tools.Errorf(tools.BadArguments, "path must end in .png")
		}
		action.Effects.Writes = []workspace.Path{picture}
	}
	action.Run = func(ctx context.Context, budget int) (result tools.Result, err error) {
		err = p.tab.use(ctx, func(browser context.Context) (err error) {
			if err := p.tab.goTo(browser, args.URL, page, acts); err != nil {
				return err
			}
			result.Text, err = p.do(ctx, browser, args, picture, budget)
			return err
		})
		result.Labels, result.Volatile, result.Partial = tools.Labels{Untrusted: true}, true, args.Action != "screenshot"
		return result, err
	}
	return action, ctx.Err()
}

func (p pack) do(ctx, browser context.Context, args browserArgs, picture workspace.Path, budget int) (text string, err error) {
	switch args.Action {
	case "screenshot":
		data, err := chromedp.Run(browser, chromedp.CaptureScreenshot())
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("Saved the page as %s.", picture), p.ws.Write(ctx, picture, data)
	case "click", "type":
		if err := p.tab.act(browser, args.Target, args.Action == "type", args.Text); err != nil {
			return "", err
		}
		args.Text = ""
	}
	return p.tab.read(browser, args.Text, budget)
}

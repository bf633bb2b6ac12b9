// Package desktop is the pack that works the Windows desktop. On other systems it is empty.
package desktop

import (
	"context"
	"fmt"
	"strings"
	"time"

	"cmp"

	"hearth/internal/workspace"
	"hearth/tools"
)

// Pack returns the tools. Screenshots are saved in ws. Where they cannot work, they are not offered.
func Pack(ws *workspace.Workspace) []tools.Tool {
	p := pack{ws}
	here := func() bool { return present }
	return []tools.Tool{
		tools.New("window", "Work the windows on the user's screen.", p.window).OnDemand("Windows").Where(here).
			OneOf("action", "list", "focus", "read", "type", "press", "close", "screenshot"),
		tools.New("windows_info", "Read Windows services or a registry key.", info).OnDemand("Windows").Where(here).OneOf("about", "services", "registry"),
		tools.New("powershell", "Run a PowerShell script.", powershell).OnDemand("Windows").Where(here),
	}
}

type pack struct{ ws *workspace.Workspace }

type windowArgs struct {
	Action string `json:"action"`
	Title  string `json:"title,omitempty" jsonschema:"words of the window's title"`
	Text   string `json:"text,omitempty" jsonschema:"to type, or keys to press like ctrl+s"`
}

// window is one on the desktop.
type window struct {
	handle uintptr //nolint:unused // only the code for Windows has it
	title  string
}

func (p pack) window(_ context.Context, args windowArgs) (tools.Action, error) {
	all, err := listWindows()
	if err != nil {
		return tools.Action{}, err
	}
	var titles []string
	var matching []window
	for _, w := range all {
		if titles = append(titles, w.title); args.Title != "" && strings.Contains(strings.ToLower(w.title), strings.ToLower(args.Title)) {
			matching = append(matching, w)
		}
	}
	switch {
	case args.Action == "list":
		return looking("List the open windows", func() (string, error) { return cmp.Or(strings.Join(titles, "\n"), "No window is open."), nil }), nil
	case args.Action == "screenshot":
		return p.screenshot(), nil
	case len(matching) != 1:
		return tools.Action{}, tools.Errorf(tools.BadArguments, "%d windows have %q in their title; list them, and give words that only one has", len(matching), args.Title)
	}
	w := matching[0]
	action := looking(fmt.Sprintf("In the window %q: %s", w.title, args.Action), func() (string, error) { return w.do(args.Action, args.Text) })
	action.Preview, action.Effects.Irreversible = &tools.Display{Text: args.Text}, args.Action != "focus" && args.Action != "read"
	return action, nil
}

func looking(summary string, look func() (string, error)) tools.Action {
	return tools.Action{Summary: summary, Effects: tools.Effects{Desktop: true}, Run: func(context.Context, int) (tools.Result, error) {
		text, err := look()
		return tools.Result{Text: text, Labels: tools.FromFiles, Volatile: true}, err
	}}
}

func (p pack) screenshot() tools.Action {
	picture := p.ws.Resolve(time.Now().Format("screen-20060102-150405.png"))
	return tools.Action{Summary: "Take a picture of the screen", Effects: tools.Effects{Desktop: true, Writes: []workspace.Path{picture}}, Run: func(ctx context.Context, _ int) (tools.Result, error) {
		data, err := capture()
		if err != nil {
			return tools.Result{}, err
		}
		return tools.Result{Text: fmt.Sprintf("Saved the screen as %s.", picture)}, p.ws.Write(ctx, picture, data)
	}}
}

type infoArgs struct {
	About string `json:"about"`
	Name  string `json:"name,omitempty" jsonschema:"words of a service's name, or a key like HKCU\\Software"`
}

func info(_ context.Context, args infoArgs) (tools.Action, error) {
	read := services
	if args.About == "registry" {
		read = registryKey
	}
	return looking(strings.TrimSpace("Read the "+args.About+" "+args.Name), func() (string, error) { return read(args.Name) }), nil
}

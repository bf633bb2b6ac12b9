package system

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/atotto/clipboard"
	"github.com/pkg/browser"

	"hearth/internal/workspace"
	"hearth/tools"
)

type clipboardArgs struct {
	Text string `json:"text,omitempty"`
}

func useClipboard(_ context.Context, args clipboardArgs) (tools.Action, error) {
	if clipboard.Unsupported {
		return tools.Action{}, tools.Errorf(tools.Blocked, "no clipboard program is installed; the user can install wl-clipboard, or xclip for X11")
	}
	if args.Text == "" {
		return tools.Action{Summary: "Read the clipboard", Effects: tools.Effects{Desktop: true}, Run: func(context.Context, int) (tools.Result, error) {
			text, err := clipboard.ReadAll()
			return tools.Result{Text: cmp.Or(text, "[The clipboard holds no text.]"), Labels: tools.FromFiles, Volatile: true}, err
		}}, nil
	}
	return tools.Action{Summary: "Copy this to the clipboard", Preview: &tools.Display{Text: args.Text}, Effects: tools.Effects{Desktop: true}, Run: func(context.Context, int) (tools.Result, error) {
		return tools.Result{Text: "Copied to the clipboard."}, clipboard.WriteAll(args.Text)
	}}, nil
}

type notifyArgs struct {
	Text string `json:"text"`
}

func notify(_ context.Context, args notifyArgs) (tools.Action, error) {
	return tools.Action{Summary: "Show a notification", Run: func(ctx context.Context, _ int) (tools.Result, error) {
		return tools.Result{Text: "The notification was sent to the desktop."}, Notify(ctx, args.Text)
	}}, nil
}

const balloon = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing
$icon = New-Object System.Windows.Forms.NotifyIcon -Property @{Icon = [System.Drawing.SystemIcons]::Information; Visible = $true}
$icon.ShowBalloonTip(5000, 'Hearth', $env:HEARTH_TEXT, 'Info'); Start-Sleep 5; $icon.Dispose()`

// Notify shows the start of text on the desktop.
func Notify(ctx context.Context, text string) error {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	text = fmt.Sprintf("%.250s", text)
	cmd := exec.CommandContext(ctx, "notify-send", "--", "Hearth", html.EscapeString(text)) // its body is markup
	switch runtime.GOOS {
	case "windows":
		cmd = exec.CommandContext(ctx, "powershell", "-NoProfile", "-NonInteractive", "-Command", balloon)
	case "darwin":
		cmd = exec.CommandContext(ctx, "osascript", "-e", "on run words", "-e", `display notification (item 1 of words) with title "Hearth"`, "-e", "end run", "--", text)
	}
	cmd.Env = append(os.Environ(), "HEARTH_TEXT="+text)
	if out, err := cmd.CombinedOutput(); errors.Is(err, exec.ErrNotFound) {
		return tools.Errorf(tools.Blocked, "%s is not installed; on Linux the user can install libnotify-bin or libnotify", cmd.Args[0])
	} else if err != nil {
		return fmt.Errorf("the desktop took no notification (%w): %.200s", err, out)
	}
	return nil
}

// harmless are the kinds of file that opening shows, and does not run.
var harmless = strings.Fields(".txt .md .log .csv .tsv .json .pdf .docx .xlsx .pptx .odt .ods .odp .png .jpg .jpeg .gif .webp .mp3 .wav .mp4 .zip")

type openArgs struct {
	Path string `json:"path"`
}

func (p pack) open(ctx context.Context, args openArgs) (tools.Action, error) {
	path, _, err := tools.Locate(ctx, p.ws, args.Path)
	return tools.Action{Summary: "Open " + string(path) + " in its program", Effects: tools.Effects{Desktop: true, Reads: []workspace.Path{path}}, Run: func(ctx context.Context, _ int) (tools.Result, error) {
		info, err := p.ws.Stat(ctx, path)
		if err != nil {
			return tools.Result{}, err
		}
		if extension := strings.ToLower(filepath.Ext(info.Name())); !slices.Contains(harmless, extension) && (!info.IsDir() || extension == ".app") {
			return tools.Result{}, tools.Errorf(tools.Blocked, "opening %s might run it; only folders and %s files are opened", path, strings.Join(harmless, " "))
		}
		file := string(path)
		if !path.Outside() {
			file = filepath.Join(p.ws.Dir(), file)
		}
		return tools.Result{Text: fmt.Sprintf("Asked the desktop to open %s.", path)}, launch(file)
	}}, err
}

func init() { browser.Stdout, browser.Stderr = io.Discard, io.Discard }

// launch waits only long enough to see a failure, since some openers last as long as the program that they start.
func launch(file string) error {
	ended := make(chan error, 1)
	go func() { ended <- browser.OpenFile(file) }()
	select {
	case err := <-ended:
		if err != nil {
			return tools.Errorf(tools.Blocked, "no program opened it (%w); on Linux the user needs a desktop, and xdg-utils", err)
		}
	case <-time.After(2 * time.Second):
	}
	return nil
}

// Package phone is the pack that works an Android phone through adb.
package phone

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"hearth/internal/workspace"
	"hearth/tools"
)

// Pack returns phone_control, which is offered only if adb is installed. Screenshots are saved in ws.
func Pack(ws *workspace.Workspace) []tools.Tool {
	return []tools.Tool{tools.New("phone_control", "Work the user's Android phone.", pack{ws}.control).OnDemand("Android phone").Where(func() bool {
		_, err := exec.LookPath("adb")
		return err == nil
	})}
}

type pack struct{ ws *workspace.Workspace }

type controlArgs struct {
	Action string `json:"action" jsonschema:"devices, apps, open, tap, swipe, type, key or screenshot"`
	Value  string `json:"value,omitempty" jsonschema:"a package, x y, x1 y1 x2 y2, text, or a key such as HOME"`
	Device string `json:"device,omitempty"`
}

func (p pack) control(_ context.Context, args controlArgs) (tools.Action, error) {
	command := tools.Phone{Action: strings.ToLower(strings.TrimSpace(args.Action)), Value: args.Value, Device: args.Device}
	if command.Action != "type" {
		command.Value = strings.Join(strings.Fields(strings.ReplaceAll(command.Value, ",", " ")), " ")
	}
	action := tools.Action{Summary: strings.TrimSpace("On the phone: " + command.Action + " " + command.Value), Effects: tools.Effects{Phone: &command}}
	picture := p.ws.Resolve(time.Now().Format("phone-20060102-150405.png"))
	if command.Action == "screenshot" {
		action.Effects.Writes = []workspace.Path{picture}
	}
	action.Run = func(ctx context.Context, _ int) (tools.Result, error) {
		result := tools.Result{Labels: tools.Labels{Untrusted: true}, Volatile: true}
		out, err := adb(ctx, command)
		switch {
		case err != nil:
		case command.Action != "screenshot":
			result.Text = cmp.Or(strings.TrimSpace(strings.NewReplacer("package:", "", "\r", "").Replace(string(out))), "Done.")
		case !bytes.HasPrefix(out, []byte("\x89PNG")):
			err = fmt.Errorf("the phone gave no picture (%.200s); it may be locked, or the app forbids it", bytes.TrimSpace(out))
		default:
			result.Text, err = "Saved the screen as "+string(picture)+".", p.ws.Write(ctx, picture, out)
		}
		return result, err
	}
	return action, nil
}

func adb(ctx context.Context, command tools.Phone) ([]byte, error) {
	if _, err := exec.LookPath("adb"); err != nil {
		return nil, tools.Errorf(tools.Unavailable, "adb is not installed; the user can get it with Android's platform tools")
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "adb")
	if command.Device != "" {
		cmd.Args = append(cmd.Args, "-s", command.Device)
	}
	cmd.Args = append(cmd.Args, arguments(command)...)
	var out, problem bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &out, &problem, time.Second // the server that adb starts can hold its pipes
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return nil, fmt.Errorf("adb failed (%w): %.300s. The phone must be connected and unlocked, with USB debugging allowed",
			cmp.Or(ctx.Err(), err), strings.TrimSpace(problem.String()+out.String()))
	}
	return out.Bytes(), nil
}

// arguments returns adb's, for a command that the guard has found valid.
func arguments(c tools.Phone) []string {
	switch c.Action {
	case "apps":
		return []string{"shell", "pm list packages -3"}
	case "open":
		return []string{"shell", "monkey -p " + quote(c.Value) + " -c android.intent.category.LAUNCHER 1"}
	case "tap", "swipe":
		line := []string{"input", c.Action}
		for number := range strings.FieldsSeq(c.Value) {
			line = append(line, quote(number))
		}
		return []string{"shell", strings.Join(line, " ")}
	case "key":
		return []string{"shell", "input keyevent " + quote("KEYCODE_"+strings.TrimPrefix(strings.ToUpper(c.Value), "KEYCODE_"))}
	case "type":
		// Android reads %s as a space and has no escape for it, so such a text is typed in pieces.
		var lines []string
		for piece := range strings.SplitSeq(strings.ReplaceAll(c.Value, "%s", "%\x00s"), "\x00") {
			lines = append(lines, "input text "+quote(strings.ReplaceAll(piece, " ", "%s")))
		}
		return []string{"shell", strings.Join(lines, " && ")}
	case "screenshot":
		return []string{"exec-out", "screencap -p"}
	}
	return []string{"devices", "-l"}
}

// quote makes text one word for the phone's shell, to which adb passes its arguments as they are.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

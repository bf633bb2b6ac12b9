package desktop

import (
	"context"
	"encoding/base64"
	"os/exec"
	"strings"
	"time"

	"hearth/internal/sandbox"
	"hearth/tools"
)

type scriptArgs struct {
	Script string `json:"script"`
}

// powershell is there to reach the system, so it is not confined, and asks every time.
func powershell(_ context.Context, args scriptArgs) (tools.Action, error) {
	program, err := exec.LookPath("powershell")
	if err != nil || !present {
		return tools.Action{}, tools.Errorf(tools.Blocked, "Windows PowerShell is not installed; it comes with Windows")
	}
	// -EncodedCommand would have errors written as XML. The last line keeps a failure's exit status.
	script := "$ProgressPreference = 'SilentlyContinue'; [Console]::OutputEncoding = [Text.Encoding]::UTF8\n" + args.Script + "\nif (-not $?) { exit 1 }"
	command := "Invoke-Expression ([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('" + base64.StdEncoding.EncodeToString([]byte(script)) + "')))"
	return tools.Action{
		Summary: "Run this in PowerShell, with all of your rights", Preview: &tools.Display{Text: args.Script}, Effects: tools.Effects{Irreversible: true},
		Run: func(ctx context.Context, _ int) (tools.Result, error) {
			ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
			defer cancel()
			cmd, output := exec.CommandContext(ctx, program, "-NoProfile", "-NonInteractive", "-Command", command), sandbox.NewOutput(cancel)
			cmd.Stdout, cmd.Stderr, cmd.WaitDelay = output, output, time.Second
			result := tools.Result{Labels: tools.FromFiles}
			if err := cmd.Run(); err != nil {
				result.Text, result.Fault = "Error: "+err.Error()+"\n", tools.ScriptFailed
			}
			if result.Text += strings.TrimSpace(output.String()); result.Text == "" {
				result.Text = "[It ran and printed nothing.]"
			}
			return result, nil
		},
	}, nil
}

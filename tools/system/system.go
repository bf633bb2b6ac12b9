// Package system is the pack that looks at this computer, and uses its clipboard, notifications and programs.
package system

import (
	"hearth/internal/workspace"
	"hearth/tools"
)

// Pack returns the tools.
func Pack(ws *workspace.Workspace) []tools.Tool {
	p := pack{ws}
	return []tools.Tool{
		tools.New("system_info", "Show this computer's running processes and memory, its free disk space, or the largest files.", p.info).
			OnDemand("system").OneOf("about", "processes", "disks", "large_files"),
		tools.New("clipboard", "Read the clipboard, or with text copy that to it.", useClipboard).OnDemand("system"),
		tools.New("notify", "Show a notification on the desktop.", notify).OnDemand("system"),
		tools.New("open_file", "Open a document or folder on the user's screen, in its usual program.", p.open).OnDemand("system"),
	}
}

type pack struct{ ws *workspace.Workspace }

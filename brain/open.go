package brain

import (
	"path/filepath"

	"hearth/internal/extend"
	"hearth/internal/toolbox"
	"hearth/internal/undo"
	"hearth/internal/workspace"
	"hearth/memory"
)

// Open wires an Agent for the folder dir. It fills in the Workspace of box and of memories, whose Store it gives to box too and does not close.
func Open(dir string, box toolbox.Config, memories memory.Config) (*Agent, error) {
	ws, err := workspace.Open(dir)
	if err != nil {
		return nil, err
	}
	ws.Exclude(box.Home)
	box.Workspace, box.Store, memories.Workspace = ws, memories.Store, ws.Dir()
	config := Config{Store: memories.Store, Workspace: ws, Journal: undo.Open(filepath.Join(box.Home, "undo"), ws), Memory: memory.Open(memories)}
	if config.Tools, err = toolbox.New(box); err != nil {
		ws.Close()
		return nil, err
	}
	var taken []string
	for _, tool := range config.Tools {
		taken = append(taken, tool.Name())
	}
	config.Extensions = extend.Open(extend.Config{Home: box.Home, Store: config.Store, Code: box.Code(), Embedder: memories.Embedder, Taken: taken})
	return New(config), nil
}

// Close stops what tools and extensions have left running, and releases the workspace.
func (a *Agent) Close() error {
	for _, tool := range a.config.Tools {
		tool.Close()
	}
	a.config.Extensions.Close()
	return a.config.Workspace.Close()
}

//go:build !windows

package desktop

import "hearth/tools"

const present = false

var errAbsent = tools.Errorf(tools.Blocked, "that works only on Windows")

func listWindows() ([]window, error)          { return nil, errAbsent }
func (window) do(_, _ string) (string, error) { return "", errAbsent }
func capture() ([]byte, error)                { return nil, errAbsent }
func services(string) (string, error)         { return "", errAbsent }
func registryKey(string) (string, error)      { return "", errAbsent }

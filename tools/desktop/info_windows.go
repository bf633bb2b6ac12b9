package desktop

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
	"golang.org/x/sys/windows/svc"
	"golang.org/x/sys/windows/svc/mgr"

	"hearth/tools"
)

// services asks for no more rights than reading takes, where package mgr would need an administrator's.
func services(words string) (string, error) {
	handle, err := windows.OpenSCManager(nil, nil, windows.SC_MANAGER_CONNECT|windows.SC_MANAGER_ENUMERATE_SERVICE)
	if err != nil {
		return "", err
	}
	defer windows.CloseServiceHandle(handle)
	names, err := (&mgr.Mgr{Handle: handle}).ListServices()
	var lines []string
	for _, name := range names {
		opened, err := windows.OpenService(handle, windows.StringToUTF16Ptr(name), windows.SERVICE_QUERY_STATUS|windows.SERVICE_QUERY_CONFIG)
		if err != nil {
			continue
		}
		service := &mgr.Service{Name: name, Handle: opened}
		status, _ := service.Query() // then its state is not known
		config, _ := service.Config()
		service.Close()
		line := fmt.Sprintf("%s (%s): %s", name, config.DisplayName, cmp.Or(map[svc.State]string{svc.Running: "running", svc.Stopped: "stopped", svc.Paused: "paused"}[status.State], "not known"))
		if strings.Contains(strings.ToLower(line), strings.ToLower(words)) {
			lines = append(lines, line)
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "No service matches."), err
}

var hives = map[string]registry.Key{
	"HKCU": registry.CURRENT_USER, "HKEY_CURRENT_USER": registry.CURRENT_USER, "HKLM": registry.LOCAL_MACHINE, "HKEY_LOCAL_MACHINE": registry.LOCAL_MACHINE,
	"HKCR": registry.CLASSES_ROOT, "HKEY_CLASSES_ROOT": registry.CLASSES_ROOT,
}

func registryKey(name string) (string, error) {
	top, path, _ := strings.Cut(name, `\`)
	hive, known := hives[strings.ToUpper(strings.TrimSuffix(top, ":"))]
	if !known {
		return "", tools.Errorf(tools.BadArguments, `a key starts with HKCU\, HKLM\ or HKCR\`)
	}
	key, err := registry.OpenKey(hive, path, registry.READ)
	if err != nil {
		return "", tools.Errorf(tools.BadArguments, "cannot read %s: %w", name, err)
	}
	defer key.Close()
	values, err := key.ReadValueNames(0)
	below, failure := key.ReadSubKeyNames(0)
	var text string
	for _, value := range values {
		text += fmt.Sprintf("%s = %v\n", cmp.Or(value, "(default)"), valueOf(key, value))
	}
	return text + "Keys below: " + cmp.Or(strings.Join(below, ", "), "none"), cmp.Or(err, failure)
}

func valueOf(key registry.Key, name string) any {
	if text, _, err := key.GetStringValue(name); err == nil {
		return text
	} else if number, _, err := key.GetIntegerValue(name); err == nil {
		return number
	} else if texts, _, err := key.GetStringsValue(name); err == nil {
		return texts
	}
	return "(binary)"
}

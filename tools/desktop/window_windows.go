package desktop

import (
	"cmp"
	"errors"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const present = true

var user32 = windows.NewLazySystemDLL("user32.dll")

//go:uintptrescapes
func call(name string, args ...uintptr) uintptr {
	result, _, _ := user32.NewProc(name).Call(args...) // the result tells of a failure
	return result
}

// Windows gives a program only so many callbacks, so there is one, which gathers handles under a lock.
var (
	gathering sync.Mutex
	gathered  []uintptr
	gather    = windows.NewCallback(func(handle, _ uintptr) uintptr {
		gathered = append(gathered, handle)
		return 1
	})
)

// visibleIn returns the visible descendants of a window, or with 0 the top windows.
func visibleIn(parent uintptr) (handles []uintptr) {
	gathering.Lock()
	defer gathering.Unlock()
	if gathered = nil; parent == 0 {
		call("EnumWindows", gather, 0)
	} else {
		call("EnumChildWindows", parent, gather, 0)
	}
	for _, handle := range gathered {
		if call("IsWindowVisible", handle) != 0 {
			handles = append(handles, handle)
		}
	}
	return handles
}

// textOf asks a window for its text, and does not wait for one that hangs.
func textOf(handle uintptr) string {
	const getText, abortIfHung, milliseconds = 0x000D, 2, 500
	buffer := make([]uint16, 1<<15)
	call("SendMessageTimeoutW", handle, getText, uintptr(len(buffer)), uintptr(unsafe.Pointer(&buffer[0])), abortIfHung, milliseconds, 0)
	return windows.UTF16ToString(buffer)
}

func listWindows() (all []window, _ error) {
	for _, handle := range visibleIn(0) {
		if title := textOf(handle); title != "" {
			all = append(all, window{handle, title})
		}
	}
	return all, nil
}

func (w window) do(action, text string) (string, error) {
	const closeMessage, restore = 0x0010, 9
	switch action {
	case "read":
		lines := []string{w.title}
		for _, child := range visibleIn(w.handle) {
			if text := textOf(child); text != "" {
				lines = append(lines, text)
			}
		}
		return strings.Join(lines, "\n"), nil
	case "close":
		if call("PostMessageW", w.handle, closeMessage, 0, 0); !soon(func() bool { return call("IsWindowVisible", w.handle) == 0 }) {
			return "", errors.New("the window is still open; it may be asking the user whether to save")
		}
		return "The window is closed.", nil
	}
	if call("IsIconic", w.handle) != 0 {
		call("ShowWindow", w.handle, restore)
	}
	_ = send([]input{{}}) // Windows lets a program change the focus only if it made the last input
	if call("SetForegroundWindow", w.handle); !soon(func() bool { return call("GetForegroundWindow") == w.handle }) {
		return "", errors.New("Windows would not bring the window to the front, so no key was sent")
	}
	switch action {
	case "type":
		return "The text was typed.", send(typing(text))
	case "press":
		keys, err := pressing(text)
		if err != nil {
			return "", err
		}
		for _, key := range keys { // one by one, as some programs ask whether Ctrl is down only when they get to the S
			err = cmp.Or(send([]input{key}), err)
			time.Sleep(50 * time.Millisecond)
		}
		return "The keys were pressed.", err
	}
	return "The window is in front.", nil
}

func soon(holds func() bool) bool {
	for range 100 {
		if holds() {
			return true
		}
		time.Sleep(50 * time.Millisecond)
	}
	return false
}

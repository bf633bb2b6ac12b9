package desktop

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unsafe"

	"hearth/internal/plain"
	"hearth/tools"
)

// input is Windows's INPUT on a 64-bit system, with the keyboard's side of its union. The zero value is a mouse that does not move.
type input struct {
	kind, _     uint32
	key, scan   uint16
	flags, _, _ uint32
	_, _        uintptr
}

const keyboard, keyUp, asUnicode = 1, 2, 4

var keyCodes = map[string]uint16{
	"ctrl": 0x11, "shift": 0x10, "alt": 0x12, "win": 0x5B, "enter": 0x0D, "tab": 0x09, "esc": 0x1B, "space": 0x20, "backspace": 0x08, "delete": 0x2E,
	"pageup": 0x21, "pagedown": 0x22, "end": 0x23, "home": 0x24, "left": 0x25, "up": 0x26, "right": 0x27, "down": 0x28,
}

func typing(text string) (inputs []input) {
	for _, unit := range utf16.Encode([]rune(plain.Lines(text))) {
		down := input{kind: keyboard, scan: unit, flags: asUnicode}
		if unit == '\n' {
			down = input{kind: keyboard, key: keyCodes["enter"]}
		}
		up := down
		up.flags |= keyUp
		inputs = append(inputs, down, up)
	}
	return inputs
}

// pressing holds down keys such as ctrl+s, and lets them go.
func pressing(chord string) (inputs []input, err error) {
	for name := range strings.SplitSeq(strings.ToLower(strings.ReplaceAll(chord, " ", "")), "+") {
		code, function := keyCodes[name], uint16(0)
		if _, err := fmt.Sscanf(name, "f%d", &function); err == nil && function >= 1 && function <= 12 {
			code = 0x6F + function
		} else if len(name) == 1 && strings.Contains("abcdefghijklmnopqrstuvwxyz0123456789", name) {
			code = uint16(strings.ToUpper(name)[0])
		}
		if code == 0 {
			return nil, tools.Errorf(tools.BadArguments, "there is no key %q; write keys like ctrl+s, alt+f4 or enter", name)
		}
		down := input{kind: keyboard, key: code}
		if code >= 0x21 && code <= 0x2E || code == 0x5B { // arrows, Home and their like, which are otherwise the number pad's
			down.flags = 1 // KEYEVENTF_EXTENDEDKEY
		}
		inputs = append(inputs, down)
	}
	for _, down := range slices.Backward(inputs) {
		inputs = append(inputs, input{kind: keyboard, key: down.key, flags: down.flags | keyUp})
	}
	return inputs, nil
}

func send(inputs []input) error {
	if len(inputs) == 0 || call("SendInput", uintptr(len(inputs)), uintptr(unsafe.Pointer(&inputs[0])), unsafe.Sizeof(inputs[0])) != uintptr(len(inputs)) {
		return errors.New("no key was given, or Windows did not take them all")
	}
	return nil
}

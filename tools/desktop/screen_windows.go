package desktop

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

var gdi32 = windows.NewLazySystemDLL("gdi32.dll")

//go:uintptrescapes
func draw(name string, args ...uintptr) uintptr {
	result, _, _ := gdi32.NewProc(name).Call(args...) // the result tells of a failure
	return result
}

// capture returns the main screen as PNG.
func capture() ([]byte, error) {
	const sourceCopy = 0x00CC0020
	runtime.LockOSThread() // a device context belongs to its thread
	defer runtime.UnlockOSThread()
	call("SetProcessDPIAware")
	width, height, screen := call("GetSystemMetrics", 0), call("GetSystemMetrics", 1), call("GetDC", 0)
	defer call("ReleaseDC", 0, screen)
	memory, bitmap := draw("CreateCompatibleDC", screen), draw("CreateCompatibleBitmap", screen, width, height)
	defer draw("DeleteDC", memory)
	defer draw("DeleteObject", bitmap)
	before := draw("SelectObject", memory, bitmap)
	copied := draw("BitBlt", memory, 0, 0, width, height, screen, 0, 0, sourceCopy)
	draw("SelectObject", memory, before)

	picture := image.NewRGBA(image.Rect(0, 0, int(width), int(height)))
	header := [11]int32{40, int32(width), -int32(height), 1 | 32<<16} // a BITMAPINFO: top down, one plane of 32 bits
	if copied == 0 || len(picture.Pix) == 0 || draw("GetDIBits", memory, bitmap, 0, height, uintptr(unsafe.Pointer(&picture.Pix[0])), uintptr(unsafe.Pointer(&header)), 0) == 0 {
		return nil, errors.New("Windows gave no picture; the screen may be locked")
	}
	for p := picture.Pix; len(p) > 0; p = p[4:] {
		p[0], p[2], p[3] = p[2], p[0], 0xFF
	}
	var data bytes.Buffer
	err := png.Encode(&data, picture)
	return data.Bytes(), err
}

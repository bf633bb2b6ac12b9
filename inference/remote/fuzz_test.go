package remote

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func FuzzEvents(f *testing.F) {
	f.Add(": ping\r\ndata: {\"a\":\r\ndata: 1}\r\n\r\ndata: [DONE]\n\n")
	f.Fuzz(func(t *testing.T, stream string) {
		read := func(r io.Reader) (events []string) {
			err := readEvents(r, func(data []byte) error { events = append(events, string(data)); return nil })
			return append(events, fmt.Sprint(err))
		}
		if whole, slow := read(strings.NewReader(stream)), read(iotest.OneByteReader(strings.NewReader(stream))); !slices.Equal(whole, slow) {
			t.Errorf("at once %q, byte by byte %q", whole, slow)
		}
	})
}

package sandbox

import (
	"fmt"
	"strings"
)

// Output keeps the start and the end of what is written to it.
type Output struct {
	head, tail []byte
	total      int
	overflow   func()
}

// NewOutput returns an Output that calls overflow once it has been given more than a job may print.
func NewOutput(overflow func()) *Output { return &Output{overflow: overflow} }

const keptBytes = 32 << 10 // of each end

func (e *Output) Write(p []byte) (int, error) {
	if e.total += len(p); e.total > maxOutput {
		e.overflow()
	}
	n := min(len(p), keptBytes-len(e.head))
	e.head, e.tail = append(e.head, p[:n]...), append(e.tail, p[n:]...)
	e.tail = e.tail[max(len(e.tail)-keptBytes, 0):]
	return len(p), nil
}

func (e *Output) String() string {
	var gap string
	if left := e.total - len(e.head) - len(e.tail); left > 0 {
		gap = fmt.Sprintf("\n[%d bytes are left out here.]\n", left)
	}
	return strings.ToValidUTF8(string(e.head)+gap+string(e.tail), "\uFFFD")
}

package decode

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"hearth/inference"
	"hearth/inference/internal/format"
)

// output turns the bytes of tokens into a stream of deltas and a reply. It
// holds back half a character, and what may be the start of a stop string.
type output struct {
	parser *format.Parser
	stops  []string
	stream func(inference.Delta)
	held   string
	all    strings.Builder
	began  time.Time
}

func newOutput(parser *format.Parser, stops []string, stream func(inference.Delta)) *output {
	stops = slices.DeleteFunc(slices.Clone(stops), func(stop string) bool { return stop == "" })
	return &output{parser: parser, stops: stops, stream: stream}
}

// written returns all that add has been given.
func (o *output) written() string { return o.all.String() }

// thinking reports whether the reply opened with a think block and is still in it.
func (o *output) thinking() bool {
	return strings.HasPrefix(strings.TrimSpace(o.written()), "<think>") && !strings.Contains(o.written(), "</think>")
}

// add takes a token's bytes, and reports whether they complete a stop string, or show the model to be stuck.
func (o *output) add(piece string) (stopped bool) {
	if o.began.IsZero() {
		o.began = time.Now()
	}
	o.all.WriteString(piece)
	text := o.held + piece
	if at := firstStop(text, o.stops); at >= 0 {
		o.held = text[:at]
		return true
	}
	ready := len(text) - max(partialRune(text), partialStop(text, o.stops))
	o.held = text[ready:]
	o.feed(text[:ready])
	return o.parser.Stuck()
}

func (o *output) close() inference.Reply {
	o.feed(o.held[:len(o.held)-partialRune(o.held)])
	delta, reply := o.parser.Close()
	if o.send(delta); !o.began.IsZero() {
		reply.Writing = time.Since(o.began)
	}
	return reply
}

func (o *output) feed(text string) { o.send(o.parser.Feed(strings.ToValidUTF8(text, "\uFFFD"))) }

func (o *output) send(delta inference.Delta) {
	if delta != (inference.Delta{}) {
		o.stream(delta)
	}
}

// firstStop returns where the earliest of stops occurs in text, or -1.
func firstStop(text string, stops []string) int {
	first := -1
	for _, stop := range stops {
		if at := strings.Index(text, stop); at >= 0 && (first < 0 || at < first) {
			first = at
		}
	}
	return first
}

// partialStop returns the length of the longest end of text that starts one of stops.
func partialStop(text string, stops []string) int {
	longest := 0
	for _, stop := range stops {
		for n := min(len(stop)-1, len(text)); n > longest; n-- {
			if strings.HasSuffix(text, stop[:n]) {
				longest = n
			}
		}
	}
	return longest
}

// partialRune returns the length of the unfinished character that text ends in, if any.
func partialRune(text string) int {
	for n := 1; n < utf8.UTFMax && n <= len(text); n++ {
		if tail := text[len(text)-n:]; utf8.RuneStart(tail[0]) {
			if utf8.FullRuneInString(tail) {
				return 0
			}
			return n
		}
	}
	return 0
}

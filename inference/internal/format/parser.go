package format

import (
	"slices"
	"strings"
	"unicode"

	"hearth/inference"
)

const fence = "```"

// Parser sorts a reply, as it streams, into thinking, text and calls. It reads
// every family's calls, since models borrow each other's ways. How the reply is
// split into pieces makes no difference to the result.
type Parser struct {
	names []string // of the offered tools
	state state
	held  string // input not yet decided on
	used  int    // bytes of input before held
	final bool   // no more input will come

	text, thinking trimmer
	calls          []inference.Call
	bad            bool // some call could not be read
	fenced         bool // the current call is inside a code fence
	first          opening
	opened         int // the end of the latest opening
}

// state is the kind of text that the parser is in.
type state int

const (
	inProse state = iota
	inCode
	inThinking
	inCall    // after a tag that announces a call
	afterCall // among the punctuation that follows one
	inBadCall
	inInventedResult
)

// opening is the text that commits a reply to a call: a tag, or the start of
// bare JSON that names a tool.
type opening struct {
	end       int // the offset just past it
	tag, tool string
	listed    bool // the JSON is a list of calls
}

// NewParser returns a parser for one reply. With no tools, nothing is a call.
func NewParser(tools []inference.Tool) *Parser {
	p := &Parser{}
	for _, tool := range tools {
		p.names = append(p.names, tool.Name)
	}
	return p
}

// NewParser returns a parser for one reply of this model.
func (*Format) NewParser(tools []inference.Tool) *Parser { return NewParser(tools) }

// Feed takes the next piece of the reply, which must be valid UTF-8, and
// returns what is now known to be text or thinking.
func (p *Parser) Feed(text string) inference.Delta {
	p.held += text
	textBefore, thinkingBefore := p.text.Len(), p.thinking.Len()
	for moved := true; moved && p.held != ""; {
		moved = p.step()
	}
	return inference.Delta{Text: p.text.String()[textBefore:], Thinking: p.thinking.String()[thinkingBefore:]}
}

// Close ends the reply. It returns what was held back, and the whole without
// its Usage. Finish is BadCall if any call was unreadable or unfinished.
func (p *Parser) Close() (inference.Delta, inference.Reply) {
	p.final = true
	delta := p.Feed("")
	reply := inference.Reply{Text: p.text.String(), Thinking: p.thinking.String(), Calls: p.calls, Finish: inference.Complete}
	if p.Stuck() {
		reply.Calls = p.calls[:len(p.calls)-stuckAt+1]
	} else if p.bad || p.state == inCall {
		reply.Finish = inference.BadCall
	}
	return delta, reply
}

// stuckAt is how many equal calls in a row show that a model will go on to its limit. Fewer may be meant.
const stuckAt = 4

// Stuck reports whether the reply has come to repeating one call. Close then gives that call once.
func (p *Parser) Stuck() bool {
	first := len(p.calls) - stuckAt
	return first >= 0 && !slices.ContainsFunc(p.calls[first+1:], func(c inference.Call) bool {
		return c.Name != p.calls[first].Name || string(c.Args) != string(p.calls[first].Args)
	})
}

// step decides on the start of the held input, or reports false if that takes more.
func (p *Parser) step() bool {
	switch p.state {
	case inProse:
		return p.prose()
	case inCode:
		return p.until(fence, p.text.add, func() { p.text.add(fence); p.state = inProse })
	case inThinking:
		return p.until(thinkClose, p.thinking.add, func() { p.state = inProse })
	case inCall:
		return p.announcedCall()
	case afterCall:
		return p.punctuation()
	case inBadCall:
		return p.until(callClose, func(string) {}, func() { p.state = afterCall })
	default:
		p.take(len(p.held))
		return true
	}
}

func (p *Parser) take(n int) string {
	taken := p.held[:n]
	p.held, p.used = p.held[n:], p.used+n
	return taken
}

// until passes input to sink as far as end, which it takes before it calls then.
func (p *Parser) until(end string, sink func(string), then func()) bool {
	if i := strings.Index(p.held, end); i >= 0 {
		sink(p.take(i))
		p.take(len(end))
		then()
		return true
	}
	keep := min(len(end)-1, len(p.held))
	for keep > 0 && (p.final || !strings.HasSuffix(p.held, end[:keep])) {
		keep--
	}
	sink(p.take(len(p.held) - keep))
	return false
}

func (p *Parser) prose() bool {
	plain := strings.IndexAny(p.held, "<`{[")
	if plain < 0 {
		plain = len(p.held)
	}
	if plain == 0 {
		if v := p.special(); v != no {
			return v == yes
		}
		plain = 1
	}
	p.text.add(p.take(plain))
	return true
}

// special handles the tag, fence or call that the held input may begin with.
func (p *Parser) special() verdict {
	switch {
	case p.held[0] == '`':
		return p.fence()
	case p.inlineCode():
		return no
	case p.held[0] == '<':
		return p.tag()
	case p.nested():
		return no
	}
	return p.bareCall()
}

// inlineCode reports whether the text so far ends in a single backtick.
func (p *Parser) inlineCode() bool {
	text := p.text.String()
	return p.text.gap == "" && strings.HasSuffix(text, "`") && !strings.HasSuffix(text, fence)
}

// nested reports whether JSON that began here would be part of other JSON or of code.
func (p *Parser) nested() bool {
	return slices.ContainsFunc([]string{`":`, "},", "[", "(", "="}, func(end string) bool {
		return strings.HasSuffix(p.text.String(), end)
	})
}

func (p *Parser) tag() verdict {
	tags := []string{thinkOpen, thinkClose, pythonTag}
	if len(p.names) > 0 {
		tags = append(tags, callOpen, callClose)
	}
	if len(p.calls) > 0 {
		tags = append(tags, resultOpen)
	}
	tag, v := p.oneOf(p.held, tags...)
	if v != yes {
		if v == no && p.cutInTag() {
			p.fail(len(p.held))
			return yes
		}
		return v
	}
	p.take(len(tag))
	switch {
	case tag == thinkOpen:
		p.state = inThinking
	case tag == resultOpen:
		p.state = inInventedResult
	case tag == callOpen, tag == pythonTag && len(p.names) > 0:
		p.open(opening{end: p.used, tag: tag})
		p.state = inCall
	}
	return yes
}

// fence opens a code block, unless all that the block does is wrap a call.
func (p *Parser) fence() verdict {
	n, v := p.fenceOpener()
	if v != yes {
		return v
	}
	if len(p.names) > 0 {
		body := p.held[n:]
		_, v := p.oneOf(body, callOpen)
		if v == no {
			_, _, v = p.readBare(body)
		}
		switch v {
		case maybe:
			return maybe
		case yes:
			p.take(n)
			p.fenced = true
			return yes
		}
	}
	p.text.add(p.take(len(fence)))
	p.state = inCode
	return yes
}

// fenceOpener measures a fence with the language and white space after it.
func (p *Parser) fenceOpener() (int, verdict) {
	if _, v := p.oneOf(p.held, fence); v != yes {
		return 0, v
	}
	body := strings.TrimLeftFunc(p.held[len(fence):], func(r rune) bool { return r == '_' || unicode.IsLetter(r) })
	if body = strings.TrimLeft(body, whiteSpace); body == "" && !p.final {
		return 0, maybe
	}
	return len(p.held) - len(body), yes
}

// trimmer collects text without the white space at its ends, and so holds back
// the last run of it until more text comes.
type trimmer struct {
	strings.Builder
	gap string
}

func (t *trimmer) add(text string) {
	if t.Len() == 0 {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	body := strings.TrimRightFunc(text, unicode.IsSpace)
	if body != "" {
		t.WriteString(t.gap + body)
		t.gap = ""
	}
	t.gap += text[len(body):]
}

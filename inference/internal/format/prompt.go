package format

import (
	"regexp"
	"strings"

	"hearth/inference"
)

// Tags that several families share.
const (
	imStart     = "<|im_start|>"
	imEnd       = "<|im_end|>"
	callOpen    = "<tool_call>"
	callClose   = "</tool_call>"
	resultOpen  = "<tool_response>"
	resultClose = "</tool_response>"
	thinkOpen   = "<think>"
	thinkClose  = "</think>"
	pythonTag   = "<|python_tag|>"
	// skipThinking, after thinkOpen, makes a model answer without thinking.
	skipThinking = "\n\n" + thinkClose + "\n\n"
)

// prompt is a prompt being written. Neighbouring segments differ in kind.
type prompt []Segment

func (p *prompt) markup(text string) { p.add(Segment{text, true}) }
func (p *prompt) text(text string)   { p.add(Segment{text, false}) }

func (p *prompt) add(s Segment) {
	switch last := len(*p) - 1; {
	case s.Text == "":
	case last >= 0 && (*p)[last].Markup == s.Markup:
		(*p)[last].Text += s.Text
	default:
		*p = append(*p, s)
	}
}

// wrap writes text between two pieces of markup.
func (p *prompt) wrap(before, text, after string) {
	p.markup(before)
	p.text(text)
	p.markup(after)
}

// turn writes a whole ChatML message.
func (p *prompt) turn(role inference.Role, text string) {
	p.wrap(imStart+string(role)+"\n", text, imEnd+"\n")
}

// instruct writes the wording of a prompt file around the tools' descriptions.
func (p *prompt) instruct(wording, descriptions string) {
	before, after, _ := strings.Cut(strings.TrimSuffix(wording, "\n"), "{{tools}}")
	p.wrap(before, descriptions, after)
}

// said writes an assistant's text and then its calls as tagged blocks, a line apart.
func (p *prompt) said(text string, calls []inference.Call) {
	p.text(text)
	for i, call := range calls {
		if i > 0 || text != "" {
			p.markup("\n")
		}
		p.wrap(callOpen+"\n", callJSON(call, "arguments"), "\n"+callClose)
	}
}

// result writes a tool's output as a tagged block.
func (p *prompt) result(output string) {
	p.wrap(resultOpen+"\n", Escape(output), "\n"+resultClose)
}

// exchanges writes ChatML messages, with results in the user's turn, and then opens a reply. Each reply starts with opening.
func (p *prompt) exchanges(msgs []inference.Message, opening string) {
	for i, m := range msgs {
		switch m.Role {
		case inference.Assistant:
			p.markup(opening)
			p.said(m.Text, m.Calls)
			p.markup(imEnd + "\n")
		case inference.ToolResult:
			if !isResult(msgs, i-1) {
				p.markup(imStart + "user")
			}
			p.markup("\n")
			p.result(m.Text)
			if !isResult(msgs, i+1) {
				p.markup(imEnd + "\n")
			}
		default:
			p.turn(m.Role, m.Text)
		}
	}
	p.markup(opening)
}

func (p *prompt) String() string {
	var out strings.Builder
	for _, segment := range *p {
		out.WriteString(segment.Text)
	}
	return out.String()
}

var tagInOutput = regexp.MustCompile(`(?i)<(/?(?:tool_call|tool_response|think)>)`)

// Escape defuses the tags with which a tool's output could pose as a call or
// end its own block. Keeping the output out of markup is not enough: in Qwen's
// vocabulary they are tokens that llama.cpp recognises in any text.
func Escape(output string) string {
	return tagInOutput.ReplaceAllString(output, "&lt;$1")
}

// cutSystem takes the system message, if any, off the front of msgs.
func cutSystem(msgs []inference.Message) (system string, rest []inference.Message, found bool) {
	if len(msgs) > 0 && msgs[0].Role == inference.System {
		return msgs[0].Text, msgs[1:], true
	}
	return "", msgs, false
}

// isResult reports whether msgs[i] exists and is a tool's result.
func isResult(msgs []inference.Message, i int) bool {
	return i >= 0 && i < len(msgs) && msgs[i].Role == inference.ToolResult
}

package format

import (
	_ "embed"

	"hearth/inference"
)

//go:embed prompts/qwen.tmpl
var qwenWording string

const qwenSystem = "You are Qwen, created by Alibaba Cloud. You are a helpful assistant."

// qwen is the layout of Qwen2.5 and Qwen3.
type qwen struct {
	system string // stands in for a missing system message
	thinks bool   // the model thinks at length unless handed an empty think block
}

func (q qwen) write(p *prompt, msgs []inference.Message, tools []inference.Tool) error {
	system, msgs, found := cutSystem(msgs)
	if !found {
		system, found = q.system, q.system != ""
	}
	switch {
	case len(tools) > 0:
		p.markup(imStart + "system\n")
		if found {
			p.wrap("", system, "\n\n")
		}
		p.instruct(qwenWording, toolLines(tools))
		p.markup(imEnd + "\n")
	case found:
		p.turn(inference.System, system)
	}

	p.exchanges(msgs, imStart+"assistant\n")
	if q.thinks {
		p.markup(thinkOpen + skipThinking)
	}
	return nil
}

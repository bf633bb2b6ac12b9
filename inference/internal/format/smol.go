package format

import (
	"cmp"
	_ "embed"
	"regexp"
	"strings"

	"hearth/inference"
)

//go:embed prompts/smol.tmpl
var smolWording string

const (
	// smolHeader leaves out the template's date, which would spoil the cached prefix at midnight.
	smolHeader = imStart + "system\n## Metadata\n\nKnowledge Cutoff Date: June 2025\nReasoning Mode: /no_think\n\n## Custom Instructions\n\n"
	smolSystem = "You are a helpful AI assistant named SmolLM, trained by Hugging Face."
	smolReply  = imStart + "assistant\n" + thinkOpen + "\n\n" + thinkClose + "\n"
)

// smol is the layout of SmolLM3, with thinking off. Its template ends the system
// message only if there are tools, and leaves calls and results to the caller.
type smol struct{}

func (smol) write(p *prompt, msgs []inference.Message, tools []inference.Tool) error {
	system, msgs, _ := cutSystem(msgs)
	p.wrap(smolHeader, cmp.Or(system, smolSystem), "\n\n")
	if len(tools) > 0 {
		lines := make([]string, len(tools))
		for i, tool := range tools {
			lines[i] = repr(functionJSON(tool))
		}
		p.instruct(smolWording, strings.Join(lines, "\n"))
		p.markup("\n\n" + imEnd + "\n")
	}
	p.exchanges(msgs, smolReply)
	return nil
}

var scalar = regexp.MustCompile(jsonString.String() + `|true|false|null`)

// repr respells valid JSON as Python prints a dictionary.
func repr(value []byte) string {
	return scalar.ReplaceAllStringFunc(python(value), func(text string) string {
		if word, ok := map[string]string{"true": "True", "false": "False", "null": "None"}[text]; ok {
			return word
		}
		if strings.Contains(text, "'") && !strings.Contains(text, `\"`) {
			return text
		}
		return "'" + strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "'", `\'`).Replace(text[1:len(text)-1]) + "'"
	})
}

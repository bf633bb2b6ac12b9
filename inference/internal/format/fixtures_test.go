package format

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"hearth/inference"
)

const (
	llamaFile  = "meta-llama-Llama-3.2-3B-Instruct.jinja"
	qwenFile   = "Qwen-Qwen2.5-7B-Instruct.jinja"
	qwen3File  = "Qwen-Qwen3-0.6B.jinja"
	hermesFile = "NousResearch-Hermes-3-Llama-3.1-8B-tool_use.jinja"
	llamaBOS   = "<|begin_of_text|>"
)

// Templates in the manner of other models.
const (
	// Like SmolLM2's: ChatML with a default system message.
	defaultSystemTemplate = `{% for m in messages %}{% if loop.first and m['role'] != 'system' %}{{ '<|im_start|>system
Be small.<|im_end|>
' }}{% endif %}{{'<|im_start|>' + m['role'] + '
' + m['content'] + '<|im_end|>' + '
'}}{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant
' }}{% endif %}`
	// Like Gemma's: no system role, and turns must alternate.
	strictTemplate = `{{ bos_token }}{% for m in messages %}
    {% if (m.role == 'user') != (loop.index0 % 2 == 0) or m.role == 'system' %}
        {{ raise_exception('roles must alternate') }}
    {% endif %}
<turn>{{ m.role }}: {{ m.content | trim }}{{ eos_token }}
{% endfor %}
<turn>assistant:`
)

var testTools = []inference.Tool{
	{Name: "read_file", Doc: `Read a "file" <whole> & return it.`, Schema: json.RawMessage(`{"type":"object",
		"properties":{"path":{"type":"string","description":" \u0110ường dẫn "},"from":{"type":"integer","description":"Line"}},
		"required":["path"],"additionalProperties":false}`)},
	{Name: "tag", Doc: "Tag things.", Schema: json.RawMessage(`{"type":"object","properties":{
		"names":{"type":"array","items":{"type":"string"}},"either":{"type":["string","number"]},
		"counts":{"type":"object","additionalProperties":{"type":"integer"}},"any":{}},"required":[]}`)},
	{Name: "now", Doc: "Tell the time."},
}

func say(role inference.Role, text string, calls ...inference.Call) inference.Message {
	return inference.Message{Role: role, Text: text, Calls: calls}
}

func call(name, args string) inference.Call {
	return inference.Call{Name: name, Args: json.RawMessage(args)}
}

const (
	system    = inference.System
	user      = inference.User
	assistant = inference.Assistant
	result    = inference.ToolResult
)

var conversations = map[string][]inference.Message{
	"question": {say(user, "hi")},
	"chat": {say(system, " Be brief.\n"), say(user, "  Xin chào 张 <b>&\n"), say(assistant, "Chào!"),
		say(user, "{{ 1 + 1 }} $1 %s")},
	"call": {say(system, "Be brief."), say(user, "Read it."),
		say(assistant, "Reading.", call("read_file", `{"path":"B\u00e1o <1>\\\n\/.txt","from":2}`)),
		say(result, "a \"b\"\t\x01 é\u2028\n")},
	"two rounds": {say(user, "When?"), say(assistant, "", call("now", "")), say(result, "noon"),
		say(assistant, "", call("tag", `{"names":["a","b"],"counts":{},"either":1.5}`)), say(result, ""),
		say(assistant, "Noon."), say(user, "Thanks")},
	"two calls": {say(user, "Both."), say(assistant, "", call("read_file", `{"path":"a"}`), call("now", `{}`)),
		say(result, "A"), say(result, "noon")},
}

// lacking skips a test for want of something that CI must have.
func lacking(t *testing.T, what string, err error) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is needed: %v", what, err)
	}
	t.Skipf("%s is needed: %v", what, err)
}

// published returns a model's real template.
func published(t *testing.T, file string) string {
	t.Helper()
	if _, err := os.Stat("../../../../shared"); err != nil {
		t.Skip("the public test files are not beside the checkout")
	}
	text, err := os.ReadFile(filepath.Join("../../../../shared/data/formats", file))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func detect(t *testing.T, src Source) *Format {
	t.Helper()
	f, err := Detect(src)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// everyFormat has each layout once.
func everyFormat(t *testing.T) map[string]*Format {
	t.Helper()
	return map[string]*Format{
		"llama":          {layout: llama{llamaBOS}},
		"qwen2.5":        {layout: qwen{system: qwenSystem}},
		"qwen3":          {layout: qwen{thinks: true}},
		"smol":           {layout: smol{}},
		"hermes":         {layout: hermes{llamaBOS}},
		"default system": detect(t, Source{Template: defaultSystemTemplate}),
		"strict":         detect(t, Source{Template: strictTemplate, BOS: "<s>", EOS: "</s>"}),
		"none":           detect(t, Source{}),
	}
}

func render(t *testing.T, f *Format, msgs []inference.Message, tools []inference.Tool) *prompt {
	t.Helper()
	segments, err := f.Render(msgs, tools)
	if err != nil {
		t.Fatal(err)
	}
	return (*prompt)(&segments)
}

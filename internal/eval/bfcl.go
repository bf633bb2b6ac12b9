package eval

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"hearth/inference"
	"hearth/internal/event"
	"hearth/planner"
)

// item is one question of the Berkeley Function Calling Leaderboard.
type item struct {
	ID       string
	Question [][]struct{ Role, Content string }
	Function []function
	// Truth has, for each call that is due, the values accepted for each parameter.
	Truth []map[string]map[string][]any `json:"ground_truth"`
}

type function struct {
	Name, Description string
	Parameters        json.RawMessage
}

// LoadBFCL reads a file of questions, and their answers from possible_answer beside it.
func LoadBFCL(path string) (trials []Trial, err error) {
	items, err := readItems(path)
	if err != nil {
		return nil, err
	}
	var answers []item
	if !strings.Contains(filepath.Base(path), "irrelevance") {
		if answers, err = readItems(filepath.Join(filepath.Dir(path), "possible_answer", filepath.Base(path))); err != nil {
			return nil, err
		}
	}
	for _, it := range items {
		i := slices.IndexFunc(answers, func(answer item) bool { return answer.ID == it.ID })
		if len(it.Question) != 1 || len(it.Question[0]) == 0 || answers != nil && i < 0 {
			return nil, fmt.Errorf("%q is not a BFCL question of one turn with an answer", it.ID)
		}
		if i >= 0 {
			it.Truth = answers[i].Truth
		}
		trials = append(trials, it)
	}
	return trials, nil
}

func readItems(path string) (items []item, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoder := json.NewDecoder(file)
	for decoder.UseNumber(); ; {
		var it item
		if err := decoder.Decode(&it); errors.Is(err, io.EOF) && len(items) > 0 {
			return items, nil
		} else if err != nil {
			return nil, fmt.Errorf("item %d of %s is not in BFCL's format (%w)", len(items)+1, filepath.Base(path), err)
		}
		items = append(items, it)
	}
}

func (it item) describe() (string, []string) {
	return it.ID, []string{strings.TrimRight(it.ID, "_-0123456789")}
}

var pythonType = regexp.MustCompile(`"type":\s*"(dict|float|tuple|any)"`)

// tool spells the function's Python types as JSON Schema does.
func (f function) tool() inference.Tool {
	names := map[string]string{"dict": "object", "float": "number", "tuple": "array", "any": "string"}
	return inference.Tool{Name: f.Name, Doc: f.Description, Schema: pythonType.ReplaceAllFunc(f.Parameters, func(match []byte) []byte {
		return fmt.Appendf(nil, `"type": %q`, names[string(pythonType.FindSubmatch(match)[1])])
	})}
}

func (it item) try(ctx context.Context, rig Rig, result *Result) ([]event.Event, error) {
	req := inference.Request{MaxTokens: 512, Greedy: true, Unconstrained: slices.Contains(rig.Without, planner.Grammar)}
	for _, m := range it.Question[0] {
		req.Messages = append(req.Messages, inference.Message{Role: inference.Role(m.Role), Text: m.Content})
	}
	for _, f := range it.Function {
		req.Tools = append(req.Tools, f.tool())
	}
	events := []event.Event{{Type: event.Prompt, Time: time.Now(), Text: req.Messages[len(req.Messages)-1].Text, Model: rig.Info.Name}}
	reply, err := rig.Model.Generate(ctx, req, func(inference.Delta) {})
	if result.Usage = reply.Usage; err == nil && !slices.Contains(rig.Without, planner.Doubt) {
		needless, usage, failure := planner.Needless(ctx, rig.Model, req, reply.Calls)
		if result.Usage.Add(usage); needless {
			reply.Calls = nil
		}
		err = failure
	}
	result.Calls, result.Passed = len(reply.Calls), it.accepts(reply.Calls)
	for _, call := range reply.Calls {
		reply.Text += fmt.Sprintf("\n%s %s", call.Name, call.Args)
	}
	return append(events, event.Event{Type: event.Reply, Time: time.Now(), Text: reply.Text}), err
}

// accepts pairs each call that is due with one that was made, in any order.
func (it item) accepts(calls []inference.Call) bool {
	calls = slices.Clone(calls)
	for _, due := range it.Truth {
		i := slices.IndexFunc(calls, func(call inference.Call) bool { return it.fits(call, due[call.Name]) })
		if i < 0 {
			return false
		}
		calls = slices.Delete(calls, i, i+1)
	}
	return len(calls) == 0
}

func (it item) fits(call inference.Call, accepted map[string][]any) bool {
	i := slices.IndexFunc(it.Function, func(f function) bool { return f.Name == call.Name })
	var args map[string]any
	var schema struct {
		Required   []string
		Properties map[string]struct{ Type string }
	}
	decoder := json.NewDecoder(bytes.NewReader(call.Args))
	if decoder.UseNumber(); accepted == nil || i < 0 || decoder.Decode(&args) != nil || json.Unmarshal(it.Function[i].Parameters, &schema) != nil {
		return false
	}
	for name, value := range args {
		property, declared := schema.Properties[name]
		if n, ok := value.(json.Number); ok && property.Type == "float" && !fractional(n) {
			args[name] = n + ".0"
		} else if !declared {
			return false
		}
	}
	return !slices.ContainsFunc(schema.Required, func(name string) bool { _, given := args[name]; return !given }) && fieldsFit(args, accepted)
}

// fieldsFit reports whether each field has an accepted value, or is absent and may be.
func fieldsFit(fields map[string]any, accepted map[string][]any) bool {
	for name, values := range accepted {
		if _, given := fields[name]; !given && !slices.ContainsFunc(values, func(v any) bool { return v == "" }) {
			return false
		}
	}
	for name, value := range fields {
		if !slices.ContainsFunc(accepted[name], func(want any) bool { return same(value, want) }) {
			return false
		}
	}
	return true
}

func fractional(n json.Number) bool { return strings.ContainsAny(string(n), ".eE") }

var loosely = strings.NewReplacer(" ", "", ",", "", ".", "", "/", "", "-", "", "_", "", "*", "", "^", "", "'", `"`)

func same(got, want any) bool {
	switch want := want.(type) {
	case string:
		text, ok := got.(string)
		return ok && strings.EqualFold(loosely.Replace(text), loosely.Replace(want))
	case json.Number:
		n, ok := got.(json.Number)
		a, _ := n.Float64()
		b, _ := want.Float64()
		return ok && a == b && fractional(n) == fractional(want)
	case []any:
		list, ok := got.([]any)
		return ok && slices.EqualFunc(list, want, same)
	case map[string]any:
		accepted := map[string][]any{}
		for name, values := range want {
			accepted[name], _ = values.([]any)
		}
		fields, ok := got.(map[string]any)
		return ok && fieldsFit(fields, accepted)
	}
	return got == want // a boolean or null
}

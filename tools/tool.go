// Package tools defines what a tool is: a typed function from arguments to an
// Action, which the gate judges and only then runs. Its sub-packages are packs
// of tools.
package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

// Tool is a function that the model may call.
type Tool struct {
	name, topic, about string
	doc                func() string
	schema             json.RawMessage
	prepare            func(context.Context, json.RawMessage) (Action, error)
	close              func()
}

// New makes a tool of prepare, which must change nothing. Args is a struct:
// its json tags name the arguments, omitempty marking the optional ones, and
// its jsonschema tags describe them. New panics if Args has no JSON Schema.
func New[Args any](name, doc string, prepare func(context.Context, Args) (Action, error)) Tool {
	schema := must(jsonschema.For[Args](nil))
	validator := must(schema.Resolve(nil))
	shown := *schema
	shown.AdditionalProperties = nil // the grammar enforces it; in the prompt it only costs tokens
	for _, property := range schema.Properties {
		if len(property.Types) == 2 && property.Types[0] == "null" { // a slice; decode takes null for absence
			property.Type, property.Types = property.Types[1], nil
		}
	}

	return Tool{name: name, about: doc, doc: func() string { return doc }, schema: must(json.Marshal(&shown)), prepare: func(ctx context.Context, raw json.RawMessage) (Action, error) {
		var args Args
		if err := decode(raw, validator, &args); err != nil {
			return Action{}, Errorf(BadArguments, "%s takes %s (%w)", name, signature(schema), err)
		}
		return prepare(ctx, args)
	}}
}

// Untyped makes a tool whose schema is known only at run time. Arguments are
// checked against it as far as it can be understood, and are always an object.
func Untyped(name, doc string, schema json.RawMessage, prepare func(context.Context, json.RawMessage) (Action, error)) Tool {
	return Tool{name: name, about: doc, doc: func() string { return doc }, schema: schema, prepare: func(ctx context.Context, raw json.RawMessage) (Action, error) {
		var parsed jsonschema.Schema
		unreadable := json.Unmarshal(schema, &parsed)
		parsed.Schema = "" // an older draft is read as the newest
		validator, err := parsed.Resolve(nil)
		if unreadable != nil || err != nil {
			validator = must(new(jsonschema.Schema).Resolve(nil))
		}
		var fields map[string]json.RawMessage
		if err := decode(raw, validator, &fields); err != nil {
			return Action{}, Errorf(BadArguments, "%s takes %.600s (%w)", name, schema, err)
		}
		maps.DeleteFunc(fields, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
		return prepare(ctx, must(json.Marshal(fields)))
	}}
}

// Name returns the name by which the tool is called.
func (t Tool) Name() string { return t.name }

// Doc returns one line on what the tool does. A tool without one can be called,
// but is not offered to the model.
func (t Tool) Doc() string { return t.doc() }

// About returns the doc that the tool was made with, which is the same on every computer.
func (t Tool) About() string { return t.about }

// WithDoc returns t with a Doc that depends on the computer, such as on what is
// installed. doc is called once, when it is first needed.
func (t Tool) WithDoc(doc func() string) Tool {
	t.doc = sync.OnceValue(doc)
	return t
}

// Where returns t without a Doc unless usable, which is called once, reports true.
func (t Tool) Where(usable func() bool) Tool {
	return t.WithDoc(func() string { return map[bool]string{true: t.about}[usable()] })
}

// OnDemand returns t kept out of the standing prompt until it is found. The model
// is told only of topic, a word or two that related tools share.
func (t Tool) OnDemand(topic string) Tool {
	t.topic = topic
	return t
}

// WithClose returns t with the means to stop what it leaves running between calls.
func (t Tool) WithClose(stop func()) Tool {
	t.close = stop
	return t
}

// Close stops what the tool has left running, and returns when that has ended.
func (t Tool) Close() {
	if t.close != nil {
		t.close()
	}
}

// OneOf returns t with a string argument that takes only the given values, to which the grammar then holds the model.
func (t Tool) OneOf(argument string, values ...string) Tool {
	var schema jsonschema.Schema
	must(0, json.Unmarshal(t.schema, &schema))
	for _, value := range values {
		schema.Properties[argument].Enum = append(schema.Properties[argument].Enum, value)
	}
	field := fmt.Appendf(nil, `%q:{"type":"string"`, argument)
	t.schema = bytes.Replace(t.schema, field, slices.Concat(field, []byte(`,"enum":`), must(json.Marshal(values))), 1) // in place, which keeps the order of the arguments
	validator, prepare := must(schema.Resolve(nil)), t.prepare
	t.prepare = func(ctx context.Context, raw json.RawMessage) (Action, error) {
		if err := decode(raw, validator, new(any)); err != nil {
			return Action{}, Errorf(BadArguments, "%s takes %s (%w)", t.name, t.schema, err)
		}
		return prepare(ctx, raw)
	}
	return t
}

// Topic returns what OnDemand was given, or "" for a tool of the standing prompt.
func (t Tool) Topic() string { return t.topic }

// Schema returns the JSON Schema of the tool's arguments.
func (t Tool) Schema() json.RawMessage { return t.schema }

// Prepare checks args and returns what the call would do.
func (t Tool) Prepare(ctx context.Context, args json.RawMessage) (Action, error) {
	return t.prepare(ctx, args)
}

func decode(raw json.RawMessage, validator *jsonschema.Resolved, args any) error {
	var fields map[string]any
	if err := json.Unmarshal(raw, &fields); err != nil || fields == nil {
		return fmt.Errorf("got %.80s, which is no JSON object", raw)
	}
	for name, value := range fields {
		if value == nil { // how many models leave an argument out
			delete(fields, name)
		}
	}
	if err := validator.Validate(fields); err != nil {
		return err
	}
	return json.Unmarshal(raw, args)
}

// signature words a schema for an error message: {"path": string, "part"?: integer}.
func signature(schema *jsonschema.Schema) string {
	var fields []string
	for _, name := range schema.PropertyOrder {
		mark := "?"
		if slices.Contains(schema.Required, name) {
			mark = ""
		}
		field := schema.Properties[name]
		fields = append(fields, fmt.Sprintf("%q%s: %s%s", name, mark, field.Type, strings.Join(field.Types, " or ")))
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

package healer

import (
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"hearth/inference"
)

// idle are arguments that models add, and whose loss changes nothing that was meant.
var idle = strings.Fields("encoding language lang timeout max_results num_results recursive reason description")

// mendArguments fits a call's arguments to its tool's schema, if there is just one way to.
func mendArguments(c Case) Remedy {
	var schema jsonschema.Schema
	var given any
	i := slices.Index(names(c.Offered), c.Tool)
	if i < 0 || json.Unmarshal(c.Offered[i].Schema, &schema) != nil || json.Unmarshal(c.Args, &given) != nil {
		return Remedy{}
	}
	mended := map[string]any{}
	for key, value := range fields(given, &schema) {
		name := key
		if schema.Properties[name] == nil {
			name = meant(key, slices.Collect(maps.Keys(schema.Properties)))
		}
		switch _, taken := mended[name]; {
		case name == "" && slices.Contains(idle, key), value == nil:
		case name != "" && value == false && !slices.Contains(schema.Required, name): // how some models leave an argument out
		case name == "" || taken:
			return Remedy{}
		default:
			mended[name] = convert(value, schema.Properties[name])
		}
	}
	if resolved, err := schema.Resolve(nil); err != nil || resolved.Validate(mended) != nil || unchanged(given, mended) {
		return Remedy{}
	}
	return Remedy{Note: "Put the arguments in the form that the tool takes.", Call: call(c.Tool, mended)}
}

// unchanged reports whether mended lacks only the nulls of given, which a tool ignores.
func unchanged(given any, mended map[string]any) bool {
	object, _ := given.(map[string]any)
	maps.DeleteFunc(object, func(_ string, value any) bool { return value == nil })
	return reflect.DeepEqual(object, mended)
}

// fields finds the object of arguments, which may be quoted, wrapped, or a lone value.
func fields(given any, schema *jsonschema.Schema) map[string]any {
	object, _ := given.(map[string]any)
	if text, ok := given.(string); ok && json.Unmarshal([]byte(text), &object) != nil && len(schema.Required) == 1 {
		return map[string]any{schema.Required[0]: text}
	}
	for _, wrapper := range []string{"arguments", "parameters", "args", "properties"} {
		if inner, ok := object[wrapper]; ok && len(object) == 1 && schema.Properties[wrapper] == nil {
			return fields(inner, schema)
		}
	}
	return object
}

// convert returns value as the type that schema asks for, where nothing is lost by that.
func convert(value any, schema *jsonschema.Schema) any {
	wants := func(kind string) bool { return schema.Type == kind || slices.Contains(schema.Types, kind) }
	text, isText := value.(string)
	var parsed any
	switch {
	case isText && wants("string"):
	case isText && (json.Unmarshal([]byte(text), &parsed) == nil || json.Unmarshal([]byte(strings.ToLower(text)), &parsed) == nil):
		return parsed
	case isText && wants("array"):
		return []any{text}
	case wants("string"):
		if _, list := value.([]any); !list { // which could be lines, or JSON
			data, _ := json.MarshalIndent(value, "", "  ") // it came from JSON
			return string(data)
		}
	}
	return value
}

var (
	pythonCall     = regexp.MustCompile("(?s)^(?:```\\w*\\s*)?\\[?(\\w+)\\((.*)\\)\\]?\\s*(?:```)?$")
	pythonArgument = regexp.MustCompile(`(?s)^\s*(\w+)\s*=\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w.-]+)\s*(?:,\s*|$)`)
	singleToDouble = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`)
)

// CallInText reads a reply that is nothing but a call as Python writes one:
// read_file(path="a.txt"). If it names a tool but cannot be read, ok is set and
// the call is nil.
func CallInText(text string, offered []inference.Tool) (_ *inference.Call, ok bool) {
	m := pythonCall.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil || !slices.Contains(names(offered), m[1]) {
		return nil, false
	}
	args := map[string]any{}
	for rest := strings.TrimSpace(m[2]); rest != ""; {
		argument := pythonArgument.FindStringSubmatch(rest)
		if argument == nil {
			return nil, true
		}
		literal := argument[2]
		switch literal[0] {
		case '\'':
			literal = `"` + singleToDouble.Replace(literal[1:len(literal)-1]) + `"`
		case 'T', 'F':
			literal = strings.ToLower(literal)
		}
		var value any
		if json.Unmarshal([]byte(strings.ReplaceAll(literal, "\n", `\n`)), &value) != nil {
			return nil, true
		}
		args[argument[1]], rest = value, rest[len(argument[0]):]
	}
	return call(m[1], args), true
}

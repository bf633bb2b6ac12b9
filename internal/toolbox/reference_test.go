package toolbox_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"hearth/internal/braintest"
	"hearth/internal/toolbox"
	"hearth/tools"
)

var update = flag.Bool("update", false, "write the tool reference anew")

const (
	referenceFile = "../../docs/tool-reference.md"
	preface       = "# Tool reference\n\nThis is what the model is told of each tool. Optional arguments are in brackets. [Tools](tools.md) has the details and limits.\n" +
		"`go test ./internal/toolbox -update` writes this page from the code.\n\n| tool | topic | does | arguments |\n|---|---|---|---|\n"
)

func row(t *testing.T, tool tools.Tool) string {
	var schema struct {
		Required   []string
		Properties map[string]struct {
			Description string
			Enum        []string
		}
	}
	if err := json.Unmarshal(tool.Schema(), &schema); err != nil {
		t.Fatal(err)
	}
	place := func(name string) int { return strings.Index(string(tool.Schema()), `"`+name+`":{`) }
	var arguments []string
	for _, name := range slices.SortedFunc(maps.Keys(schema.Properties), func(a, b string) int { return place(a) - place(b) }) {
		field := schema.Properties[name]
		text := strings.TrimSuffix(fmt.Sprintf("`%s`: %s%s", name, strings.Join(field.Enum, ", "), field.Description), ": ")
		if !slices.Contains(schema.Required, name) {
			text = "[" + text + "]"
		}
		arguments = append(arguments, strings.ReplaceAll(text, "*", `\*`))
	}
	return fmt.Sprintf("| `%s` | %s | %s | %s |\n", tool.Name(), cmp.Or(tool.Topic(), "always shown"), strings.ReplaceAll(tool.About(), "*", `\*`), strings.Join(arguments, "; "))
}

func TestTheReferenceIsCurrent(t *testing.T) {
	rows := []string{preface}
	for _, tool := range braintest.New(t, nil, func(c *toolbox.Config) { c.Offline = false }).Tools {
		if rows = append(rows, row(t, tool)); tool.About() == "" {
			t.Errorf("%s does not say what it does", tool.Name())
		}
	}
	page := strings.Join(rows, "")
	if *update {
		_ = os.WriteFile(referenceFile, []byte(page), 0o644)
	}
	if saved, err := os.ReadFile(referenceFile); strings.ReplaceAll(string(saved), "\r", "") != page {
		t.Errorf("%s is out of date (%v); run go test ./internal/toolbox -update", referenceFile, err)
	}
}

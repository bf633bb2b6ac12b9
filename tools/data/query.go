package data

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/antchfx/xmlquery"
	"github.com/antchfx/xpath"
	"github.com/tidwall/gjson"

	"hearth/internal/document"
	"hearth/internal/plain"
	"hearth/internal/workspace"
	"hearth/tools"
)

const maxQueried = 32 << 20 // bytes

type queryArgs struct {
	Path  string `json:"path"`
	Query string `json:"query,omitempty" jsonschema:"like users[*].name for JSON, or //user/name for XML; none shows the structure"`
}

func (p pack) query(ctx context.Context, args queryArgs) (tools.Action, error) {
	action, err := p.reading(ctx, "Query", func(ctx context.Context, paths []workspace.Path) (string, error) {
		data, err := p.ws.Read(ctx, paths[0], maxQueried)
		if err != nil {
			return "", err
		}
		text, form, err := plain.Decode(data)
		if err != nil {
			return "", tools.Errorf(tools.Unreadable, "%w", err)
		}
		if items, ok := document.Feed(data); ok && !strings.HasPrefix(args.Query, "/") {
			return items, nil
		}
		if !strings.HasPrefix(strings.TrimSpace(text), "<") {
			return queryJSON(text, strings.TrimSpace(args.Query))
		}
		if strings.HasPrefix(form.Encoding, "utf-") { // any other is for the file's declaration to name
			data = []byte(declaration.ReplaceAllString(text, ""))
		}
		return queryXML(data, strings.TrimSpace(args.Query))
	}, args.Path)
	run := action.Run
	action.Run = func(ctx context.Context, budget int) (tools.Result, error) {
		result, err := run(ctx, budget)
		result.Partial = args.Query == ""
		return result, err
	}
	return action, err
}

var (
	declaration = regexp.MustCompile(`^\s*<\?xml[^>]*>`)
	everyItem   = regexp.MustCompile(`\[\*?\]`)
	oneItem     = regexp.MustCompile(`\[(\d+)\]`)
)

// queryJSON takes the paths of JSONPath and jq, which models know, as well as GJSON's own.
func queryJSON(text, query string) (string, error) {
	if lines := "[" + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }), ",") + "]"; !gjson.Valid(text) {
		if text = lines; !gjson.Valid(text) {
			return "", tools.Errorf(tools.Unreadable, "it is neither JSON, JSON Lines nor XML; read_file shows its text")
		}
	}
	path := strings.TrimLeft(oneItem.ReplaceAllString(everyItem.ReplaceAllString(query, ".#"), ".$1"), "$.")
	structure := "Its values are at:\n" + strings.Join(outline(gjson.Parse(text), "", 0), "\n")
	if path = strings.TrimSuffix(path, map[bool]string{true: ".#"}[strings.HasSuffix(query, "]")]); path == "" {
		return structure, nil
	}
	found := gjson.Get(text, path)
	if !found.Exists() || found.Raw == "[]" && strings.Contains(path, "#") {
		return "", tools.Errorf(tools.BadArguments, "nothing is at %s. %s", query, structure)
	}
	if found.Type == gjson.String {
		return found.Str, nil
	}
	return found.Get("@ugly").Raw, nil
}

// outline gives the path of each value with an example, taking a list's first item for all.
func outline(value gjson.Result, path string, depth int) (lines []string) {
	const deepest, most = 8, 60
	switch {
	case depth == deepest || !value.IsObject() && !value.Get("0").Exists():
		return []string{fmt.Sprintf("%s = %.60s", path, value.Raw)}
	case value.IsArray():
		return append([]string{fmt.Sprintf("%s[*] has %d items", path, value.Get("#").Int())}, outline(value.Get("0"), path+"[*]", depth+1)...)
	}
	value.ForEach(func(key, field gjson.Result) bool {
		lines = append(lines, outline(field, strings.TrimPrefix(path+"."+gjson.Escape(key.Str), "."), depth+1)...)
		return len(lines) < most
	})
	return lines
}

func queryXML(data []byte, query string) (string, error) {
	root, err := xmlquery.Parse(bytes.NewReader(data))
	if err != nil {
		return "", tools.Errorf(tools.Unreadable, "it is not well-formed XML (%w)", err)
	}
	start := fmt.Sprintf("It starts:\n%.1000s", strings.Join(strings.Fields(root.OutputXML(false)), " "))
	if query == "" {
		return start, nil
	}
	compiled, err := xpath.Compile(query)
	if err != nil {
		return "", tools.Errorf(tools.BadArguments, "%s is no XPath (%w). %s", query, err, start)
	}
	value := compiled.Evaluate(xmlquery.CreateXPathNavigator(root))
	nodes, many := value.(*xpath.NodeIterator)
	if !many {
		return fmt.Sprint(value), nil
	}
	var lines []string
	for nodes.MoveNext() {
		lines = append(lines, strings.Join(strings.Fields(nodes.Current().Value()), " "))
	}
	if lines == nil {
		return "", tools.Errorf(tools.BadArguments, "nothing is at %s. %s", query, start)
	}
	return strings.Join(lines, "\n"), nil
}

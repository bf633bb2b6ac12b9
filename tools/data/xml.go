package data

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/antchfx/xmlquery"
	"github.com/antchfx/xpath"

	"hearth/tools"
)

var declaration = regexp.MustCompile(`^\s*<\?xml[^>]*>`)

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

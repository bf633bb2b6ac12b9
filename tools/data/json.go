package data

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"hearth/tools"
)

var (
	everyItem = regexp.MustCompile(`\[\*?\]`)
	oneItem   = regexp.MustCompile(`\[(\d+)\]`)
	escapes   = regexp.MustCompile(`\\\\|(?:\\u[[:xdigit:]]{4})+`)
)

// legible spells out the letters that Python and PHP save as \u escapes, which a small model cannot read.
func legible(raw string) string {
	return escapes.ReplaceAllStringFunc(raw, func(escaped string) string {
		letters := gjson.Parse(`"` + escaped + `"`).Str
		if strings.ContainsFunc(letters, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
			return escaped
		}
		return letters
	})
}

// queryJSON takes the paths of JSONPath and jq, which models know, as well as GJSON's own.
func queryJSON(text, query string) (string, error) {
	if lines := "[" + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }), ",") + "]"; !gjson.Valid(text) {
		if !gjson.Valid(lines) {
			return "", tools.Errorf(tools.Unreadable, "it is neither XML, JSON Lines nor JSON (%w); read_file shows its text", json.Unmarshal([]byte(text), new(any)))
		}
		text = lines
	}
	path := strings.TrimLeft(oneItem.ReplaceAllString(everyItem.ReplaceAllString(query, ".#"), ".$1"), "$.")
	structure := "Its values are at:\n" + strings.Join(outline(gjson.Parse(text), "", 0), "\n")
	if strings.HasSuffix(query, "]") { // a last # would count the items
		path = strings.TrimSuffix(path, ".#")
	}
	if path == "" {
		return structure, nil
	}
	found := gjson.Get(text, path)
	if !found.Exists() || found.Raw == "[]" && strings.Contains(path, "#") {
		return "", tools.Errorf(tools.BadArguments, "nothing is at %s. %s", query, structure)
	}
	if found.Type == gjson.String {
		return found.Str, nil
	}
	return legible(found.Get("@ugly").Raw), nil
}

// outline gives the path of each value with an example, taking a list's first item for all.
func outline(value gjson.Result, path string, depth int) (lines []string) {
	const deepest, most = 8, 60
	switch {
	case depth == deepest || !value.IsObject() && !value.Get("0").Exists():
		return []string{fmt.Sprintf("%s = %.60s", path, legible(value.Raw))}
	case value.IsArray():
		return append([]string{fmt.Sprintf("%s[*] has %d items", path, value.Get("#").Int())}, outline(value.Get("0"), path+"[*]", depth+1)...)
	}
	value.ForEach(func(key, field gjson.Result) bool {
		lines = append(lines, outline(field, strings.TrimPrefix(path+"."+gjson.Escape(key.Str), "."), depth+1)...)
		return len(lines) < most
	})
	return lines
}

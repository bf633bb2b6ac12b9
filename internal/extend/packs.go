package extend

import (
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"hearth/internal/request"
	"hearth/tools"
)

// sure is the least similarity to an example at which its tool is offered.
const sure = 0.55

//go:embed examples.txt
var examplesText string

// examples returns typical requests, and the tool that each calls for.
var examples = sync.OnceValues(func() (texts, names []string) {
	for line := range strings.Lines(examplesText) {
		if name, list, ok := strings.Cut(strings.TrimSpace(line), ": "); ok && !strings.HasPrefix(name, "#") {
			for text := range strings.SplitSeq(list, " | ") {
				texts, names = append(texts, text), append(names, name)
			}
		}
	}
	return texts, names
})

// asked is a request, with the extensions of the existing files that it names.
type asked struct {
	text, unnamed string
	files         []string
}

func (a asked) has(extensions ...string) bool {
	return slices.ContainsFunc(a.files, func(e string) bool { return slices.Contains(extensions, e) })
}

func (a asked) handlesFiles() bool {
	return request.Moving.In(a.text) || request.Renaming.In(a.text) || request.Removing.In(a.text)
}

var (
	digit   = regexp.MustCompile(`\d`)
	cell    = regexp.MustCompile(`\b[A-Z]{1,2}\d{1,5}\b`)
	values  = regexp.MustCompile(`[,，] ?\d`)
	method  = regexp.MustCompile(`\b(GET|POST|PUT|PATCH|DELETE)\b`)
	address = regexp.MustCompile(`https?://`)
)

// fits says where a tool of Hearth's own could be of use at all. Offered anywhere else, it leads a small model astray.
func fits(tool string, a asked) bool {
	switch tool {
	case "query_data":
		return a.has(".json", ".jsonl", ".xml", ".rss", ".atom") && len(a.files) == 1 && !a.handlesFiles() && !request.Editing.In(a.text) && !request.Mending.In(a.text)
	case "query_database":
		return a.has(".db", ".sqlite", ".sqlite3") && !a.handlesFiles()
	case "unpack":
		return a.has(".zip", ".tar", ".gz", ".tgz") && !request.Renaming.In(a.text) && (!a.handlesFiles() || callsFor()[tool].In(a.unnamed))
	case "pack":
		return !a.has(".zip", ".tar", ".gz", ".tgz") && request.KindOf(a.text) != request.Question && !request.Removing.In(a.text)
	case "diff_files":
		return len(a.files) > 1
	case "checksum":
		return len(a.files) > 0
	case "set_cell", "add_row", "add_chart":
		return a.has(".xlsx", ".xlsm") && request.KindOf(a.text) != request.Question && !a.handlesFiles() && !strings.Contains(strings.ToLower(a.text), ".png")
	case "calculate", "convert_unit", "count_days":
		return len(a.files) == 0 && digit.MatchString(a.text) && !address.MatchString(a.text)
	case "http_request":
		return address.MatchString(a.text)
	case "system_info":
		return len(a.files) == 0 && !request.Online.In(a.text)
	case "todo", "notebook", "window", "windows_info":
		return len(a.files) == 0
	}
	return true
}

// shaped reports whether a request has the shape of a tool's work, whatever its other words.
func shaped(tool, text, words string) bool {
	switch tool {
	case "send_email":
		return len(request.Recipients(text)) > 0
	case "set_cell":
		return cell.MatchString(words)
	case "add_row":
		return request.Adding.In(words) && values.MatchString(words)
	case "http_request":
		return method.MatchString(words)
	}
	return false
}

var callsFor = sync.OnceValue(func() map[string]request.Work {
	work := map[string]request.Work{}
	_, names := examples()
	for _, name := range names {
		work[name] = request.For(name)
	}
	delete(work, "none")
	return work
})

// ownTools returns those of box that a request calls for by its words, or by being most like one
// of their examples. The scores are its similarities to the examples.
func ownTools(box []tools.Tool, text string, files []string, scores []float32) (found []tools.Tool) {
	named := request.Mentions(text, files)
	a := asked{text: text, unnamed: request.Unnamed(text, named)}
	for _, m := range named {
		if m.Exists {
			a.files = append(a.files, strings.ToLower(path.Ext(m.Path)))
		}
	}
	words := request.Masked(text, named, func(m request.Mention) string { return "file " + path.Ext(m.Path) })
	_, names := examples()
	nearest, best := "none", float32(sure)
	for i, name := range names {
		if scores[i] > best && fits(name, a) {
			nearest, best = name, scores[i]
		}
	}
	for _, tool := range box {
		name := tool.Name()
		work, known := callsFor()[name]
		if known && (name == nearest || work.In(words) || shaped(name, text, words)) && fits(name, a) && tool.Doc() != "" && len(found) < maxTools {
			found = append(found, tool)
		}
	}
	return found
}

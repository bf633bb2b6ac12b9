package request

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hearth/internal/passage"
)

// Mention is a file that a request names.
type Mention struct {
	Path   string
	Exists bool
	// start and end are where the request has it, in bytes.
	start, end int
}

var (
	extension = regexp.MustCompile(`\.[A-Za-z][A-Za-z0-9]{0,7}\b`)
	// A name that does not exist needs one of these to be told from "example.com" or "e.g".
	usualExtensions = strings.Fields(".txt .md .csv .tsv .json .xml .yaml .yml .toml .ini .cfg .conf .log .html .py .sh .sql .pdf .docx .xlsx .pptx")
	inAddress       = regexp.MustCompile(`(?:https?://|\bwww\.)[!-~]*$`)
	quotedName      = regexp.MustCompile("[\"'`“‘«]([^\"'`“‘«\\s][^\"'`“‘«\n]{0,80})$")
)

// Mentions returns the files that request names, in its order. Letter case and
// accents need not match those of files.
func Mentions(request string, files []string) (found []Mention) {
	folded := make([]string, len(files))
	for i, file := range files {
		folded[i] = passage.Fold(file)
	}
	for _, span := range extension.FindAllStringIndex(request, 100) {
		dot, end := span[0], span[1]
		if inAddress.MatchString(request[max(dot-500, 0):dot]) {
			continue
		}
		m := Mention{end: end}
		if m.Path, m.start = existing(request[:end], files, folded); m.Path != "" {
			m.Exists = true
		} else if m.start = nameStart(request, dot, end); m.start < dot && slices.Contains(usualExtensions, strings.ToLower(request[dot:end])) {
			if !exampleWords().MatchString(spaced(request[max(m.start-30, 0):m.start])) { // "such as A-1.pdf" names no file
				m.Path = request[m.start:end]
			}
		}
		if m.Path != "" && !slices.ContainsFunc(found, func(other Mention) bool { return other.Path == m.Path }) {
			found = append(found, m)
		}
	}
	return found
}

// existing returns the file whose path, or else whose name, is the longest that
// text ends with, and where in text that starts.
func existing(text string, files, folded []string) (file string, start int) {
	const longest = 300 // bytes
	for start = max(len(text)-longest, 0); start < len(text); start++ {
		if !utf8.RuneStart(text[start]) || !startsName(text, start) {
			continue
		}
		name := strings.TrimPrefix(strings.ReplaceAll(text[start:], `\`, "/"), "./")
		key := passage.Fold(name)
		for _, i := range []int{
			slices.Index(files, name),
			slices.Index(folded, key),
			slices.IndexFunc(folded, func(f string) bool { return path.Base(f) == key }),
		} {
			if i >= 0 {
				return files[i], start
			}
		}
	}
	return "", 0
}

// startsName reports whether a name could start at text[i].
func startsName(text string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	return i == 0 || !inName(before) || passage.Unspaced(before)
}

func inName(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || strings.ContainsRune(`_-./\~`, r)
}

// nameStart returns where the new name starts whose extension is request[dot:end].
func nameStart(request string, dot, end int) int {
	after, _ := utf8.DecodeRuneInString(request[end:])
	if quoted := quotedName.FindStringSubmatchIndex(request[:dot]); quoted != nil && strings.ContainsRune("\"'`”’»", after) {
		return quoted[2]
	}
	last, _ := utf8.DecodeLastRuneInString(request[:dot])
	start := len(strings.TrimRightFunc(request[:dot], func(r rune) bool {
		return inName(r) && passage.Unspaced(r) == passage.Unspaced(last)
	}))
	if drive := start - 2; drive >= 0 && request[start-1] == ':' && request[start] == '\\' { // C:\
		return drive
	}
	return start
}

// Masked returns request with each file's name replaced by word.
func Masked(request string, named []Mention, word func(Mention) string) string {
	var text strings.Builder
	from := 0
	for _, m := range named {
		if m.start >= from {
			text.WriteString(request[from:m.start] + word(m))
			from = m.end
		}
	}
	return text.String() + request[from:]
}

var rootedPath = regexp.MustCompile(`(?:^|[\s"'(])(?:~?/|\.\.[/\\]|[A-Za-z]:[/\\]|\.\w)`)

// NamesAPath reports whether text has a path that may be hidden, or lie outside the workspace.
func NamesAPath(text string) bool { return rootedPath.MatchString(text) }

var address = regexp.MustCompile(`(?:https?://|www\.)[^\s<>"，。]*[^\s<>"，。.,;:!?)']`)

// Addresses returns the first n web addresses in text.
func Addresses(text string, n int) []string { return address.FindAllString(text, n) }

// Unnamed returns text with the word "file" for each name, and nothing for each address and quotation.
func Unnamed(text string, named []Mention) string {
	text = address.ReplaceAllString(Masked(text, named, func(Mention) string { return " file " }), "")
	for _, quotation := range Quoted(text) {
		text = strings.Replace(text, quotation, "", 1)
	}
	return text
}

// Folder returns the folder of files that text names, or "".
func Folder(text string, files []string) string {
	tried := map[string]bool{".": true}
	for _, file := range files {
		if dir := path.Dir(file); !tried[dir] {
			if tried[dir] = true; Holds(text, path.Base(dir)) {
				return dir
			}
		}
	}
	return ""
}

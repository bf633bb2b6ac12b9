// Package prompt fills in the template files that hold Hearth's wording.
package prompt

import (
	"strings"
	"text/template"
)

// Set is a file of named templates.
type Set struct{ templates *template.Template }

// Parse reads a file that is part of the program, and panics if it is
// malformed. Its templates may call join, which is strings.Join, fence, cell, and next, which adds one.
func Parse(text string) Set {
	functions := template.FuncMap{"join": strings.Join, "fence": fence, "cell": cell.Replace, "next": func(i int) int { return i + 1 }}
	return Set{template.Must(template.New("").Funcs(functions).Parse(text))}
}

// Fill returns the named template filled in with data, and panics if it cannot be.
func (s Set) Fill(name string, data any) string {
	var text strings.Builder
	if err := s.templates.ExecuteTemplate(&text, name, data); err != nil {
		panic(err)
	}
	return text.String()
}

// fence puts text in a Markdown code block that it cannot close.
func fence(text string) string {
	marks := "```"
	for strings.Contains(text, marks) {
		marks += "`"
	}
	return marks + "\n" + strings.TrimRight(text, "\n") + "\n" + marks
}

// cell keeps text within a cell of a Markdown table.
var cell = strings.NewReplacer("|", `\|`, "\n", " ", "\r", "")

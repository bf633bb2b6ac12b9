package guided

import (
	"path"
	"slices"
	"strings"

	"hearth/internal/request"
	"hearth/internal/workspace"
)

// things are what a request names.
type things struct {
	named []request.Mention
	// inputs are the files among them that are not the output, and output is one that is yet to be made.
	inputs []string
	output string
	// folder is one of the workspace, and contents are the files right in it.
	folder   string
	contents []string
	urls     []string
	// words is the request with the word "file" for each name and nothing for each quotation.
	words string
}

func (j *job) findThings() (t things) {
	t.urls = request.Addresses(j.request, maxSources)
	t.named = request.Mentions(j.request, j.files)
	kinds := request.KindsOf(j.request, t.named)
	for i, m := range slices.Backward(t.named) {
		name, near := j.spelling(m)
		// A name that is close to a file's is a slip for it, unless other files are named to make it from.
		if !m.Exists && t.output == "" && (kinds[i] != request.Question || i == len(t.named)-1 && j.listsElsewhere(j.request)) && (!near || len(t.named) > 1) {
			t.output = m.Path
		} else {
			t.inputs = slices.Insert(t.inputs, 0, name)
		}
	}
	t.words = request.Unnamed(j.request, t.named)
	t.folder = request.Folder(t.words, j.files)
	t.contents = j.filesIn(t.folder)
	return t
}

// listsElsewhere reports whether text asks for a list made from a folder or the web, in which a new file is where the list goes.
func (j *job) listsElsewhere(text string) bool {
	from := request.Folder(text, j.files) != "" || len(request.Addresses(text, 1)) > 0 || request.Online.In(text)
	return from && request.Listing.In(text) && !strings.ContainsAny(text, "?？")
}

// suggestsAFile reports whether the request has a word of some file's name.
func (j *job) suggestsAFile() bool {
	return slices.ContainsFunc(j.files, func(file string) bool {
		return slices.ContainsFunc(request.Words(strings.TrimSuffix(path.Base(file), path.Ext(file))), func(word string) bool { return request.Holds(j.words, word) })
	})
}

// filesIn returns the files right in a folder.
func (j *job) filesIn(folder string) []string {
	return slices.DeleteFunc(slices.Clone(j.files), func(file string) bool { return path.Dir(file) != folder })
}

// spelling returns the name to read a file by, and whether some file is close to it.
func (j *job) spelling(m request.Mention) (name string, near bool) {
	if !m.Exists {
		for _, name := range m.Spellings(j.request) {
			if len(workspace.Nearest(name, j.files)) > 0 {
				return name, true
			}
		}
	}
	return m.Path, false
}

// subjects returns the files that the request names, or else those of its folder, or of the turn before.
func (j *job) subjects() []string {
	switch {
	case len(j.inputs) > 0:
		return j.inputs
	case len(j.contents) > 0:
		return j.contents
	case len(j.earlier) > 0 && request.FollowsOn(j.words):
		return j.earlier[len(j.earlier)-1].read
	}
	return nil
}

// all reports whether there are paths, and each has one of the extensions.
func all(paths []string, extensions ...string) bool {
	return len(paths) > 0 && !slices.ContainsFunc(paths, func(p string) bool { return !slices.Contains(extensions, strings.ToLower(path.Ext(p))) })
}

// textFiles are what a script can read as lines.
var textFiles = []string{".txt", ".md", ".log", ".json"}

func plainText(name string) bool { return !all([]string{name}, ".pdf", ".docx", ".xlsx", ".pptx") }

// writable reports whether write_file can make a new file of that name.
func writable(name string) bool { return plainText(name) || all([]string{name}, ".docx") }

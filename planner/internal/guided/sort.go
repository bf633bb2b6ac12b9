package guided

import (
	"context"
	"path"
	"slices"
	"strings"

	"hearth/internal/passage"
	"hearth/internal/request"
)

// sorts says in everyday words what a file is.
var sorts = map[string]string{
	"picture, image or photo": ".jpg .jpeg .png .gif .webp .heic .bmp .svg", "PDF or Word document": ".pdf .doc .docx .odt .rtf",
	"Excel or CSV sheet or spreadsheet": ".xlsx .xls .csv .tsv .ods", "song, music or audio": ".mp3 .flac .wav .ogg .m4a",
	"video, film or clip": ".mp4 .mov .mkv .avi .webm", "zip archive": ".zip .7z .rar .gz .tar",
	"presentation or slides": ".pptx .ppt .odp", "installer or program": ".exe .msi .dmg .deb", "text note": ".txt .md",
}

// spokenSort returns a file's sort if the request speaks of that or of its extension. "The PDFs" are no Word documents.
func (j *job) spokenSort(file string) string {
	kind := strings.TrimPrefix(strings.ToLower(path.Ext(file)), ".")
	spoken := len(kind) > 1 && (request.Holds(j.words, kind) || request.Holds(j.words, kind+"s"))
	for sort, extensions := range sorts {
		if all([]string{file}, strings.Fields(extensions)...) {
			words := slices.DeleteFunc(request.Words(sort), func(word string) bool { return request.Holds(extensions, word) })
			if spoken || len(passage.Rank([]string{j.words}, strings.Join(words, " "))) > 0 {
				return sort
			}
		}
	}
	if spoken {
		return kind + " file"
	}
	return ""
}

// bySort reports whether the request picks files by their sort.
func (j *job) bySort() bool {
	return slices.ContainsFunc(j.files, func(file string) bool { return j.spokenSort(file) != "" })
}

// folderFor chooses by a file's sort if the request speaks of that, and otherwise by its text. Each sort is asked of once, in chosen.
func (j *job) folderFor(ctx context.Context, file string, folders []string, chosen map[string]string) (folder string, err error) {
	if len(folders) == 0 {
		return "", nil
	} else if len(j.inputs) > 0 && len(folders) == 1 {
		return folders[0], nil
	}
	if j.bySort() {
		sort := j.spokenSort(file)
		switch named := passage.Rank(folders, sort); {
		case sort == "":
			return "", nil
		case len(named) == 1:
			return folders[named[0]], nil
		case len(folders) == 1:
			return folders[0], nil
		case chosen[sort] == "":
			chosen[sort], err = j.line(ctx, "sort", prompts.Fill("which_folder", map[string]any{"What": "A " + sort, "Folders": folders}), folders...)
		}
		return chosen[sort], err
	}
	sources, err := j.read(ctx, file)
	if err != nil {
		return "", err
	}
	text := path.Base(file) + "\n" + passage.Split(sources[0].Text, 1200)[0]
	for _, part := range append(j.bestLines(sources, 1), text) {
		if named := slices.DeleteFunc(slices.Clone(folders), func(name string) bool { return !request.Holds(part, name) }); len(named) == 1 {
			return named[0], nil
		}
	}
	return j.line(ctx, "sort", prompts.Fill("which_folder", map[string]any{"What": text, "Folders": folders, "Request": j.request}), folders...)
}

package guided

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/passage"
	"hearth/internal/request"
)

type moveArgs struct {
	Path string `json:"path"`
	To   string `json:"to,omitempty"`
}

// remove deletes the files that are named, if each is there under just that name.
func (j *job) remove(ctx context.Context) (inference.Reply, error) {
	for _, file := range j.inputs {
		if _, err := j.call(ctx, "delete_file", moveArgs{Path: file}); err != nil {
			return inference.Reply{}, err
		}
	}
	return inference.Reply{Text: prompts.Fill("deleted", j.inputs)}, nil
}

// ofKind returns the files of the folder whose extension the request names, if it does nothing but have those deleted.
func (j *job) ofKind() (files []string) {
	for _, file := range j.contents {
		kind := strings.TrimPrefix(path.Ext(file), ".")
		rest := slices.DeleteFunc(strings.Fields(j.words), func(word string) bool { return request.Holds(word, kind) || request.Holds(word, path.Base(j.folder)) })
		if request.Holds(j.words, kind) && request.Clearing.In(strings.Join(rest, " ")) {
			files = append(files, file)
		}
	}
	return files
}

func (j *job) removeKind(ctx context.Context) (inference.Reply, error) {
	j.inputs = j.ofKind()
	return j.remove(ctx)
}

// duplicate copies a file byte for byte.
func (j *job) duplicate(ctx context.Context) (inference.Reply, error) {
	_, err := j.call(ctx, "python_exec", codeArgs{fmt.Sprintf("import shutil\n_ = shutil.copyfile(%q, %q)", j.inputs[0], j.output)})
	return inference.Reply{Text: prompts.Fill("copied", moveArgs{j.inputs[0], j.output})}, err
}

// moveEach moves each file to where place says, or leaves it if that is "". Nothing moves until every place is known.
func (j *job) moveEach(ctx context.Context, files []string, place func(file string) (string, error)) (inference.Reply, error) {
	if len(files) > 4*maxEach {
		return inference.Reply{}, cannot(prompts.Fill("too_many", len(files)))
	}
	var moves []moveArgs
	var left []string
	for _, file := range files {
		to, err := place(file)
		if err != nil {
			return inference.Reply{}, err
		}
		if to == "" || to == file {
			left = append(left, file)
		} else {
			moves = append(moves, moveArgs{file, to})
		}
	}
	if len(moves) == 0 {
		return inference.Reply{}, cannot(prompts.Fill("where_to", nil))
	}
	for _, move := range moves {
		if _, err := j.call(ctx, "move_file", move); err != nil {
			return inference.Reply{}, err
		}
	}
	return inference.Reply{Text: prompts.Fill("moved", map[string]any{"Moves": moves, "Left": left})}, nil
}

var unfitForName = regexp.MustCompile(`[/\\:*?"<>|]`)

// rename gives a file the name that the request has, or else each a name that its text has.
func (j *job) rename(ctx context.Context) (inference.Reply, error) {
	return j.moveEach(ctx, j.subjects(), func(file string) (string, error) {
		if len(j.inputs) == 1 && j.output != "" {
			name := j.named[slices.IndexFunc(j.named, func(m request.Mention) bool { return m.Path == j.output })].NewName(j.request)
			if strings.Contains(name, "/") {
				return name, nil
			}
			return path.Join(path.Dir(file), name), nil
		}
		sources, err := j.read(ctx, file)
		if err != nil {
			return "", err
		}
		text := cmp.Or(strings.Join(j.bestLines(sources, 1), ""), passage.Split(sources[0].Text, 1200)[0])
		name, err := j.line(ctx, "name", prompts.Fill("one_of_many", map[string]any{"Text": text, "Request": j.request}))
		if name = strings.TrimSuffix(name, path.Ext(file)); !request.Holds(text, name) {
			return "", err
		}
		return path.Join(path.Dir(file), unfitForName.ReplaceAllString(name, "-")+path.Ext(file)), err
	})
}

var listJoint = regexp.MustCompile(`, and |,| and `)

// move puts files in the folders that the request names.
func (j *job) move(ctx context.Context) (inference.Reply, error) {
	if len(j.inputs) == 1 && j.output != "" {
		return j.rename(ctx)
	}
	if len(j.inputs) > 0 && j.folder != "" {
		return j.moveEach(ctx, j.inputs, func(file string) (string, error) { return path.Join(j.folder, path.Base(file)), nil })
	}
	listed, err := j.line(ctx, "folders", j.request)
	if err != nil {
		return inference.Reply{}, err
	}
	var folders []string
	for _, name := range listJoint.Split(listed, -1) {
		if name = strings.TrimSpace(name); request.Holds(j.words, name) && !strings.EqualFold(name, path.Base(j.folder)) && !unfitForName.MatchString(name) {
			folders = append(folders, name)
		}
	}
	chosen := map[string]string{}
	return j.moveEach(ctx, j.subjects(), func(file string) (string, error) {
		folder, err := j.folderFor(ctx, file, folders, chosen)
		if !slices.Contains(folders, folder) {
			return "", err
		}
		return path.Join(path.Dir(file), folder, path.Base(file)), err
	})
}

// sorts says in everyday words what a file is.
var sorts = map[string]string{
	"picture, image or photo": ".jpg .jpeg .png .gif .webp .heic .bmp .svg", "PDF or Word document": ".pdf .doc .docx .odt .rtf",
	"Excel or CSV sheet or spreadsheet": ".xlsx .xls .csv .tsv .ods", "song, music or audio": ".mp3 .flac .wav .ogg .m4a",
	"video, film or clip": ".mp4 .mov .mkv .avi .webm", "zip archive": ".zip .7z .rar .gz .tar",
	"presentation or slides": ".pptx .ppt .odp", "installer or program": ".exe .msi .dmg .deb", "text note": ".txt .md",
}

// folderFor chooses by a file's sort if the request speaks of that, and otherwise by its text. Each sort is asked of once, in chosen.
func (j *job) folderFor(ctx context.Context, file string, folders []string, chosen map[string]string) (folder string, err error) {
	if len(folders) == 0 {
		return "", nil
	} else if len(j.inputs) > 0 && len(folders) == 1 {
		return folders[0], nil
	}
	bySort := false
	for sort, extensions := range sorts {
		spoken := len(passage.Rank([]string{j.words}, strings.Join(request.Words(sort), " "))) > 0
		if bySort = bySort || spoken; spoken && all([]string{file}, strings.Fields(extensions)...) {
			if named := passage.Rank(folders, sort); len(named) == 1 {
				return folders[named[0]], nil
			} else if chosen[sort] == "" {
				chosen[sort], err = j.line(ctx, "sort", prompts.Fill("which_folder", map[string]any{"What": "A " + sort, "Folders": folders}), folders...)
			}
			return chosen[sort], err
		}
	}
	if bySort {
		return "", nil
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

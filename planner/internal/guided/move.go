package guided

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"hearth/inference"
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
	files := j.subjects()
	if into := strings.EqualFold(listed, path.Base(j.folder)); len(j.inputs) == 0 && j.bySort() && (into || j.folder == "") {
		if files = j.filesIn("."); into { // the folder that is named is where they go
			folders = []string{j.folder}
		}
	}
	for _, name := range listJoint.Split(listed, -1) {
		if name = strings.TrimSpace(name); request.Holds(j.words, name) && !strings.EqualFold(name, path.Base(j.folder)) && !unfitForName.MatchString(name) {
			folders = append(folders, name)
		}
	}
	chosen := map[string]string{}
	return j.moveEach(ctx, files, func(file string) (string, error) {
		folder, err := j.folderFor(ctx, file, folders, chosen)
		if !slices.Contains(folders, folder) {
			return "", err
		}
		return path.Join(path.Dir(file), folder, path.Base(file)), err
	})
}

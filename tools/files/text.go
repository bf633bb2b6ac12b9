package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"hearth/internal/document"
	"hearth/internal/passage"
	"hearth/internal/plain"
	"hearth/internal/workspace"
	"hearth/tools"
)

// textFile is a file that is about to be changed.
type textFile struct {
	exists bool
	data   []byte
	text   string
	form   plain.Form
}

// rewrite is a change to a text file. It returns the new bytes, and what to tell the model.
type rewrite func(textFile) (data []byte, told string, err error)

var packed = []string{".pdf", ".docx", ".xlsx", ".pptx", ".doc", ".xls", ".png", ".jpg", ".zip"}

// rewriting returns the action that changes a file. One that may be read without
// asking is tried first, for the guard and the person to see the outcome.
func (p pack) rewriting(ctx context.Context, verb string, target workspace.Path, proposed string, change rewrite) (tools.Action, error) {
	if extension := strings.ToLower(path.Ext(string(target))); slices.Contains(packed, extension) {
		return tools.Action{}, tools.Errorf(tools.BadArguments,
			"a %s file is not plain text, and would be ruined; write a .txt, .md, .csv or new .docx file, or make an .xlsx with query_table's save", extension)
	}
	action := tools.Action{
		Summary: verb + " " + string(target),
		Preview: &tools.Display{Text: proposed},
		Effects: tools.Effects{Writes: []workspace.Path{target}},
	}
	var tried *draft
	if !target.Outside() {
		var err error
		if tried, err = p.draft(ctx, target, change); err != nil {
			return action, err
		}
		action.Preview, action.Effects.Discards = tried.display, tried.discards
	}
	action.Run = func(ctx context.Context, _ int) (tools.Result, error) {
		d, err := p.draft(ctx, target, change)
		if err != nil {
			return tools.Result{}, err
		}
		if tried != nil && !bytes.Equal(tried.old, d.old) {
			return tools.Result{}, fmt.Errorf("%s has just been changed by someone else, so it was left alone; read it again", target)
		}
		return tools.Result{Text: d.told, Display: d.display}, p.ws.Write(ctx, target, d.data)
	}
	return action, nil
}

// draft is a change that has been worked out but not saved.
type draft struct {
	old, data []byte
	told      string
	display   *tools.Display
	discards  bool
}

func (p pack) draft(ctx context.Context, target workspace.Path, change rewrite) (*draft, error) {
	const (
		worthKeeping = 500     // bytes
		shown        = 1 << 16 // bytes
	)
	data, err := p.ws.Read(ctx, target, document.MaxBytes)
	old := textFile{exists: err == nil, data: data}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if old.text, old.form, err = plain.Decode(data); err != nil {
		return nil, tools.Errorf(tools.Unreadable, "cannot change %s: %w", target, err)
	}
	d := &draft{old: data}
	if d.data, d.told, err = change(old); err != nil {
		return nil, fmt.Errorf("cannot change %s: %w", target, err)
	}
	text, _, _ := plain.Decode(d.data) // only for show
	d.discards = len(old.text) > worthKeeping && len(text) < len(old.text)/2
	if old.exists {
		d.display = &tools.Display{Diff: passage.Split(udiff.Unified(string(target), string(target), old.text, text), shown)[0]}
	} else {
		d.display = &tools.Display{Text: passage.Split(text, shown)[0]}
	}
	return d, nil
}

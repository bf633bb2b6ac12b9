// Package document gets the text out of a file of any kind that Hearth reads.
package document

import (
	"bytes"
	"context"
	"errors"
	"path"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"hearth/internal/office"
	"hearth/internal/plain"
	"hearth/tools"
)

const (
	// MaxBytes is the size of the largest file that is read.
	MaxBytes = 128 << 20
	// maxText bounds the text that is taken from a packed file.
	maxText  = 32 << 20
	patience = 2 * time.Minute
)

// Reader reads documents. It is safe for concurrent use.
type Reader struct {
	pdf *pdfEngine
}

// NewReader returns a Reader that keeps compiled code in the folder cache, or with "" nowhere.
func NewReader(cache string) *Reader { return &Reader{newPDFEngine(cache)} }

// Text returns the text of the file with the given name and bytes. An error
// speaks of the file as "it".
func (r *Reader) Text(ctx context.Context, name string, data []byte) (text string, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	switch extension := strings.ToLower(path.Ext(name)); {
	case len(data) == 0:
	case extension == ".pdf" || bytes.HasPrefix(data, []byte("%PDF-")):
		text, err = r.pdf.text(ctx, data)
	case extension == ".docx":
		text, err = word(data)
	case extension == ".pptx":
		text, err = slides(data)
	case extension == ".xlsx" || extension == ".xlsm":
		text, err = sheets(ctx, name, data)
	case extension == ".csv" || extension == ".tsv":
		if text, err = sheets(ctx, name, data); err != nil && ctx.Err() == nil {
			text, err = plainText(data) // the user may be asking what is wrong with it
		}
	case extension == ".html" || extension == ".htm":
		if text, _, err = plain.Decode(data); err == nil {
			text, err = wholePage(text)
		}
	case extension == ".doc" || extension == ".xls" || extension == ".ppt":
		err = office.ErrLegacy
	case IsPicture(name):
		text, err = picture(ctx, data)
	default:
		return plainText(data) // not normalised, so that what is copied from it matches the file
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return "", tools.Errorf(tools.TimedOut, "reading it took over %v, which is the limit; split it", patience)
	}
	return norm.NFC.String(strings.TrimSpace(text)), err
}

func plainText(data []byte) (string, error) {
	text, form, err := plain.Decode(data)
	if err != nil {
		return "", tools.Errorf(tools.Unreadable, "%w, nor a PDF, DOCX, XLSX or PPTX file", err)
	}
	if caution := form.Caution(); caution != "" {
		text += "\n" + caution
	}
	return text, nil
}

var errTooMuchText = tools.Errorf(tools.TooLarge, "it holds over %d MB of text, which is the limit; split it", maxText>>20)

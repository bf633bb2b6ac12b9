// Package plain turns the bytes of a text file into a string, and back in the same form.
package plain

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// errBinary is returned for bytes that are no text.
var errBinary = errors.New("it is not a text file")

// Form is the way in which a text is saved.
type Form struct {
	// Encoding is a name of the WHATWG standard, such as "utf-8".
	Encoding string
	encoding encoding.Encoding
	newline  string
}

// Decode returns data as UTF-8 whose lines end in "\n". Data is UTF-8, UTF-16
// with a byte order mark, HTML that names its encoding, or Windows-1252.
func Decode(data []byte) (string, Form, error) { return DecodeAs(data, "") }

// DecodeAs is Decode for data that came with a contentType, which may name its encoding.
func DecodeAs(data []byte, contentType string) (string, Form, error) {
	if utf8.Valid(data) && !strings.Contains(contentType, "charset") { // the library judges by the first 1,024 bytes alone
		contentType = "text/plain; charset=utf-8"
	}
	form := Form{newline: "\n"}
	_, form.Encoding, _ = charset.DetermineEncoding(data, contentType)
	// The library's own encoders would write HTML escapes for what an encoding lacks.
	form.encoding, _ = htmlindex.Get(form.Encoding)
	text, err := form.Verbatim(data)
	if err != nil || strings.ContainsRune(text, 0) {
		return "", form, errBinary
	}
	text = strings.TrimPrefix(text, "\uFEFF")
	if i := strings.IndexAny(text, "\r\n"); i >= 0 && text[i] == '\r' {
		form.newline = "\r"
		if strings.Contains(text, "\r\n") {
			form.newline = "\r\n"
		}
	}
	return Lines(text), form, nil
}

// Lines returns text with every kind of line ending as "\n".
func Lines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Caution returns a note for a text whose encoding was a guess, and otherwise "".
func (f Form) Caution() string {
	if f.Encoding != "windows-1252" {
		return ""
	}
	return "[Read as windows-1252. If that garbles it, the user must save it as UTF-8.]"
}

// Verbatim returns data as UTF-8, with its byte order mark and line endings.
func (f Form) Verbatim(data []byte) (string, error) {
	data, err := f.encoding.NewDecoder().Bytes(data)
	return string(data), err
}

// Bytes undoes Verbatim.
func (f Form) Bytes(text string) ([]byte, error) {
	data, err := f.encoding.NewEncoder().Bytes([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("it is saved as %s, which lacks some of the new characters; save it as UTF-8 first", f.Encoding)
	}
	return data, nil
}

// Ended returns text with each "\n" as the line ending of f.
func (f Form) Ended(text string) string { return strings.ReplaceAll(text, "\n", f.newline) }

// Continue returns the bytes that add text to the end of a file of the form f.
func (f Form) Continue(text string) ([]byte, error) { return f.Bytes(f.Ended(text)) }

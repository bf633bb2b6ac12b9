// Package office opens the zip archive of a DOCX, XLSX or PPTX file, within limits, and writes DOCX.
package office

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strings"

	"hearth/tools"
)

// MaxUnpacked is the most bytes that a file's XML may unpack to.
const MaxUnpacked = 256 << 20

const (
	// maxPart bounds XML other than a sheet's, which is held whole in several times its size.
	maxPart = 40 << 20
	// maxToken bounds one tag or run of text.
	maxToken = 4 << 20
)

// Archive is an open Office file.
type Archive struct{ zip *zip.Reader }

// ErrLegacy is the error for a file in the container of old and of encrypted Office files.
var ErrLegacy = tools.Errorf(tools.Unreadable, "it is encrypted with a password, or in an old Office format; save a copy without a password, as DOCX, XLSX or PPTX")

// Open checks the directory of an Office file.
func Open(data []byte) (Archive, error) {
	if bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return Archive{}, ErrLegacy
	}
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return Archive{}, Damaged(err)
	}
	room := uint64(MaxUnpacked)
	for _, file := range reader.File { // the reader fails on a file that is larger than it says
		if file.UncompressedSize64 > room {
			return Archive{}, tools.Errorf(tools.TooLarge, "it unpacks to over the limit of %d MB; split it, or save a table as CSV", MaxUnpacked>>20)
		}
		if file.UncompressedSize64 > maxPart && path.Ext(file.Name) == ".xml" && !strings.Contains(file.Name, "worksheets/") {
			return Archive{}, tools.Errorf(tools.TooLarge, "its text unpacks to over the limit of %d MB; split it, or save a table as CSV", maxPart>>20)
		}
		room -= file.UncompressedSize64
	}
	return Archive{reader}, nil
}

// Damaged is the error for a file that cannot be parsed.
func Damaged(cause error) error {
	return tools.Errorf(tools.Unreadable, "it is damaged, or not what its name says (%v); open it in its own program and save it again", cause)
}

// Walk calls visit with each XML token of a part. A token is valid only during the call.
func (a Archive) Walk(part string, visit func(xml.Token) error) error {
	const deepest = 500
	file, err := a.zip.Open(part)
	if err != nil {
		return Damaged(err)
	}
	defer file.Close()
	limited := &io.LimitedReader{R: file}
	decoder := xml.NewDecoder(limited)
	for depth := 0; depth < deepest; {
		limited.N = maxToken // past which the part ends in mid-element
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return Damaged(err)
		}
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
		if err := visit(token); err != nil {
			return err
		}
	}
	return Damaged(errors.New("its XML is nested too deep"))
}

// Each calls visit with each element of a part that has the given name.
func (a Archive) Each(part, name string, visit func(xml.StartElement)) error {
	return a.Walk(part, func(token xml.Token) error {
		if element, ok := token.(xml.StartElement); ok && element.Name.Local == name {
			visit(element)
		}
		return nil
	})
}

// Link leads from one part to another, or to a URL.
type Link struct {
	ID string
	// Kind is the end of the relationship's type, such as "footnotes".
	Kind   string
	Target string
}

// Links are those of one part.
type Links []Link

// Links returns the links of a part, or with "" of the archive itself.
func (a Archive) Links(part string) (links Links) {
	folder, name := path.Split(part)
	_ = a.Each(folder+"_rels/"+name+".rels", "Relationship", func(e xml.StartElement) { // a part need have none
		target := Attr(e, "Target")
		if absolute, ok := strings.CutPrefix(target, "/"); ok {
			target = absolute
		} else if Attr(e, "TargetMode") != "External" {
			target = path.Join(folder, target)
		}
		links = append(links, Link{Attr(e, "Id"), path.Base(Attr(e, "Type")), target})
	})
	return links
}

// Main returns the part that holds the document, or "".
func (a Archive) Main() string {
	for _, link := range a.Links("") {
		if link.Kind == "officeDocument" {
			return link.Target
		}
	}
	return ""
}

// Of returns the target of the link that e refers to, or "".
func (l Links) Of(e xml.StartElement) string {
	for _, attr := range e.Attr {
		for _, link := range l {
			if attr.Name.Local == "id" && attr.Name.Space != "" && attr.Value == link.ID {
				return link.Target
			}
		}
	}
	return ""
}

// Attr returns the value of e's attribute with the given name, in any namespace.
func Attr(e xml.StartElement, name string) string {
	for _, attr := range e.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

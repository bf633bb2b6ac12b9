package office

import (
	"archive/zip"
	"bytes"
	"embed"
	"encoding/xml"
	"fmt"
	"io/fs"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// blank holds the parts that every document shares.
//
//go:embed all:blank
var blank embed.FS

const namespace = `xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"`

// Word makes a DOCX file of Markdown: headings, emphasis, lists, tables, quotations and code.
func Word(markdown string) ([]byte, error) {
	w := &wordWriter{source: []byte(markdown)}
	w.blocks(goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(w.source)), "", 0)

	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	parts, _ := fs.Sub(blank, "blank") // the name is valid
	if err := archive.AddFS(parts); err != nil {
		return nil, err
	}
	for _, part := range [][2]string{
		{"word/document.xml", `<w:document ` + namespace + `><w:body>` + w.body.String() + `<w:sectPr/></w:body></w:document>`},
		{"word/numbering.xml", `<w:numbering ` + namespace + `>` + w.lists.String() + w.uses.String() + `</w:numbering>`},
	} {
		file, err := archive.Create(part[0])
		if err != nil {
			return nil, err
		}
		fmt.Fprint(file, xml.Header, part[1])
	}
	err := archive.Close()
	return data.Bytes(), err
}

type wordWriter struct {
	source []byte
	// Each list has a definition in lists and a use of it in uses, so that it counts for itself.
	body, lists, uses strings.Builder
	count             int
}

// blocks writes the children of parent. Its first paragraph takes properties, and in a list the others only its indent.
func (w *wordWriter) blocks(parent ast.Node, properties string, depth int) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch node := child.(type) {
		case *ast.Heading:
			w.paragraph(node, fmt.Sprintf(`<w:pStyle w:val="Heading%d"/>`, min(node.Level, 3)), "")
		case *ast.List:
			w.list(node, depth+1)
		case *ast.Blockquote:
			w.blocks(node, `<w:ind w:left="720"/>`, depth)
		case *table.Table:
			w.table(node)
		case *ast.CodeBlock, *ast.FencedCodeBlock, *ast.HTMLBlock:
			w.body.WriteString("<w:p>")
			w.run(strings.TrimRight(string(node.Lines().Value(w.source)), "\n"), monospace)
			w.body.WriteString("</w:p>")
		default:
			w.paragraph(node, properties, "")
		}
		if depth > 0 {
			properties = fmt.Sprintf(`<w:ind w:left="%d"/>`, 540*depth)
		}
	}
}

func (w *wordWriter) list(list *ast.List, depth int) {
	w.count++
	id, format, mark := w.count, "bullet", "•"
	if list.IsOrdered() {
		format, mark = "decimal", "%1."
	}
	fmt.Fprintf(&w.lists, `<w:abstractNum w:abstractNumId="%d"><w:lvl w:ilvl="0"><w:start w:val="%d"/><w:numFmt w:val="%s"/><w:lvlText w:val="%s"/>`+
		`<w:pPr><w:ind w:left="%d" w:hanging="360"/></w:pPr></w:lvl></w:abstractNum>`, id, list.Start, format, mark, 540*depth)
	fmt.Fprintf(&w.uses, `<w:num w:numId="%d"><w:abstractNumId w:val="%[1]d"/></w:num>`, id)
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		w.blocks(item, fmt.Sprintf(`<w:numPr><w:ilvl w:val="0"/><w:numId w:val="%d"/></w:numPr>`, id), depth)
	}
}

func (w *wordWriter) table(t *table.Table) {
	columns := len(t.Alignments)
	fmt.Fprintf(&w.body, `<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblW w:w="5000" w:type="pct"/></w:tblPr><w:tblGrid>%s</w:tblGrid>`,
		strings.Repeat(fmt.Sprintf(`<w:gridCol w:w="%d"/>`, 9000/columns), columns))
	for row := t.FirstChild(); row != nil; row = row.NextSibling() {
		w.body.WriteString("<w:tr>")
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			w.body.WriteString("<w:tc>")
			w.paragraph(cell, "", map[bool]string{true: bold}[row == t.FirstChild()])
			w.body.WriteString("</w:tc>")
		}
		w.body.WriteString("</w:tr>")
	}
	w.body.WriteString("</w:tbl><w:p/>")
}

// The looks of a run, in the order that the schema has them.
const (
	monospace = `<w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/>`
	bold      = `<w:b/>`
	italic    = `<w:i/>`
)

func (w *wordWriter) paragraph(node ast.Node, properties, look string) {
	w.body.WriteString("<w:p><w:pPr>" + properties + "</w:pPr>")
	w.inline(node, look)
	w.body.WriteString("</w:p>")
}

func (w *wordWriter) inline(parent ast.Node, look string) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch node := child.(type) {
		case *ast.Text:
			value := node.Value(w.source)
			if !node.IsRaw() {
				value = util.ResolveEntityNames(util.UnescapePunctuations(value))
			}
			w.run(string(value)+map[bool]string{true: "\n"}[node.SoftLineBreak() || node.HardLineBreak()], look) // the lines of an address stay lines
		case *ast.Emphasis:
			w.inline(node, look+[]string{italic, bold}[node.Level-1])
		case *ast.CodeSpan:
			w.inline(node, look+monospace)
		case *ast.Link:
			w.inline(node, look)
			w.run(" ("+string(node.Destination)+")", look)
		case *ast.AutoLink:
			w.run(string(node.Label(w.source)), look)
		case *ast.RawHTML:
			w.run(string(node.Segments.Value(w.source)), look)
		default:
			w.inline(node, look)
		}
	}
}

func (w *wordWriter) run(content, look string) {
	w.body.WriteString("<w:r><w:rPr>")
	for _, property := range []string{monospace, bold, italic} {
		if strings.Contains(look, property) {
			w.body.WriteString(property)
		}
	}
	w.body.WriteString("</w:rPr>")
	for i, line := range strings.Split(content, "\n") {
		w.body.WriteString(strings.Repeat("<w:br/>", min(i, 1)) + `<w:t xml:space="preserve">`)
		_ = xml.EscapeText(&w.body, []byte(line)) // a Builder never fails
		w.body.WriteString("</w:t>")
	}
	w.body.WriteString("</w:r>")
}

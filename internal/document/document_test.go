package document_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/internal/document"
	"hearth/internal/office"
	"hearth/tools"
)

var reader = document.NewReader("")

func read(t *testing.T, name, data string) (string, tools.Fault) {
	text, err := reader.Text(t.Context(), name, []byte(data))
	if err != nil {
		return err.Error(), tools.Failure(err).Fault
	}
	return text, ""
}

func TestOneTextReadsTheSameInEveryFormat(t *testing.T) {
	const want = "Café rent: 1,200\nDue on Friday"
	for name, data := range map[string]string{
		"a.txt":  want,
		"a.DOCX": docx(`<w:p><w:r><w:t>Café re</w:t></w:r><w:del><w:r><w:delText>x</w:delText></w:r></w:del><w:r><w:t>nt: 1,200</w:t></w:r></w:p><w:p><w:r><w:t>Due on Friday</w:t></w:r></w:p>`),
		"a.pdf":  pdf(`BT /F 12 Tf 50 700 Td (Caf\351 rent: 1,200) Tj 0 -20 Td (Due on Friday) Tj ET`, ""),
		"a.html": "<meta charset=latin1><script>x</script><p>Caf\xe9 <b>rent</b>: 1,200<p>Due on Friday",
	} {
		if got, _ := read(t, name, data); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestSlidesComeInTheOrderOfTheShow(t *testing.T) {
	if got, _ := read(t, "a.pptx", pptx("one", "two")); got != "[Slide 1]\none\n[Slide 2]\ntwo" {
		t.Errorf("got %q", got)
	}
}

func TestScanIsReadByOCROrSaysThatItHasNoText(t *testing.T) {
	bin, scan := t.TempDir(), pdf("10 10 50 50 re f", "")
	t.Setenv("PATH", bin)
	if got, fault := read(t, "Lease.pdf", scan); fault != tools.Unreadable || !strings.Contains(got, "no text found") {
		t.Errorf("got %q", got)
	}
	must(0, os.WriteFile(filepath.Join(bin, "tesseract"), []byte("#!/bin/sh\nread -r start; case $start in *PNG*) echo seen;; esac"), 0o700))
	if got, _ := read(t, "Lease.pdf", scan); !strings.Contains(got, "OCR") || !strings.HasSuffix(got, "\nseen") {
		t.Errorf("got %q", got)
	}
}

func TestBadFilesAreRefusedWithTheCause(t *testing.T) {
	key := strings.Repeat("ab", 32)
	for _, c := range []struct{ name, data, cause string }{
		{"a.pdf", "<html>", "damaged"},
		{"a.pdf", pdf("", "")[:60], "damaged"},
		{"a.pdf", pdf("", "/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<"+key+">/U<"+key+">>>/ID[<00><00>]"), "password"},
		{"a.docx", docx("<w:p>")[:100], "damaged"},
		{"a.docx", docx(strings.Repeat("<w:p>", 1000)), "damaged"},
		{"a.docx", pptx("a", "b"), "not what its name says"},
		{"a.xlsx", "\xd0\xcf\x11\xe0...", "password"},
		{"a.xlsx", docx(""), "damaged"},
		{"a.docx", docx(strings.Repeat(" ", office.MaxUnpacked)), "limit of 256 MB"},
	} {
		if got, fault := read(t, c.name, c.data); fault == "" || !strings.Contains(got, c.cause) {
			t.Errorf("%s: got %.200q, want a refusal with %q", c.name, got, c.cause)
		}
	}
}

func TestPublicDocuments(t *testing.T) {
	if _, err := os.Stat("../../../shared"); err != nil {
		t.Skip("the public test files are not beside the checkout")
	}
	for name, want := range map[string]string{
		"any_sheets.xlsx": "5,6", "date.xlsx": "2021-01-02,16", "date_1904.xlsx": "2021-01-02,16", "merged_range.xlsx": "A1,B4,C3",
		"footnotes.docx": "[^1]: A tachyon", "tables.docx": "Top left | Top right", "text-box.docx": "Datum plane",
		"federal-register-2020-17221.pdf": "Federal Aviation Administration", "google-doc-document.pdf": "Readability counts.",
		"minimal-document.pdf": "consetetur sadipscing elitr", "multicolumn.pdf": "two columns filled\nwith Lorem Ipsum",
		"nics-background-checks-2015-11.pdf": "Alaska 209 3,062 3,209", "grayscale-image.pdf": "no text found",
	} {
		data, err := os.ReadFile(filepath.Join("../../../shared/data/documents", name))
		if got, _ := read(t, name, string(must(data, err))); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q: %.300q", name, want, got)
		}
	}
}

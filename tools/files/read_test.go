package files_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"hearth/internal/braintest"
	"hearth/tools"
)

type contents = map[string]string

func TestTextReadsTheSameHoweverItIsSaved(t *testing.T) {
	for saved, want := range (contents{
		"ễ😀\n":                                   "ễ😀\n",
		"\xef\xbb\xbfễ😀\r\n":                     "ễ😀\n",
		"\xff\xfe\xc5\x1e\x3d\xd8\x00\xde\n\x00": "ễ😀\n",
		"\xfe\xff\x1e\xc5\xd8\x3d\xde\x00\x00\r": "ễ😀\n",
		strings.Repeat("a", 2000) + "ễ":          strings.Repeat("a", 2000) + "ễ",
		"\xef\xbb\xbf":                           "[The file is empty.]",
	}) {
		got := braintest.New(t, contents{"a": saved}).Call("read_file", "path", "a")
		if got.Text != want || got.Labels != tools.FromFiles {
			t.Errorf("%q: got %+v, want %q with both labels", saved, got, want)
		}
	}
}

func TestPartsAddUpToTheFile(t *testing.T) {
	for _, unit := range []string{"một dòng ngắn\n", "张", "😀a"} {
		text := strings.Repeat(unit, 400)
		h := braintest.New(t, contents{"a": text})
		h.Info.Window = 512
		var whole strings.Builder
		for n, more := 1, true; more; n++ {
			piece, note, _ := strings.Cut(h.Call("read_file", "path", "a", "part", n).Text, "\n[Part ")
			whole.WriteString(piece)
			more = strings.Contains(note, fmt.Sprintf("part=%d", n+1))
		}
		if whole.String() != text {
			t.Errorf("the parts of %q add up to %d bytes of %d", unit, whole.Len(), len(text))
		}
	}
}

func TestQueryFindsABuriedPassage(t *testing.T) {
	filler := strings.Repeat("Nothing of note happened.\n", 2000)
	h := braintest.New(t, contents{"a": filler + "Mã cửa là 4471.\n" + filler})
	h.Want(h.Call("read_file", "path", "a", "query", "ma cua"), "", "4471", "Only the best matches")
}

func TestMistypedNames(t *testing.T) {
	h := braintest.New(t, contents{
		norm.NFD.String("Báo cáo quý 3.txt"): "quarter", "2026年报告.txt": "year", "new/table/bin.txt": "escaped", "a/plan.txt": "", "b/plan.txt": "",
	})
	for name, want := range (contents{"báo cáo quý3.txt": "quarter", "Báo cáo quý 3.txt": "quarter", "2026 年报告.TXT": "year"}) {
		h.Want(h.Call("read_file", "path", name), "", want, "this is")
	}
	h.Want(h.Call("read_file", "path", "new\table\bin.txt"), "", "escaped")
	h.Want(h.Call("read_file", "path", "plan.txt"), tools.Ambiguous, "a/plan.txt, b/plan.txt")
	h.Want(h.Call("read_file", "path", "Báo cáo quý 4.txt"), tools.NotFound)
	h.Want(h.Call("delete_file", "path", "2026 年报告.txt"), tools.NotFound, "similar: 2026年报告.txt")
}

func TestReadFaults(t *testing.T) {
	h := braintest.New(t, contents{"a.txt": "a", "a.bin": "\x89PNG\x00", "huge": ""})
	if err := os.Truncate(filepath.Join(h.Dir, "huge"), 1<<30); err != nil {
		t.Fatal(err)
	}
	h.Want(h.Call("read_file", "path", "a.bin"), tools.Unreadable)
	h.Want(h.Call("read_file", "path", "huge"), tools.TooLarge, "128 MB")
	h.Want(h.Call("read_file", "path", "a.txt", "part", 2), tools.BadArguments)
	h.Want(h.Call("read_file", "path", "."), tools.BadArguments, "scan_folder")
	h.Want(h.Call("read_file", "path", "https://example.com/a.txt"), tools.Denied, "visit_url")
	h.Want(h.Call("scan_folder", "path", "none"), tools.NotFound)
}

func TestScan(t *testing.T) {
	files := contents{"z.txt": "12345", "Hóa đơn.MD": "x\ntiền điện 300\ny", "bad.docx": "no"}
	for i := range 100 {
		files[fmt.Sprintf("a/%02d.txt", i)] = ""
	}
	h := braintest.New(t, files)
	h.Info.Window = 512
	h.Want(h.Call("scan_folder", "path", "."), "", "z.txt (5 B)\na/00.txt (0 B)\n", "more not shown")
	h.Want(h.Call("scan_folder", "path", ".", "pattern", "hoa*.md"), "", "Hóa đơn.MD", "!z.txt")
	h.Want(h.Call("scan_folder", "path", ".", "search", "tien dien"), "", "Hóa đơn.MD: tiền điện 300", "could not be searched: bad.docx")
}

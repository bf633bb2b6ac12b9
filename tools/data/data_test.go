package data_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"testing"

	"hearth/internal/braintest"
	"hearth/tools"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestQuery(t *testing.T) {
	h := braintest.New(t, map[string]string{
		"u.json":   "\uFEFF" + `{"users": [{"name": "Ánh", "id": 12345678901234567890}, {"name": "Bo"}]}`,
		"py.json":  `[{"n": "\u0110\u1ee9c \ud83c\udfa8"}, {"n": "\\u0041\u0022"}]`,
		"l.jsonl":  "{\"n\":1}\r\n\r\n{\"n\":2}\r\n",
		"b.xml":    "<?xml version='1.0' encoding='ISO-8859-1'?><shelf><book price='3'>Caf\xe9</book><book price='4'>Tea</book></shelf>",
		"feed.xml": `<rss version="2.0"><channel><title>News</title><item><title>Rain</title><description>&lt;b&gt;Wet&lt;/b&gt;</description><pubDate>Tue, 02 Mar 2027 10:00:00 GMT</pubDate></item></channel></rss>`,
		"bad.json": `{"a": `, "bad.xml": "<a><b></a>",
	})
	for query, want := range map[[2]string]string{
		{"u.json", "$.users[*].name"}: `["Ánh","Bo"]`, {"u.json", ".users[0].id"}: "12345678901234567890", {"u.json", ""}: "users[*] has 2 items",
		{"py.json", "[*].n"}: `["Đức 🎨","\\u0041\u0022"]`, {"py.json", ""}: `n = "Đức 🎨"`,
		{"l.jsonl", "[*].n"}: "[1,2]", {"b.xml", "//book"}: "Café\nTea", {"b.xml", "sum(//@price)"}: "7", {"feed.xml", ""}: "Rain (2027-03-02)",
	} {
		h.Want(h.Call("query_data", "path", query[0], "query", query[1]), "", want, "!<b>")
	}
	h.Want(h.Call("query_data", "path", "u.json", "query", "users[*].age"), tools.BadArguments, "users[*].name")
	h.Want(h.Call("query_data", "path", "bad.json"), tools.Unreadable, "bad.json", "unexpected end")
	h.Want(h.Call("query_data", "path", "bad.xml"), tools.Unreadable, "well-formed")
}

func TestDiffAndChecksum(t *testing.T) {
	h := braintest.New(t, map[string]string{"a.txt": "abc", "b.txt": "abc\r\n", "c.txt": "abd"})
	h.Want(h.Call("diff_files", "path", "a.txt", "other", "c.txt"), "", "-abc\n+abd")
	h.Want(h.Call("diff_files", "path", "a.txt", "other", "b.txt"), "", "text is the same")
	h.Want(h.Call("checksum", "path", "a.txt"), "", "ba7816bf8f01cfea")
	h.Want(h.Call("checksum", "path", "a.txt", "expected", "900150983CD24FB0D6963F7D28E17F72"), "", "md5", "It matches")
	h.Want(h.Call("checksum", "path", "c.txt", "expected", "900150983CD24FB0D6963F7D28E17F72"), "", "NOT")
	h.Want(h.Call("checksum", "path", "a.txt", "algorithm", "crc"), tools.BadArguments, "sha256")
}

func TestAnArchiveRoundTripsAndIsUndone(t *testing.T) {
	h := braintest.New(t, map[string]string{"docs/Hóa đơn.txt": "one", "docs/sub/b.txt": "two", "c.PDF": "three"})
	h.Want(h.Call("pack", "files", []string{"docs", "*.pdf"}, "to", "all.zip"), "", "3 files")
	h.Want(h.Call("pack", "files", []string{"docs"}, "to", "all.zip"), tools.BadArguments)
	h.Want(h.Call("unpack", "path", "all.zip", "list", true), "", "docs/sub/b.txt (3 bytes)")
	h.Want(h.Call("unpack", "path", "all.zip", "to", "."), tools.BadArguments, "there already")
	if h.Want(h.Call("unpack", "path", "all.zip"), "", "3 files into all"); h.File("all/docs/Hóa đơn.txt") != "one" {
		t.Fatal("it was not extracted")
	}
	if must(h.Journal.Undo(t.Context())); h.File("all/c.PDF") != "" {
		t.Error("it was not undone")
	}
}

func zipOf(headers ...zip.FileHeader) string {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, header := range headers {
		must(w.CreateRaw(&header))
	}
	must(0, w.Close())
	return data.String()
}

func TestAnArchiveStaysInItsFolderAndSize(t *testing.T) {
	h, elsewhere := braintest.New(t, nil), t.TempDir()
	must(0, os.Mkdir(filepath.Join(h.Dir, "out"), 0o700))
	must(0, os.Symlink(elsewhere, filepath.Join(h.Dir, "out", "link")))
	for header, fault := range map[*zip.FileHeader]tools.Fault{
		{Name: "../x"}: tools.Blocked, {Name: `..\x`}: tools.Blocked, {Name: elsewhere + "/x"}: tools.Blocked, {Name: "link/x"}: tools.Blocked,
		{Name: "big", UncompressedSize64: 1 << 40}: tools.TooLarge, {Name: "short", UncompressedSize64: 9}: tools.Unreadable,
	} {
		h.Put("a.zip", zipOf(zip.FileHeader{Name: "fine"}, *header))
		result := h.Call("unpack", "path", "a.zip", "to", "out")
		if h.Want(result, fault, "nothing was extracted"); len(result.Changed)+len(must(os.ReadDir(elsewhere))) > 0 {
			t.Errorf("%s changed %v", header.Name, result.Changed)
		}
	}
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	w := tar.NewWriter(zipped)
	for _, header := range []tar.Header{{Name: "l", Typeflag: tar.TypeSymlink, Linkname: elsewhere}, {Name: ".git/config"}, {Name: "./plain"}} {
		must(0, w.WriteHeader(&header))
	}
	must(0, w.Close())
	must(0, zipped.Close())
	h.Put("b.tar.gz", data.String())
	h.Want(h.Call("unpack", "path", "b.tar.gz"), "", "1 files into b.", " l .git/config")
	h.Put("c.zip", "not an archive")
	h.Want(h.Call("unpack", "path", "c.zip"), tools.Unreadable)
}

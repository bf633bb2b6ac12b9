package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// returning is a user whose home and workspace are the sample of a stored format.
func returning(t *testing.T, sample string) *user {
	u := newUser(t, nil)
	home := filepath.Join(u.work, "..", "home")
	must(0, os.CopyFS(home, os.DirFS(filepath.Join(sample, "home"))))
	must(0, os.CopyFS(u.work, os.DirFS(filepath.Join(sample, "work"))))
	for _, file := range must(filepath.Glob(filepath.Join(u.work, "*"))) {
		must(0, os.Chmod(file, 0o644)) // as the journal knows it, whatever the umask
	}
	// A journal is named after the path of its workspace.
	name := fmt.Sprintf("%.8x", sha256.Sum256([]byte(must(filepath.EvalSymlinks(u.work)))))
	must(0, os.Rename(must(filepath.Glob(filepath.Join(home, "undo", "*")))[0], filepath.Join(home, "undo", name)))
	return u
}

func TestTheHomeOfEachReleasedFormatOpensWhole(t *testing.T) {
	for _, format := range must(os.ReadDir("testdata/homes")) {
		t.Run(format.Name(), func(t *testing.T) {
			u := returning(t, filepath.Join("testdata/homes", format.Name()))
			for _, c := range []struct{ args, want []string }{
				{[]string{"sessions"}, []string{"Tháng năm"}},
				{[]string{"sessions", "export", "may"}, []string{"total amount per shop", "| Омск | 5 |"}},
				{[]string{"audit", "--days", "9999"}, []string{"query_table", "edit_file"}},
				{[]string{"memory", "list"}, []string{"allergic to peanuts", "Tôi sống ở Huế"}},
				{[]string{"memory", "search", "peanuts"}, []string{"allergic"}},
				{[]string{"permissions"}, []string{"shell_run", "deny"}},
				{[]string{"schedule"}, []string{"every Mon at 09:00", "summarise the new invoices"}},
				{[]string{"tool", "todo", `{"action": "list"}`}, []string{"renew the passport"}},
				{[]string{"tool", "notebook", `{"action": "find", "key": "wifi"}`}, []string{"behind the sofa"}},
				{[]string{"tool", "read_diary", `{"date": "2026-05-04"}`}, []string{"roses"}},
				{[]string{"tool", "vat", `{"net": 100}`}, []string{"120"}},
				{[]string{"extensions"}, []string{"receipts", "delete_*"}},
				{[]string{"mcp", "rm", "wiki"}, nil},
				{[]string{"connect"}, []string{"email     on"}},
				{[]string{"models"}, []string{"My Llama"}},
				{[]string{"undo"}, []string{"notes.txt"}},
				{[]string{"recipe", "run", "totals", "output=again.csv"}, []string{"again.csv"}},
			} {
				out, _ := u.run(0, append(c.args, "--embedder", "none")...)
				wantIn(t, out, c.want...)
			}
			wantIn(t, u.file("notes.txt")+u.file("again.csv"), "Call Lan", "Huế,12.5")
		})
	}
}

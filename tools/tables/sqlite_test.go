package tables_test

import (
	"database/sql"
	"path/filepath"
	"testing"

	"hearth/internal/braintest"
	"hearth/tools"
)

func TestADatabaseInUseIsReadWholeAndNotChanged(t *testing.T) {
	h := braintest.New(t, map[string]string{"other.db": "text"})
	db, _ := sql.Open("sqlite", filepath.Join(h.Dir, "shop.db"))
	defer db.Close()
	if _, err := db.Exec("PRAGMA journal_mode = WAL; CREATE TABLE sales (item TEXT, n INTEGER); INSERT INTO sales VALUES ('tea', 2), ('tea', 3)"); err != nil {
		t.Fatal(err)
	}
	h.Want(h.Call("query_database", "path", "shop.db"), "", "sales(item TEXT, n INTEGER)")
	h.Want(h.Call("query_database", "path", "shop.db", "sql", "DELETE FROM sales"), tools.BadArguments)
	h.Want(h.Call("query_database", "path", "shop.db", "sql", "SELECT sum(m) FROM sales"), tools.BadArguments, "sales(item")
	h.Want(h.Call("query_database", "path", "shop.db", "sql", "SELECT item, sum(n) FROM sales"), "", "tea,5")
	h.Want(h.Call("query_database", "path", "other.db"), tools.Unreadable)
}

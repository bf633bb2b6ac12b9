package schedule

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const maxWatched = 10_000 // files

// listing gives the size and time of each file, by its path in the workspace.
type listing map[string]string

// list leaves out hidden files, and those that browsers and office programs are still writing.
func (e Entry) list() (listing, error) {
	files, top := listing{}, path.Clean(filepath.ToSlash(e.When.Folder))
	return files, fs.WalkDir(os.DirFS(e.Workspace), top, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name != top && strings.IndexAny(entry.Name(), ".~") == 0 && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir(), strings.IndexAny(entry.Name(), ".~") == 0, slices.Contains([]string{".part", ".crdownload", ".tmp"}, path.Ext(name)):
			return nil
		case len(files) == maxWatched:
			return fmt.Errorf("%s holds over %d files, which is too many to watch", top, maxWatched)
		}
		info, err := entry.Info()
		if err == nil {
			files[name] = fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
		}
		return err
	})
}

// since returns the files that are new, or not as they were.
func (l listing) since(old listing) (names []string) {
	for name, state := range l {
		if old[name] != state {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

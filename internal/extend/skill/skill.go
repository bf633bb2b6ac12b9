// Package skill reads folders of instructions, as the Agent Skills specification has them.
package skill

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"hearth/internal/plain"
)

//go:embed builtin
var builtin embed.FS

// Skill is a way of doing a kind of job.
type Skill struct {
	Name, Description, Body string
	// Allowed, unless empty, has patterns for the only tools that it may use.
	Allowed []string
	// Apart has it run by a helper, and Manual only when it is called by name.
	Apart, Manual bool
	// Dir is its folder, or "" if it is built in, and Files are the others in that.
	Dir   string
	Files []string

	dir fs.FS
}

// Builtin returns the skills that come with Hearth.
func Builtin() []Skill {
	skills, _ := Read(builtin, "", "builtin") // a test holds them sound
	for i := range skills {
		skills[i].Dir = ""
	}
	return skills
}

// Read returns the sound skills in a folder of root, which is at top on the disk, and what is wrong with the others.
func Read(root fs.FS, top, folder string) (skills []Skill, problems []error) {
	files, _ := fs.Glob(root, folder+"/*/[Ss][Kk][Ii][Ll][Ll].[Mm][Dd]") // the pattern is valid
	for _, file := range files {
		s := Skill{Dir: filepath.Join(top, path.Dir(file))}
		s.dir, _ = fs.Sub(root, path.Dir(file)) // the name is valid
		if err := s.read(path.Base(file)); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", filepath.Join(top, file), err))
		} else {
			skills = append(skills, s)
		}
	}
	return skills, problems
}

func (s *Skill) text(file string) (string, error) {
	const largest = 1 << 20 // bytes
	if info, err := fs.Stat(s.dir, file); err == nil && (!info.Mode().IsRegular() || info.Size() > largest) {
		return "", errors.New("it is not a file of at most 1 MB")
	}
	data, err := fs.ReadFile(s.dir, file)
	text, _, unreadable := plain.Decode(data)
	return text, cmp.Or(err, unreadable)
}

var (
	frontMatter = regexp.MustCompile(`(?s)^\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)(.*)`)
	validName   = regexp.MustCompile(`^[\p{Ll}\p{Lo}\pN]+(-[\p{Ll}\p{Lo}\pN]+)*$`)
	toolName    = regexp.MustCompile(`([\w*-]+)(\([^)]*\))?`)
	// otherNames are what skills written for other agents call the tools.
	otherNames = map[string]string{
		"Read": "read_file query_table", "Write": "write_file", "Edit": "edit_file", "Glob": "scan_folder", "Grep": "scan_folder",
		"Bash": "shell_run python_exec", "WebFetch": "visit_url", "WebSearch": "web_search",
	}
)

func (s *Skill) read(file string) error {
	text, err := s.text(file)
	if err != nil {
		return err
	}
	parts := frontMatter.FindStringSubmatch(text)
	if parts == nil {
		return errors.New("it must open with a name and a description between lines of ---")
	}
	var head struct {
		Name, Description, Context string
		Allowed                    any  `yaml:"allowed-tools"`
		Manual                     bool `yaml:"disable-model-invocation"`
	}
	if err := yaml.Unmarshal([]byte("\n"+parts[1]), &head); err != nil { // so that its line numbers are the file's
		return fmt.Errorf("%w; put quotes around a value that holds a colon", err)
	}
	s.Name, s.Description, s.Body = norm.NFKC.String(head.Name), strings.TrimSpace(head.Description), strings.TrimSpace(parts[2])
	s.Apart, s.Manual = head.Context == "fork", head.Manual
	switch folder := norm.NFKC.String(filepath.Base(s.Dir)); {
	case !validName.MatchString(s.Name) || utf8.RuneCountInString(s.Name) > 64:
		return errors.New("its name must be 1 to 64 lower-case letters and digits, with single hyphens between")
	case s.Name != folder:
		return fmt.Errorf("its name, %s, must be that of its folder, %s", s.Name, folder)
	case s.Description == "" || utf8.RuneCountInString(s.Description) > 1024:
		return errors.New("it needs a description of 1 to 1024 characters")
	}
	if head.Allowed != nil {
		s.Allowed = []string{readTool, runTool}
		for _, name := range toolName.FindAllStringSubmatch(fmt.Sprint(head.Allowed), -1) {
			s.Allowed = append(s.Allowed, strings.Fields(cmp.Or(otherNames[name[1]], strings.TrimPrefix(name[1], "mcp__")))...)
		}
	}
	return fs.WalkDir(s.dir, ".", func(name string, entry fs.DirEntry, err error) error {
		const most = 30
		if len(s.Files) == most {
			return fs.SkipAll
		} else if err == nil && entry.Type().IsRegular() && name != file {
			s.Files = append(s.Files, name)
		}
		return nil
	})
}

// Named returns the skill with that name, in any letter case.
func Named(skills []Skill, name string) (Skill, bool) {
	if i := slices.IndexFunc(skills, func(s Skill) bool { return strings.EqualFold(s.Name, name) }); i >= 0 {
		return skills[i], true
	}
	return Skill{}, false
}

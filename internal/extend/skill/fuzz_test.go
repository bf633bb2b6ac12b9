package skill

import (
	"testing"
	"testing/fstest"
)

func FuzzSkill(f *testing.F) {
	f.Add("---\nname: a\ndescription: Does b: c\nallowed-tools: Read, Bash(git:*)\n---\nText")
	f.Fuzz(func(t *testing.T, text string) {
		skills, problems := Read(fstest.MapFS{"skills/a/SKILL.md": {Data: []byte(text)}}, "", "skills")
		if len(skills)+len(problems) == 0 || len(skills) > 0 && skills[0].Description == "" {
			t.Errorf("got %+v and %v", skills, problems)
		}
	})
}

package request

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"hearth/internal/passage"
)

// Work is a kind of thing to do, known by its words.
type Work func() *regexp.Regexp

// The kinds of work.
var (
	Moving     Work = pattern(` <moving> `)
	Renaming   Work = pattern(` <renaming> `)
	Deleting   Work = pattern(`^(?: <polite>)* <deleting>(?: file| the| and| <polite>)+ $`) // and says nothing else
	Removing   Work = pattern(` <deleting> `)
	Copying    Work = pattern(`^(?: <polite>| <plain>)* <copying>(?: <copying>| <plain>| <polite>)+ $`) // and says nothing else
	Clearing   Work = pattern(`^(?: <polite>)* <deleting>(?: <plain>| <polite>)+ $`)
	TakingOff  Work = pattern(` take (?:\S+ ){1,4}<off> `)
	Computing  Work = pattern(` <computing> `)
	Weighing   Work = pattern(` <cheapest> | <dearest> `)
	Dearest    Work = pattern(` <dearest> `)
	Summing    Work = pattern(` <summing> `)
	Editing    Work = pattern(` <editing> `)
	Mending    Work = pattern(` <mending> `)
	Running    Work = pattern(` <running> `)
	Adding     Work = pattern(` <adding> `)
	Comparing  Work = pattern(` <comparing> `)
	Online     Work = pattern(` <online> `)
	Current    Work = pattern(` <current> `)
	Respelling Work = pattern(` <respelling> `)
	Monthly    Work = pattern(` <monthly> `)
	Yearly     Work = pattern(` <yearly> `)
	Together   Work = pattern(` <together> `)
	Own        Work = pattern(` <own> `)
	Listing    Work = pattern(` <listing> `)
	Share      Work = pattern(` <share> `)
	Dated      Work = pattern(` <dated> | \S*\d\S* `)
	Each       Work = pattern(` <each> `)
	Noted      Work = pattern(` <noted> `)
	Should     Work = pattern(` <should> `)
	Only       Work = pattern(` <only> `)
	Excluding  Work = pattern(` <excluding> `)
)

// In reports whether text speaks of the work.
func (w Work) In(text string) bool { return w().MatchString(unconfused(spaced(text))) }

var (
	sending Work = pattern(`^(?: <polite>)* (?:e mail|email|mail) | <sending> `)
	mailbox      = regexp.MustCompile(`[\w.+-]+@[\w-]+(?:\.[\w-]+)+`)
)

// Recipients returns the e-mail addresses in text, if it is an order to send.
func Recipients(text string) []string {
	if !sending.In(text) || KindOf(text) == Question {
		return nil
	}
	return mailbox.FindAllString(text, -1)
}

// For returns the work that a tool on demand does.
func For(tool string) Work { return pattern(" <" + tool + "> ") }

// Holds reports whether text has the words of phrase in a row, whatever their case and accents.
func Holds(text, phrase string) bool {
	return spaced(phrase) != "  " && strings.Contains(spaced(text), spaced(phrase))
}

var quoted = regexp.MustCompile(`(?:^|[\s:：])(?:"([^"]+)"|'(.+?)'(?:\W|$))|[“«「]([^”»」]+)[”»」]`)

// Quoted returns the texts that are in quotation marks.
func Quoted(text string) (texts []string) {
	for _, match := range quoted.FindAllStringSubmatch(text, -1) {
		texts = append(texts, match[1]+match[2]+match[3])
	}
	return texts
}

// Spellings returns what the name of a file that does not exist may be, if it has
// spaces: with up to three of the words before it, the longest first.
func (m Mention) Spellings(text string) []string {
	names := []string{m.Path}
	for start := m.start; len(names) < 4 && start > 0; {
		before := strings.TrimSuffix(text[:start], " ")
		start = len(strings.TrimRightFunc(before, func(r rune) bool { return inName(r) && r != '.' }))
		if start == len(before) {
			break
		}
		names = append(names, text[start:m.end])
	}
	slices.Reverse(names)
	return names
}

// NewName returns the whole of a name that follows a word such as "to".
func (m Mention) NewName(text string) string {
	for _, name := range slices.Backward(m.Spellings(text)) {
		if first, rest, _ := strings.Cut(name, " "); rest != "" && slices.Contains(phrases("naming"), strings.ToLower(first)) {
			return rest
		}
	}
	return m.Path
}

// Words returns the words of text that are not common ones, as they are written.
func Words(text string) []string {
	fillers := phrases("filler")
	return slices.DeleteFunc(strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && r != '-' }),
		func(word string) bool {
			return len(Telling(word)) == 0 || passage.Fold(word) == "file" || slices.Contains(fillers, passage.Fold(word))
		})
}

var followsWords = pattern(`^ <follows> | <back> `)

// FollowsOn reports whether text leans on the turn before.
func FollowsOn(text string) bool { return followsWords().MatchString(spaced(text)) }

// Questions returns the clauses of text that ask to be told something, in plain letters.
func Questions(text string) string {
	var asked []string
	for clause, kind := range clauses(text) {
		if kind == Question {
			asked = append(asked, strings.TrimSpace(clause))
		}
	}
	return strings.Join(asked, ", and ")
}

// After returns what follows the words of the work, in the first sentence or clause of text that has them.
func (w Work) After(text string) string {
	for _, clause := range sentence.FindAllString(text, -1) {
		words := strings.Fields(clause)
		for i := range words {
			if w.In(strings.Join(words[:i+1], " ")) {
				return cmp.Or(strings.Trim(strings.Join(words[i+1:], " "), ".,;"), clause)
			}
		}
	}
	return ""
}

// Foreign reports whether text is plainly not English.
func Foreign(text string) bool {
	return !englishWords().MatchString(spaced(text)) && strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
}

package request

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"hearth/internal/passage"
)

//go:embed words.txt
var wordsText string

// The patterns for a text that spaced has prepared. In them, <kind> is any phrase of that kind.
var (
	politeWords      = pattern(`^(?: <polite>)* `)
	thenWords        = pattern(` <then> `)
	changeWords      = pattern(` <change> `)
	opensChangeWords = pattern(`^ <change> `)
	questionWords    = pattern(`^ <opens> | <asks> `)
	lookWords        = pattern(` <look> `)
	placeWords       = pattern(` <place> `)
	socialWords      = pattern(` <social> `)
	smallTalkWords   = pattern(`^(?: <social>| <padding>)+ $`)

	claimWords    = pattern(`^ <did> | <self> (?:\S+ )?<did> | <claim> `)
	negationWords = pattern(` <not> `)
	emptyWords    = pattern(` <empty> `)

	myselfWords     = pattern(` <myself> `)
	passingWords    = pattern(` <passing> `)
	pastedWords     = pattern(` <pasted> `)
	rememberWords   = pattern(`^(?: \S+){0,3} <remember> `)
	standingWords   = pattern(` <standing> `)
	alwaysWords     = pattern(` <always> `)
	vitalWords      = pattern(` <vital> `)
	correctionWords = pattern(` <correction> `)
	singleWords     = pattern(`^.*? <single> `)
	englishWords    = pattern(` <english> `)
	exampleWords    = pattern(` <example> $`)
	fleetingWords   = pattern(` <fleeting> `)
)

// phrases returns those of a kind, as they are written.
func phrases(kind string) (list []string) {
	for line := range strings.Lines(wordsText) {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(line), kind+": "); ok {
			list = append(list, strings.Split(rest, ", ")...)
		}
	}
	return list
}

var placeholder = regexp.MustCompile(`<\w+>`)

// pattern compiles when it is first used, since every start would pay for all.
func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(placeholder.ReplaceAllStringFunc(text, func(kind string) string {
			list := phrases(strings.Trim(kind, "<>"))
			for i, phrase := range list {
				words := strings.Fields(phrase)
				for j, word := range words {
					if words[j] = strings.TrimSpace(spaced(word)); strings.HasSuffix(word, "*") {
						words[j] += `\S*`
					}
				}
				list[i] = strings.Join(words, " ")
			}
			return "(?:" + strings.Join(list, "|") + ")"
		}))
	})
}

var commonTerms = sync.OnceValue(func() []string { return passage.Terms(strings.Join(phrases("common"), " ")) })

// spaced returns the folded words of text with a space around each. In a script
// without spaces, each character is a word.
func spaced(text string) string {
	var b strings.Builder
	for _, r := range passage.Fold(text) {
		switch {
		case passage.Unspaced(r):
			b.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			b.WriteRune(r)
		default:
			b.WriteByte(' ')
		}
	}
	return " " + strings.Join(strings.Fields(b.String()), " ") + " "
}

var lookalike = regexp.MustCompile(` (?:don t|(i|we|you|they) ve)\b`)

// unconfused takes out of spaced text the English words that, without accents,
// are Vietnamese orders: don't, I've and them are dọn, vẽ and thêm.
func unconfused(text string) string {
	if text = lookalike.ReplaceAllString(text, " ${1}_"); englishWords().MatchString(text) {
		text = strings.ReplaceAll(text, " them ", " those ")
	}
	return text
}

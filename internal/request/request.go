// Package request tells, without a model, what kind of thing a user asks for
// and which files they name.
package request

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// SmallTalk reports whether text is only a greeting, thanks or a question about Hearth itself.
func SmallTalk(text string) bool {
	const longest = 200 // bytes
	return len(text) <= longest && smallTalkWords().MatchString(spaced(text)) && socialWords().MatchString(spaced(text))
}

// Kind is what a request, or one clause of it, asks for. A greater one prevails.
type Kind int

// The kinds of request.
const (
	// Unknown is a statement, or an order in words that are not known here.
	Unknown Kind = iota
	// Question asks only to be told something.
	Question
	// Change orders a change to files.
	Change
)

var (
	sentence = regexp.MustCompile(`(?s).+?(?:[?!;\n。？！；，]+|[.,:]\s|$)`)
	// A name such as update.txt orders nothing.
	fileName = regexp.MustCompile(`[\w/\\-]+\.[A-Za-z]\w*`)
)

// KindOf returns the prevailing kind among the clauses of text.
func KindOf(text string) (kind Kind) {
	const ends = 2000 // bytes; what lies between is pasted material
	if len(text) > 2*ends {
		text = text[:ends] + "\n" + text[len(text)-ends:]
	}
	for _, clause := range clauses(text) {
		kind = max(kind, clause)
	}
	return kind
}

// Asks reports whether text is worded as a question, and not as an order to look or to change.
func Asks(text string) bool {
	return KindOf(text) == Question && (strings.ContainsAny(text, "?？") || questionWords().MatchString(spaced(text)))
}

// KindsOf returns, for each file that text names, the kind of the clause that
// names it. A clause of no known kind goes on from the one before.
func KindsOf(text string, named []Mention) []Kind {
	const marker = "namedfile"
	kinds, current := make([]Kind, len(named)), Unknown
	if len(named) == 0 {
		return kinds
	}
	text = Masked(text[:min(len(text), named[len(named)-1].end+500)], named, func(m Mention) string {
		return fmt.Sprintf(" %s%d ", marker, slices.Index(named, m))
	})
	for clause, kind := range clauses(text) {
		current = cmp.Or(kind, current)
		for i := range named {
			if strings.Contains(clause, fmt.Sprintf(" %s%d ", marker, i)) {
				kinds[i] = current
			}
		}
	}
	return kinds
}

// clauses yields each clause of text, as spaced has it, with its kind.
func clauses(text string) iter.Seq2[string, Kind] {
	return func(yield func(string, Kind) bool) {
		for _, s := range sentence.FindAllString(fileName.ReplaceAllString(text, " file "), -1) {
			for _, clause := range thenWords().Split(spaced(s), -1) {
				if clause = " " + strings.TrimSpace(clause) + " "; !yield(clause, kindOfClause(clause, strings.ContainsAny(s, "?？"))) {
					return
				}
			}
		}
	}
}

// NamesAPlace reports whether text speaks of files or of the web.
func NamesAPlace(text string) bool { return placeWords().MatchString(spaced(text)) }

// WantsEmpty reports whether text speaks of something empty, as a file that is meant to be.
func WantsEmpty(text string) bool { return emptyWords().MatchString(spaced(text)) }

// Claims reports whether an answer says that a file has been changed.
func Claims(answer string) bool {
	return slices.ContainsFunc(sentence.FindAllString(answer, -1), claims)
}

// Claimed returns the files that an answer says have been changed.
func Claimed(answer string) (files []Mention) {
	for _, s := range sentence.FindAllString(answer, -1) {
		if claims(s) {
			files = append(files, Mentions(s, nil)...)
		}
	}
	return files
}

func claims(sentence string) bool {
	sentence = spaced(fileName.ReplaceAllString(sentence, " file "))
	return claimWords().MatchString(sentence) && !negationWords().MatchString(sentence)
}

func kindOfClause(clause string, questionMark bool) Kind {
	switch clause = unconfused(politeWords().ReplaceAllString(clause, " ")); {
	case opensChangeWords().MatchString(clause):
		return Change
	case questionWords().MatchString(clause): // "what did I write?"
		return Question
	case changeWords().MatchString(clause):
		return Change
	case questionMark || lookWords().MatchString(clause):
		return Question
	}
	return Unknown
}

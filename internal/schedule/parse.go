package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/robfig/cron/v3"
	"golang.org/x/text/unicode/norm"

	"hearth/internal/passage"
	"hearth/internal/request"
)

const maxOrderBytes = 4000

// Order is a job with its time.
type Order struct {
	When When   `json:"when"`
	Job  string `json:"job"`
	// Reminder is set when Job is only to be said.
	Reminder bool `json:"reminder,omitempty"`
}

var errNoTime = errors.New(`no time was found; write it like "every Monday at 9, JOB", "tomorrow at 15:30, JOB", "remind me in 20 minutes to TEXT", "when inbox changes, JOB" or "cron 0 9 1 * *, JOB"`)

// Parse reads an order whose time stands at its start, its end, or both.
func Parse(text string, now time.Time) (Order, error) {
	if len(text) > maxOrderBytes {
		return Order{}, fmt.Errorf("a scheduled job may have %d bytes; put the text in a file and name that", maxOrderBytes)
	}
	s, job := read(text)
	when, err := s.when(now)
	switch {
	case err != nil:
	case job == "":
		err = errors.New("it does not say what to do then")
	case when.Folder == "" && !when.Next(now).After(now):
		err = errors.New("that time is past, or never comes")
	}
	return Order{when, job, s.reminds}, err
}

// Meant reports whether a message that is no command plainly asks for a schedule:
// a reminder with a time, or an order that opens with a repeating time or a watched folder.
func Meant(text string) bool {
	if len(text) > maxOrderBytes {
		return false
	}
	var opening said
	text = norm.NFC.String(text)
	rest := opening.take(text)
	if s, job := read(text); opening.reminds {
		return s.timed() && job != "" && !request.Asks(job)
	}
	// An interval alone, as in "hourly rates are…", needs a comma or a verb after it.
	words := strings.Fields(rest)
	setOff := strings.ContainsAny(strings.TrimSuffix(text, rest), ",:，：") || request.KindOf(strings.Join(words[:min(len(words), 2)], " ")) != request.Unknown
	timed := opening.repeats && (opening.clock || opening.span > 0 && setOff) || opening.cron != "" || opening.folder != ""
	return timed && !request.Asks(rest) && !firstPerson.MatchString(rest)
}

var (
	firstPerson = regexp.MustCompile(`(?i)^(?:(?:i|we|my|our|the|he|she|it|they|tôi|mình|я|мы|у)(?:[ ']|$)|我)`)
	linkWord    = regexp.MustCompile(`(?i)^(?:to|that|about|là|что|о|об) `)
)

const gaps = " \t\n,:;，：；、"

// read returns what text says of the time, and the rest.
func read(text string) (s said, job string) {
	job = s.take(norm.NFC.String(text))
	if !s.clock && s.span == 0 && s.cron == "" && s.folder == "" {
		for i, r := range job {
			if trial := s; r == ' ' && strings.Trim(trial.take(job[i:]), ".。!") == "" && trial.timed() {
				s, job = trial, strings.Trim(job[:i], gaps)
				break
			}
		}
	}
	if s.reminds {
		job = linkWord.ReplaceAllString(job, "")
	}
	return s, strings.TrimSpace(job)
}

func (s said) timed() bool {
	return s.clock || s.span > 0 || s.repeats || s.dated || s.date != "" || s.weekdays != nil || s.half != ""
}

// take reads phrases off the start of text, and returns the rest. A comma ends a time that is whole.
func (s *said) take(text string) string {
	for {
		closed := (s.clock || s.span > 0 || s.folder != "" || s.cron != "") && strings.IndexAny(text, ",:，：") == 0
		text = strings.TrimLeft(text, gaps)
		var best phrase
		var groups []string
		for i, p := range phrases() {
			if m := p.pattern.FindStringSubmatch(text); m != nil && (!closed || i == 0) && !splitsWord(text, len(m[0])) && (groups == nil || len(m[0]) > len(groups[0])) {
				best, groups = p, m
			}
		}
		if groups == nil {
			return text
		}
		text = text[len(groups[0]):]
		best.take(s, slices.DeleteFunc(groups[1:], func(g string) bool { return g == "" }))
	}
}

func splitsWord(text string, at int) bool {
	spaced := func(r rune, _ int) bool { return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !passage.Unspaced(r) }
	return spaced(utf8.DecodeLastRuneInString(text[:at])) && (spaced(utf8.DecodeRuneInString(text[at:])) || strings.HasPrefix(text[at:], "'"))
}

func (s said) when(now time.Time) (When, error) {
	hour := s.hour
	switch {
	case !s.clock:
		hour = cmp.Or(map[string]int{"pm": 18}[s.half], 9)
	case s.half != "" && hour <= 12:
		hour = hour%12 + map[string]int{"pm": 12}[s.half]
	}
	const day = 24 * time.Hour
	if s.repeats && s.span == 7*day && s.weekdays != nil { // "every week on Monday"
		s.span = 0
	}
	_, unruly := cron.ParseStandard(s.cron)
	switch {
	case s.cron != "" && unruly != nil:
		return When{}, fmt.Errorf("the cron rule is wrong (%w); Sunday is 0", unruly)
	case s.problem != "":
		return When{}, errors.New(s.problem)
	case hour > 23 || s.minute > 59:
		return When{}, fmt.Errorf("%d:%02d is no time of day", s.hour, s.minute)
	case s.folder != "" || s.cron != "":
		return When{Folder: s.folder, Cron: s.cron}, nil
	case s.repeats && s.span > 0 && (s.span < time.Minute || s.clock || s.weekdays != nil):
		return When{}, errors.New("an interval is a minute or more, and takes no time of day or weekday; write a cron rule for that")
	case s.repeats && s.span > 0:
		return When{Every: s.span}, nil
	case s.span%day > 0 || s.span > 0 && !s.clock:
		return When{Once: now.Add(s.span)}, nil
	}
	rule := When{Cron: fmt.Sprintf("%d %d * * %s", s.minute, hour, cmp.Or(strings.Join(s.weekdays, ","), "*"))}
	if s.monthly || s.dayOfMonth > 0 {
		rule.Cron = fmt.Sprintf("%d %d %d * *", s.minute, hour, max(s.dayOfMonth, 1))
	}
	date, undated := time.Parse(time.DateOnly, s.date)
	switch {
	case s.repeats:
		return rule, nil
	case undated != nil && (s.dated || s.span > 0):
		date = now.AddDate(0, 0, s.ahead+int(s.span/day))
	case undated != nil && (s.clock || s.half != "" || s.weekdays != nil || s.dayOfMonth > 0):
		return When{Once: rule.Next(now)}, nil
	case undated != nil:
		return When{}, errNoTime
	}
	return When{Once: time.Date(date.Year(), date.Month(), date.Day(), hour, s.minute, 0, 0, now.Location())}, nil
}

package table

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"hearth/internal/passage"
)

// date is a cell in ISO spelling, read with the month first and with the day
// first. A reading that is impossible is empty.
type date [2]string

var (
	clock     = regexp.MustCompile(`[t ,]+(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)? ?(?:z|utc|[-+]\d\d:?\d\d)?$`)
	numeric   = regexp.MustCompile(`^(\d{1,4})([-/.年]) ?(\d{1,2})[-/.月] ?(\d{1,4})[日.]?$`)
	dayMonth  = regexp.MustCompile(`^(?:\pL+,? )?(\d{1,2})(?:st|nd|rd|th|\.)?[- /]?(?:de |of )?(\pL{3,}|thang \d{1,2})\.?,?[- /](?:de |nam )?(\d{4}|\d\d)(?: ?г\.?)?$`)
	monthDay  = regexp.MustCompile(`^(?:\pL+,? )?(\pL{3,})\.?[- ](\d{1,2})(?:st|nd|rd|th)?,?[- ](\d{4})$`)
	monthList = [12]string{ // folded, in English, German, French, Spanish and Russian
		"january januar janvier enero января", "february februar fevrier febrero февраля", "march marz mars marzo марта",
		"april avril abril апреля", "may mai mayo мая", "june juni juin junio июня", "july juli juillet julio июля",
		"august aout agosto августа", "september septembre septiembre сентября", "october oktober octobre octubre октября",
		"november novembre noviembre ноября", "december dezember decembre diciembre декабря", //nolint:misspell // French
	}
)

// ParseDay returns the day that text spells, as "2026-03-04", if it can spell only one.
func ParseDay(text string) (string, bool) {
	d, ok := parseDate(text)
	day := max(d[0], d[1])
	if !ok || d[0] != "" && d[1] != "" && d[0] != d[1] {
		return "", false
	}
	return day[:len(time.DateOnly)], true
}

// parseDate reads such cells as 2026-03-04, 4.3.26, 03/04/2026 3:30 PM, 4 Mar 2026
// and 2026年3月4日. A time is kept as it is written, without its zone.
func parseDate(cell string) (d date, ok bool) {
	if len(cell) < 6 || len(cell) > 50 || !strings.ContainsAny(cell, "0123456789") {
		return d, false
	}
	if len(cell) == len(time.DateOnly) && cell[4] == '-' { // the usual case, at a tenth of the cost
		if _, err := time.Parse(time.DateOnly, cell); err == nil {
			return date{cell, cell}, true
		}
	}
	text, at := cutClock(passage.Fold(cell))
	if m := numeric.FindStringSubmatch(text); m != nil {
		a, b, c := m[1], m[3], m[4]
		switch {
		case len(a) == 4:
			d = date{iso(a, atoi(b), c), iso(a, atoi(b), c)}
		case m[2] == "." && len(c) == 2 && (len(a) < 2 || len(b) < 2): // a version, such as 1.2.10
		case m[2] == "." && atoi(b) <= 12: // nobody puts the month first with dots
			d = date{iso(c, atoi(b), a), iso(c, atoi(b), a)}
		default:
			d = date{iso(c, atoi(a), b), iso(c, atoi(b), a)}
		}
	} else if m := dayMonth.FindStringSubmatch(text); m != nil {
		d[0] = iso(m[3], month(m[2]), m[1])
		d[1] = d[0]
	} else if m := monthDay.FindStringSubmatch(text); m != nil {
		d[0] = iso(m[3], month(m[1]), m[2])
		d[1] = d[0]
	}
	for i := range d {
		if d[i] != "" {
			d[i], ok = d[i]+at, true
		}
	}
	return d, ok
}

// cutClock takes the time of day off text, and returns it as " 15:30:00", or as "" for midnight.
func cutClock(text string) (rest, at string) {
	if !strings.Contains(text, ":") {
		return text, ""
	}
	m := clock.FindStringSubmatch(text)
	if m == nil || atoi(m[1]) > 23 || atoi(m[2]) > 59 || atoi(m[3]) > 59 {
		return text, ""
	}
	hour := atoi(m[1])
	if m[4] != "" {
		hour = hour%12 + map[string]int{"pm": 12}[m[4]]
	}
	return strings.TrimSuffix(text, m[0]), strings.TrimSuffix(fmt.Sprintf(" %02d:%s:%02d", hour, m[2], atoi(m[3])), " 00:00:00")
}

// iso returns the date, or "" if there is no such day.
func iso(year string, month int, day string) string {
	layout := "2006-1-2"
	if len(year) == 2 {
		layout = "06-1-2"
	}
	t, err := time.Parse(layout, year+"-"+strconv.Itoa(month)+"-"+day)
	if err != nil {
		return ""
	}
	return t.Format(time.DateOnly)
}

// month returns the number of the month whose name starts with name, or 0.
func month(name string) int {
	if n, ok := strings.CutPrefix(name, "thang "); ok {
		return atoi(n)
	}
	for i, names := range monthList {
		if strings.Contains(" "+names, " "+name) {
			return i + 1
		}
	}
	return 0
}

func atoi(digits string) int {
	n, _ := strconv.Atoi(digits) // nothing counts as 0
	return n
}

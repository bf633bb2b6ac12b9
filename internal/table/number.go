package table

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// number is a cell that is a number.
type number struct {
	// digits is the number in Go's spelling, read with a decimal point and with
	// a decimal comma. A reading that is impossible is empty.
	digits [2]string
	// unit is a currency or a percent sign.
	unit string
}

func (n number) spelt(comma bool) string {
	return cmp.Or(pick(n.digits, comma), n.digits[0], n.digits[1])
}

func (n number) value(comma bool) float64 {
	value, _ := strconv.ParseFloat(n.spelt(comma), 64) // parseNumber has checked it
	return value
}

var (
	currency = `\p{Sc}|[A-Z]{1,2}\$|USD|EUR|GBP|CHF|VND|VNĐ|CNY|RMB|JPY|RUB|INR|CAD|AUD|PLN|SEK|NOK|DKK|kr\.?|zł|руб\.?|đ|元`
	amount   = regexp.MustCompile(`^(\()?([-+−]?) ?(` + currency + `)? ?([-+−]?)([\d.,' ]*\d)([eE][-+]?\d{1,3})? ?(` + currency + `|%)?(-|\))?$`)
	spaces   = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'")
)

// parseNumber reads such cells as 12, -1,234.50, 1.234,5 €, (12.00) and 1.2E+3.
// Codes, which have a leading zero or more digits than a float holds, are no numbers.
func parseNumber(cell string) (n number, ok bool) {
	const longest = 40
	if len(cell) > longest || !strings.ContainsFunc(cell, unicode.IsDigit) {
		return n, false
	}
	body, sign, exponent := cell, "", ""
	if strings.Trim(cell, "0123456789.,") != "" || strings.ContainsFunc(cell, unicode.IsLetter) {
		m := amount.FindStringSubmatch(spaces.Replace(width.Fold.String(cell)))
		if m == nil || (m[1] == "(") != (m[8] == ")") {
			return n, false
		}
		if strings.Trim(m[2]+m[4]+m[8], "+") != "" {
			sign = "-"
		}
		body, exponent, n.unit = m[5], m[6], m[3]+m[7]
		if m[2] == "+" && len(body) > 9 && n.unit == "" && !strings.ContainsAny(body, ".,") { // a phone number
			return n, false
		}
	}
	for i, marks := range [2][2]string{{".", ","}, {",", "."}} {
		if digits := ungroup(body, marks[0], marks[1]); digits != "" && finite(digits+exponent) {
			n.digits[i], ok = sign+digits+exponent, true
		}
	}
	return n, ok
}

// finite is false for a code such as 12E345.
func finite(digits string) bool {
	_, err := strconv.ParseFloat(digits, 64)
	return err == nil
}

// ungroup returns body with a decimal point and without its groups, or "" if it
// cannot be read with these marks.
func ungroup(body, decimal, group string) string {
	const mostDigits = 15
	whole, fraction, hasFraction := strings.Cut(body, decimal)
	if i := strings.IndexAny(whole, " '"); i >= 0 {
		group = whole[i : i+1]
	}
	if strings.Contains(whole, group) {
		groups := strings.Split(whole, group)
		for i, g := range groups {
			lakh := len(g) == 2 && group == "," && i < len(groups)-1 // 1,23,456
			if i == 0 && (g == "" || len(g) > 3 || g[0] == '0') || i > 0 && len(g) != 3 && !lakh {
				return ""
			}
		}
		whole = strings.Join(groups, "")
	}
	switch {
	case !allDigits(whole) || !allDigits(fraction) || hasFraction && fraction == "":
		return ""
	case len(whole) > mostDigits || len(whole) > 1 && whole[0] == '0':
		return ""
	case hasFraction:
		return cmp.Or(whole, "0") + "." + fraction
	}
	return whole
}

func allDigits(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

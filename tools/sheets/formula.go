package sheets

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	// reachesOut finds what has a spreadsheet fetch an address, open another file or start a program.
	reachesOut = regexp.MustCompile(`(?i)\||\.xls|://|\\\\|\b(WEBSERVICE|HYPERLINK|IMAGE|IMPORT\w+|DDE|RTD|CALL|REGISTER)\s*\(`)
	// newer finds the usual functions that came after Excel 2007, and the quotations in which they are only text.
	newer = regexp.MustCompile(`(?i)"[^"]*"|_xlfn\.[\w.]+|\b(XLOOKUP|IFS|IFNA|SWITCH|CONCAT|TEXTJOIN|TEXTBEFORE|TEXTAFTER|MAXIFS|MINIFS|UNIQUE|DAYS|ISOWEEKNUM|XOR|(STDEV|VAR)\.[SP]|RANK\.EQ|(PERCENTILE|QUARTILE)\.(INC|EXC))\(`)
)

// stored returns a formula as a file must hold it, or Excel shows #NAME?.
func stored(formula string) string {
	return newer.ReplaceAllStringFunc(formula, func(found string) string {
		if !strings.HasSuffix(found, "(") {
			return found
		}
		return "_xlfn." + strings.ToUpper(found)
	})
}

// clear empties a cell. Excel saves a formula that was filled down in its first cell
// alone, so the others, which would lose it with that one, each get their own.
func (s sheet) clear(cell string) error {
	others := map[string]string{}
	if own, _ := s.GetCellFormula(s.name, cell); own != "" { // a failure comes again below
		rows, err := s.GetRows(s.name)
		if err != nil {
			return err
		}
		for r, row := range rows {
			for c := range row {
				if formula, _ := s.GetCellFormula(s.name, name(c+1, r+1)); formula != "" {
					others[name(c+1, r+1)] = formula
				}
			}
		}
		delete(others, cell)
	}
	err := s.SetCellValue(s.name, cell, nil)
	for at, formula := range others {
		if left, _ := s.GetCellFormula(s.name, at); left == "" {
			err = cmp.Or(err, s.SetCellFormula(s.name, at, formula))
		}
	}
	return err
}

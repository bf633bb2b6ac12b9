package table

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/unicode/norm"

	"hearth/internal/office"
	"hearth/tools"
)

// workbook returns the sheets of an XLSX file, the hidden ones last.
func workbook(ctx context.Context, data []byte) (sources []source, err error) {
	archive, err := office.Open(data)
	if err != nil {
		return nil, err
	}
	// The limits are equal so that nothing is unpacked to the temporary folder.
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: office.MaxUnpacked, UnzipXMLSizeLimit: office.MaxUnpacked})
	if err != nil {
		return nil, office.Damaged(err)
	}
	defer file.Close()
	sheets, err := surveySheets(ctx, archive, styleKinds(file))
	if err != nil {
		return nil, err
	}
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return nil, office.Damaged(err)
	}
	for _, s := range sheets {
		s.from1904 = properties.Date1904 != nil && *properties.Date1904
		text, err := s.text(ctx, file)
		if err != nil {
			return nil, err
		}
		sources = append(sources, source{name: s.name, text: norm.NFC.String(text), separator: ','})
	}
	return sources, nil
}

// raw asks for values as they are stored. Otherwise numbers come rounded, and dates in any spelling.
var raw = excelize.Options{RawCellValue: true}

// text returns the sheet as CSV.
func (s sheet) text(ctx context.Context, file *excelize.File) (string, error) {
	rows, err := file.Rows(s.name)
	if err != nil {
		return "", office.Damaged(err)
	}
	defer rows.Close()
	var text strings.Builder
	writer := csv.NewWriter(&text)
	labels := map[place]string{} // for the rows to come
	for row := 1; rows.Next() && ctx.Err() == nil; row++ {
		cells, err := rows.Columns(raw)
		if err != nil {
			return "", office.Damaged(err)
		}
		if err := s.complete(file, row, cells, labels); err != nil {
			return "", err
		}
		if len(cells) > 0 {
			_ = writer.Write(cells) // a Builder never fails
		}
		if text.Len() > office.MaxUnpacked { // many cells can share one long text
			return "", tools.Errorf(tools.TooLarge, "sheet %s holds over %d MB of text, which is the limit; split it", s.name, office.MaxUnpacked>>20)
		}
	}
	writer.Flush()
	return text.String(), ctx.Err()
}

// complete computes the formulas of a row, and repeats a label that is merged
// down over it. An amount is not repeated, as it would be summed twice.
func (s sheet) complete(file *excelize.File, row int, cells []string, labels map[place]string) error {
	for i := range cells {
		at := place{i + 1, row}
		if s.uncomputed[at] {
			name, _ := excelize.CoordinatesToCellName(at.column, at.row) // it came from a name
			value, err := file.CalcCellValue(s.name, name, raw)
			if err != nil && !strings.HasPrefix(cmp.Or(value, err.Error()), "#") { // such as #DIV/0! or #N/A
				return tools.Errorf(tools.Unreadable, "the formula in %s!%s has no saved value (%v); open the file in a spreadsheet and save it", s.name, name, err)
			}
			cells[i] = value
		}
		if kinds := s.kinds[row]; i < len(kinds) {
			cells[i] = kinds[i].spell(cells[i], s.from1904)
		}
		if label, ok := labels[at]; ok {
			cells[i] = label
		}
		for below := row + 1; below <= min(s.mergedDown[at], row+1000) && shape(cells[i]) != Number; below++ {
			labels[place{at.column, below}] = cells[i]
		}
	}
	return nil
}

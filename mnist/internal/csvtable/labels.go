package csvtable

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
)

const (
	minMismatchRatio   = 4   // a label differs from the adjacent pixel this much more often than a corner does
	maxCountingLabels  = 10  // more rows than this that count up are an index
	maxDistinctLabels  = 62  // more rows than this without a repeat are identifiers
	maxMistypedPercent = 1.0 // text in fewer of a numeric column's rows is a typing error
)

var missingValuePattern = regexp.MustCompile(`(?i)^(|\?|nan|null|#?n/a)$`)

// chooseLabelEnd returns 0 if the label is the first column and 1 if it is the
// last. A corner pixel nearly always equals the adjacent pixel, and a label does not.
func (p *parser) chooseLabelEnd() (int, error) {
	for end := range 2 {
		if p.mismatchCounts[end] > minMismatchRatio*p.mismatchCounts[1-end] {
			return end, nil
		}
	}
	return 0, errors.New("cannot tell whether the label is the first column or the last: add a header that names it label")
}

// isIdentifierColumn reports whether cells number or name the rows, and so are not classes.
func isIdentifierColumn(cells []string) bool {
	if len(cells) <= maxCountingLabels {
		return false
	}
	if len(cells) > maxDistinctLabels {
		return !hasDuplicate(cells)
	}
	first, _ := parseNumber([]byte(cells[0]))
	for i, cell := range cells {
		value, ok := parseNumber([]byte(cell))
		if !ok || value != first+float64(i) {
			return false
		}
	}
	return true
}

func hasDuplicate(cells []string) bool {
	seen := make(map[string]bool)
	for _, cell := range cells {
		if seen[cell] {
			return true
		}
		seen[cell] = true
	}
	return false
}

// normalizeLabels validates the cells of the label column, and rewrites numbers such as 7.0 as integers.
func (p *parser) normalizeLabels(cells []string, column int) error {
	textCount := 0
	firstTextRow := 0
	for row, cell := range cells {
		value, isNumber := parseNumber([]byte(cell))
		isInteger := value == math.Trunc(value) && math.Abs(value) <= math.MaxInt32
		if missingValuePattern.MatchString(cell) || isNumber && !isInteger {
			return newCellError(p.Lines[row], column, cell, "a label, which is an integer or a class name")
		}
		if isNumber {
			cells[row] = strconv.Itoa(int(value))
			continue
		}
		if textCount == 0 {
			firstTextRow = row
		}
		textCount++
	}
	isMistyped := textCount == 1 && len(cells) > maxCountingLabels || 100*float64(textCount) < maxMistypedPercent*float64(len(cells))
	if textCount > 0 && isMistyped {
		return newCellError(p.Lines[firstTextRow], column, cells[firstTextRow], "an integer, as the other labels are")
	}
	return nil
}

func newCellError(line, column int, cell, expected string) error {
	return fmt.Errorf("line %d, column %d: %.30q is not %s", line, column+1, cell, expected)
}

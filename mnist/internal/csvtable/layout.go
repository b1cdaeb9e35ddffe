package csvtable

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	side          = 28
	pixelCount    = side * side
	maxTitleCells = 40
	noColumn      = -1
)

var (
	labelPattern  = regexp.MustCompile(`^(labels?|class|target|digit|y)$`)
	idPattern     = regexp.MustCompile(`^((image|img|row|sample)?[ _]?id|file[ _]?(name)?|path)$`)
	indexPattern  = regexp.MustCompile(`^(|unnamed: \d+(\.\d+)?|index|level_0|\.\.\.1)$`)
	xFirstPattern = regexp.MustCompile(`(x|col(umn)?|c)_?\d+_?(y|row|r)_?\d+$`)
	numberPattern = regexp.MustCompile(`\d+`)
)

// A layout assigns a role to each column.
type layout struct {
	header       []string // nil if there is none
	columnCount  int
	pixelColumns []int // in row-major order
	idColumn     int
	// labelColumns holds the label's column, if there is one. Where only the
	// values can tell whether the first or the last column is the label and the
	// other a pixel, it holds both, and pixelColumns holds the 783 between.
	labelColumns []int
	labelIsNamed bool
	isReordered  bool
}

func isText(cell string) bool {
	_, isNumber := parseNumber([]byte(cell))
	return cell != "" && !isNumber
}

// isTitle reports whether cells are a line of text and not a row of the table.
func isTitle(cells []string) bool {
	filled := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
	return len(filled) == 1 || len(filled) < maxTitleCells && slices.ContainsFunc(filled, isText)
}

// isHeader reports whether cells are column names, or column numbers as pandas writes them.
func isHeader(cells []string) bool {
	textCount := 0
	distinct := make(map[float64]bool)
	for _, cell := range cells {
		value, isNumber := parseNumber([]byte(cell))
		if isText(cell) {
			textCount++
		} else if isNumber && value >= 0 && value <= float64(len(cells)) && value == float64(int(value)) {
			distinct[value] = true
		}
	}
	return textCount > len(cells)/2 || len(distinct) > max(256, len(cells)/2)
}

// isRenamedByPandas reports whether cells are a row of numbers that pandas took
// for a header, and whose duplicates it renamed: 0, 0.1, 0.2, … 0.10, 0.11.
func isRenamedByPandas(cells []string) bool {
	duplicateCounts := make(map[string]int)
	renamedCount := 0
	for _, cell := range cells {
		original, suffix, found := strings.CutLast(cell, ".")
		if found && !isText(original) && suffix == strconv.Itoa(duplicateCounts[original]+1) {
			duplicateCounts[original]++
			renamedCount++
		}
	}
	return renamedCount > len(cells)/3
}

// inferLayout infers the columns' roles from the first row, which may be a header.
func inferLayout(cells []string) (layout, error) {
	result := layout{columnCount: len(cells), idColumn: noColumn}
	if isRenamedByPandas(cells) {
		return result, errors.New("pandas took this image for a header and renamed its values (0.1, 0.2, …): delete the line, or read the original file with header=None")
	}
	if isHeader(cells) {
		result.header = cells
	}
	var numbered, unnumbered []int
	for column, cell := range cells {
		name := strings.ToLower(strings.Trim(cell, " #'"))
		switch {
		case result.header == nil:
			numbered = append(numbered, column)
		case labelPattern.MatchString(name):
			if result.labelIsNamed {
				return result, fmt.Errorf("columns %d and %d are both named as the label", result.labelColumns[0]+1, column+1)
			}
			result.labelColumns = []int{column}
			result.labelIsNamed = true
		case idPattern.MatchString(name):
			if result.idColumn == noColumn {
				result.idColumn = column
			}
		case indexPattern.MatchString(name): // ignored
		case numberPattern.MatchString(name):
			numbered = append(numbered, column)
		default:
			unnumbered = append(unnumbered, column)
		}
	}

	candidates := numbered
	if len(numbered) != pixelCount && len(numbered) != pixelCount+1 {
		candidates = slices.Sorted(slices.Values(slices.Concat(numbered, unnumbered)))
	} else if len(numbered) == pixelCount && len(unnumbered) == 1 && !result.labelIsNamed {
		result.labelColumns = unnumbered
	}
	if result.header != nil {
		candidates = sortByName(candidates, result.header)
		result.isReordered = !slices.IsSorted(candidates)
	}
	result.pixelColumns = candidates
	if len(candidates) == pixelCount+1 && !result.labelIsNamed {
		result.pixelColumns = candidates[1:pixelCount]
		result.labelColumns = []int{candidates[0], candidates[pixelCount]}
	} else if len(candidates) != pixelCount {
		return result, fmt.Errorf("has %d columns that could be pixels, so its images are not 28×28, which takes 784", len(candidates))
	}
	return result, nil
}

// sortByName orders columns by the numbers in their names, if those form a
// complete run (pixel0 … pixel783) or grid (1x1 … 28x28). Otherwise it keeps their order.
func sortByName(columns []int, header []string) []int {
	var runKeys, rowMajorKeys, columnMajorKeys []int
	for _, column := range columns {
		var numbers []int
		for _, text := range numberPattern.FindAllString(header[column], -1) {
			number, _ := strconv.ParseInt(text, 10, 16) // saturates
			numbers = append(numbers, int(number))
		}
		if len(numbers) == 0 {
			return columns
		}
		last := numbers[len(numbers)-1]
		runKeys = append(runKeys, last)
		if len(numbers) > 1 {
			previous := numbers[len(numbers)-2]
			rowMajorKeys = append(rowMajorKeys, previous*side+last)
			columnMajorKeys = append(columnMajorKeys, last*side+previous)
		}
	}
	gridKeys := rowMajorKeys
	if slices.IsSorted(columnMajorKeys) || xFirstPattern.MatchString(strings.ToLower(header[columns[0]])) {
		gridKeys = columnMajorKeys
	}
	for _, keys := range [][]int{runKeys, gridKeys} {
		if len(keys) != len(columns) || !isCompleteRun(keys) {
			continue
		}
		sorted := make([]int, len(columns))
		firstKey := slices.Min(keys)
		for i, key := range keys {
			sorted[key-firstKey] = columns[i]
		}
		return sorted
	}
	return columns
}

// isCompleteRun reports whether keys are consecutive integers, in any order.
func isCompleteRun(keys []int) bool {
	distinct := slices.Compact(slices.Sorted(slices.Values(keys)))
	return len(keys) > 0 && len(distinct) == len(keys) && distinct[len(keys)-1]-distinct[0] == len(keys)-1
}

// describeColumn returns `column "label"`, or `column 1` if there is no header.
func (l *layout) describeColumn(column int) string {
	if l.header == nil {
		return fmt.Sprint("column ", column+1)
	}
	return fmt.Sprintf("column %.30q", l.header[column])
}

// Package csvtable reads 28×28 images, one to a row, from delimited text.
package csvtable

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"digitnet/mnist/internal/intensity"
)

// Options configure [Read].
type Options struct {
	ReadLabels bool // if false, a label column may hold anything
	MaxImages  int
	Intensity  intensity.Options
}

// A Table is the content of a file. Its slices have one element per image, or are nil.
type Table struct {
	Images [][]byte
	Labels []string // integers in decimal, or class names
	IDs    []string
	Lines  []int

	LabelColumn  string // such as `column "label"` or `column 1`
	IndexColumn  string // a column that could have been the labels, but identifies the rows
	PixelRange   intensity.Range
	IsReordered  bool  // the pixel columns were sorted by name
	SkippedLines []int // titles and repeated headers; empty lines are not listed
}

type parser struct {
	Table
	layout
	options        Options
	buffer         intensity.Buffer
	labelCells     [2][]string // the cells of each of labelColumns
	mismatchCounts [2]int      // how often each of two labelColumns differs from the adjacent pixel
	pixels         [pixelCount]float32
}

// Read parses a whole file. Its errors give the file's own line and column numbers.
func Read(input io.Reader, options Options) (Table, error) {
	records, err := newRecordReader(input)
	if err != nil {
		return Table{}, err
	}
	p := parser{options: options}
	for {
		err := records.readRecord()
		if err == io.EOF {
			return p.finishTable()
		}
		if err != nil {
			return Table{}, err
		}
		cells := records.cells
		if records.separator == ' ' && string(cells[0]) == "#" { // NumPy's header prefix
			cells = cells[1:]
		}
		err = p.addRecord(cells, records.line)
		if err != nil {
			return Table{}, err
		}
	}
}

func decodeCells(cells [][]byte) []string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = string(unquoteCell(cell))
	}
	return texts
}

func (p *parser) addRecord(cells [][]byte, line int) error {
	filledCount := len(cells)
	for filledCount > 0 && len(unquoteCell(cells[filledCount-1])) == 0 {
		filledCount--
	}
	if filledCount == 0 {
		return nil
	}
	// Drop trailing separators past the last column.
	cells = cells[:min(len(cells), max(filledCount, p.columnCount))]

	if p.columnCount == 0 {
		texts := decodeCells(cells)
		if isTitle(texts) {
			p.SkippedLines = append(p.SkippedLines, line)
			return nil
		}
		var err error
		p.layout, err = inferLayout(texts)
		if err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
		if p.header != nil {
			return nil
		}
	}
	matchesName := func(cell []byte, name string) bool { return string(unquoteCell(cell)) == name }
	if slices.EqualFunc(cells, p.header, matchesName) { // appending to a file repeats its header
		p.SkippedLines = append(p.SkippedLines, line)
		return nil
	}
	if len(cells) != p.columnCount {
		return fmt.Errorf("line %d, column %d: the row has %d values, but the first has %d", line, min(len(cells), p.columnCount)+1, len(cells), p.columnCount)
	}
	if len(p.Lines) == p.options.MaxImages {
		return fmt.Errorf("has more than %d images, which is the limit", p.options.MaxImages)
	}
	return p.addImage(cells, line)
}

func (p *parser) addImage(cells [][]byte, line int) error {
	for i, column := range p.pixelColumns {
		value, ok := parseNumber(cells[column])
		if !ok {
			return newCellError(line, column, string(cells[column]), "a pixel value")
		}
		p.pixels[i] = float32(value)
	}
	if len(p.labelColumns) == 2 {
		p.pixels[pixelCount-1] = p.pixels[pixelCount-2] // a placeholder until insertCorners
		for end, adjacent := range [2]float32{p.pixels[0], p.pixels[pixelCount-2]} {
			value, ok := parseNumber(cells[p.labelColumns[end]])
			if !ok || float32(value) != adjacent {
				p.mismatchCounts[end]++
			}
		}
	}
	for i, column := range p.labelColumns {
		p.labelCells[i] = appendDoubling(p.labelCells[i], string(unquoteCell(cells[column])))
	}
	if p.idColumn != noColumn {
		p.IDs = appendDoubling(p.IDs, string(unquoteCell(cells[p.idColumn])))
	}
	p.Lines = appendDoubling(p.Lines, line)
	p.buffer.Append(p.pixels[:])
	return nil
}

// appendDoubling is append with a growth factor of 2. The built-in factor of
// 1.25 leaves four times a long slice's size as garbage, which adds to peak memory.
func appendDoubling[T any](elements []T, element T) []T {
	if len(elements) == cap(elements) {
		elements = slices.Grow(elements, len(elements)+1)
	}
	return append(elements, element)
}

// finishTable resolves what depends on all rows: the pixel range and the label column.
func (p *parser) finishTable() (Table, error) {
	if len(p.Lines) == 0 {
		return Table{}, errors.New("holds no images: each takes a row of 784 pixels")
	}
	var err error
	p.PixelRange, err = p.buffer.InferRange(p.options.Intensity)
	outlier, isOutlier := errors.AsType[*intensity.OutlierError](err)
	if isOutlier {
		return Table{}, fmt.Errorf("line %d: %w", p.Lines[outlier.Index], err)
	}
	if err != nil {
		return Table{}, err
	}
	p.Images = p.buffer.Finish(p.PixelRange)
	p.IsReordered = p.isReordered

	labelEnd := 0
	if len(p.labelColumns) == 2 {
		labelEnd, err = p.chooseLabelEnd()
		if err != nil {
			return Table{}, err
		}
		err = p.insertCorners(1 - labelEnd)
		if err != nil {
			return Table{}, err
		}
	}
	if len(p.labelColumns) == 0 || !p.options.ReadLabels {
		return p.Table, nil
	}
	column := p.labelColumns[labelEnd]
	if !p.labelIsNamed && isIdentifierColumn(p.labelCells[labelEnd]) {
		p.IndexColumn = p.describeColumn(column)
		return p.Table, nil
	}
	p.LabelColumn = p.describeColumn(column)
	p.Labels = p.labelCells[labelEnd]
	err = p.normalizeLabels(p.Labels, column)
	return p.Table, err
}

// insertCorners completes each image with its pixel from the first (0) or last (1) column.
func (p *parser) insertCorners(end int) error {
	for row, cell := range p.labelCells[end] {
		value, ok := parseNumber([]byte(cell))
		if !ok {
			return newCellError(p.Lines[row], p.labelColumns[end], cell, "a pixel value")
		}
		corner := p.PixelRange.Quantize(float32(value))
		p.Images[row] = slices.Insert(p.Images[row][:pixelCount-1], end*(pixelCount-1), corner)
	}
	return nil
}

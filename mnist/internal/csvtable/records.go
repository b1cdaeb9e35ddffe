package csvtable

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
)

// MaxRecordSize is the limit on the bytes in one record.
const MaxRecordSize = 1 << 18

const byteOrderMark = "\xef\xbb\xbf"

// A recordReader splits text into records of cells. Unlike encoding/csv, it
// bounds a record's size, accepts a bare CR as a line ending and allocates
// nothing per record, so the heap stays near the size of the images.
type recordReader struct {
	input     *bufio.Reader
	separator byte
	cells     [][]byte // of the current record; valid until the next one is read
	line      int      // on which the current record starts
	nextLine  int
}

func newRecordReader(input io.Reader) (*recordReader, error) {
	buffered := bufio.NewReaderSize(input, 2*MaxRecordSize)
	head, _ := buffered.Peek(MaxRecordSize) // readRecord meets any error again
	if bytes.IndexByte(head, 0) >= 0 {
		return nil, errors.New("is neither an IDX file nor a CSV in UTF-8")
	}
	reader := &recordReader{input: buffered, separator: detectSeparator(head), nextLine: 1}
	if bytes.HasPrefix(head, []byte(byteOrderMark)) {
		buffered.Discard(len(byteOrderMark))
	}
	return reader, nil
}

// detectSeparator returns the first candidate that occurs often enough in one
// line to separate its pixels, or else the most frequent. The comma comes late
// because it may be a decimal separator.
func detectSeparator(head []byte) byte {
	lines := bytes.FieldsFunc(head, func(r rune) bool { return r == '\n' || r == '\r' })
	mostFrequent := byte(',')
	maxCount := 0
	for _, candidate := range []byte("\t;|, ") {
		for _, line := range lines {
			if bytes.Count(line, []byte{candidate}) >= pixelCount-1 {
				return candidate
			}
		}
		count := bytes.Count(head, []byte{candidate})
		if count > maxCount {
			mostFrequent = candidate
			maxCount = count
		}
	}
	return mostFrequent
}

// readRecord advances to the next record, or returns io.EOF.
func (r *recordReader) readRecord() error {
	r.line = r.nextLine
	text, readErr := r.input.Peek(MaxRecordSize)
	if readErr != nil && readErr != io.EOF {
		return &ReadError{r.line, readErr}
	}
	if len(text) == 0 {
		return io.EOF
	}
	end, inQuotes := r.splitCells(text)
	if inQuotes {
		return fmt.Errorf("line %d, column %d: a quote is not closed", r.line, len(r.cells))
	}
	if end == MaxRecordSize {
		return fmt.Errorf("line %d: is longer than %d bytes, far too long for a 28×28 image", r.line, MaxRecordSize)
	}
	r.nextLine += 1 + bytes.Count(text[:end], []byte("\n"))
	if bytes.HasPrefix(text[end:], []byte("\r\n")) {
		end++
	}
	_, err := r.input.Discard(min(end+1, len(text)))
	return err
}

// splitCells sets r.cells from the first record in text, and returns the offset of its end.
func (r *recordReader) splitCells(text []byte) (end int, inQuotes bool) {
	cells := r.cells[:0]
	separator := r.separator
	start := 0
	for ; end < len(text); end++ {
		char := text[end]
		if char == separator && !inQuotes {
			if separator != ' ' || end > start { // a run of spaces is one separator
				cells = append(cells, text[start:end])
			}
			start = end + 1
		} else if char == '"' {
			if inQuotes || bytes.HasPrefix(bytes.TrimSpace(text[start:end+1]), []byte(`"`)) {
				inQuotes = !inQuotes
			}
		} else if (char == '\n' || char == '\r') && !inQuotes {
			break
		}
	}
	r.cells = append(cells, text[start:end])
	return end, inQuotes
}

// A ReadError is a failure of the underlying reader.
type ReadError struct {
	Line int
	Err  error
}

func (e *ReadError) Error() string { return fmt.Sprintf("after line %d: %v", e.Line, e.Err) }

// unquoteCell returns a cell's text without surrounding spaces and quotes.
func unquoteCell(cell []byte) []byte {
	cell = bytes.TrimSpace(cell)
	if len(cell) < 2 || cell[0] != '"' || cell[len(cell)-1] != '"' {
		return cell
	}
	cell = bytes.TrimSpace(cell[1 : len(cell)-1])
	if bytes.Contains(cell, []byte(`""`)) {
		return bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	return cell
}

// maxMagnitude keeps differences of numbers finite in float32.
const maxMagnitude = 1e30

// parseNumber parses a finite number that has a decimal point or a decimal comma.
func parseNumber(cell []byte) (value float64, ok bool) {
	if len(cell) == 1 && cell[0] == '0' { // four cells in five
		return 0, true
	}
	text := unquoteCell(cell)
	if len(text) <= 3 && len(text) > 0 && text[0] >= '0' && text[0] <= '9' {
		integer, err := strconv.Atoi(string(text))
		if err == nil {
			return float64(integer), true
		}
	}
	comma := bytes.IndexByte(text, ',')
	if comma >= 0 {
		text = append(make([]byte, 0, 32), text...)
		text[comma] = '.'
	}
	value, err := strconv.ParseFloat(string(text), 64)
	return value, err == nil && math.Abs(value) <= maxMagnitude
}

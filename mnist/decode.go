package mnist

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"digitnet/mnist/internal/csvtable"
	"digitnet/mnist/internal/intensity"
)

// A decoder converts one file to a Set.
type decoder struct {
	ReadOptions
	needsLabels bool

	reference   profile
	set         Set
	labelSource string   // a column or a file
	notes       []string // clauses for the end of the description
}

// decode detects the format of the file at path from its first bytes, and reads it.
func (d *decoder) decode(file io.Reader, path string) (Set, error) {
	var err error
	d.reference, err = d.Reference.parse()
	if err != nil {
		return Set{}, err
	}
	input, err := decompress(file)
	if err != nil {
		return Set{}, wrapPathError(path, err)
	}
	d.set.Files = []string{path}
	isIDX := hasPrefix(input, "\x00\x00")
	if isIDX {
		err = d.decodeIDX(input)
	} else {
		err = d.decodeCSV(input)
	}
	if err != nil {
		return Set{}, wrapPathError(path, err)
	}
	if isIDX && d.needsLabels {
		err = d.attachLabelFile(path)
		if err != nil {
			return Set{}, err
		}
	}
	classCount := len(d.set.Classes())
	if classCount > MaxClasses {
		return Set{}, fmt.Errorf("%s: has %d different labels, and the limit is %d", path, classCount, MaxClasses)
	}

	d.normalizeBackground()
	err = d.normalizeOrientation(path)
	d.set.Description = d.describe(classCount)
	return d.set, err
}

func (d *decoder) intensityOptions() intensity.Options {
	return intensity.Options{Reference: d.reference.pixelRange, KeepBytes: d.KeepBackground}
}

func (d *decoder) decodeIDX(input io.Reader) error {
	images, err := readIDXImages(input, MaxImages)
	if err != nil {
		return err
	}
	d.set.Images = images
	d.set.positionUnit = "image"
	d.set.positions = make([]int, len(images))
	for i := range images {
		d.set.positions[i] = i + 1
	}

	d.set.pixelRange = intensity.Bytes
	usesHighBit := func(image []byte) bool { return slices.Max(image) >= 0x80 }
	if slices.ContainsFunc(images, usesHighBit) {
		return nil
	}
	var statistics intensity.Statistics
	values := make([]float32, Pixels)
	for _, image := range images {
		for i, pixel := range image {
			values[i] = float32(pixel)
		}
		statistics.Record(values)
	}
	d.set.pixelRange, err = statistics.InferRange(d.intensityOptions())
	if err != nil {
		return err
	}
	intensity.Requantize(intensity.Bytes, d.set.pixelRange, images...)
	return nil
}

func (d *decoder) attachLabelFile(imagePath string) error {
	path, err := findLabelFile(imagePath)
	if err != nil {
		return err
	}
	labels, err := loadLabels(path)
	if err != nil {
		return wrapPathError(path, err)
	}
	if len(labels) != d.set.Len() {
		return fmt.Errorf("%s: has %d labels, but its file of images has %d images", path, len(labels), d.set.Len())
	}
	d.set.Labels = labels
	d.set.Files = append(d.set.Files, path)
	d.labelSource = filepath.Base(path)
	return nil
}

func (d *decoder) decodeCSV(input io.Reader) error {
	table, err := csvtable.Read(input, csvtable.Options{ReadLabels: d.needsLabels, MaxImages: MaxImages, Intensity: d.intensityOptions()})
	readErr, isReadErr := errors.AsType[*csvtable.ReadError](err)
	if isReadErr {
		return wrapReadError(readErr.Err, fmt.Sprint("after line ", readErr.Line))
	}
	if err != nil {
		return err
	}
	if table.IndexColumn != "" {
		return fmt.Errorf("has no labels: %s identifies the rows; if it does hold labels, name it label in a header", table.IndexColumn)
	}
	if d.needsLabels && table.Labels == nil {
		return errors.New("has no column of labels, which training and scoring need: name one label in a header, or use digitnet predict")
	}

	d.set.Images = table.Images
	d.set.IDs = table.IDs
	d.set.pixelRange = table.PixelRange
	d.set.positions = table.Lines
	d.set.positionUnit = "line"
	if d.needsLabels {
		d.set.Labels, d.set.ClassNames = EncodeClassNames(table.Labels)
		d.labelSource = table.LabelColumn
	}
	if table.IsReordered {
		d.notes = append(d.notes, "columns sorted by number")
	}
	if len(table.SkippedLines) > 0 {
		skipped := formatCount(len(table.SkippedLines), "row", "rows")
		d.notes = append(d.notes, fmt.Sprintf("%s of text skipped (first: line %d)", skipped, table.SkippedLines[0]))
	}
	return nil
}

// describe returns the text for [Set.Description].
func (d *decoder) describe(classCount int) string {
	clauses := []string{formatCount(d.set.Len(), "image", "images")}
	if d.needsLabels {
		clauses = append(clauses, formatCount(classCount, "class", "classes")+" from "+d.labelSource)
	}
	clauses = append(clauses, "pixel range "+d.set.pixelRange.String())
	if d.set.Inverted {
		clauses = append(clauses, "light background inverted")
	}
	if d.set.Transposed {
		clauses = append(clauses, "transposed from column-major order")
	}
	return strings.Join(append(clauses, d.notes...), ", ")
}

func formatCount(count int, singular, plural string) string {
	if count == 1 {
		return "1 " + singular
	}
	return fmt.Sprint(count, " ", plural)
}

// hasTooManyRows reports whether file is a CSV past MaxImages, many times sooner
// than parsing would. It scans only files large enough, and keeps the file's offset.
func hasTooManyRows(file *os.File) bool {
	const minRowSize = 2*Pixels - 1
	const maxRowCount = MaxImages + MaxImages/1000 // a few rows may be headers
	info, err := file.Stat()
	if err != nil || info.Size() < minRowSize*MaxImages {
		return false
	}
	scanner := bufio.NewScanner(io.NewSectionReader(file, 0, info.Size()))
	scanner.Buffer(make([]byte, csvtable.MaxRecordSize), csvtable.MaxRecordSize)
	rowCount := 0
	for rowCount <= maxRowCount && scanner.Scan() {
		if len(scanner.Bytes()) >= minRowSize {
			rowCount++
		}
	}
	return rowCount > maxRowCount
}

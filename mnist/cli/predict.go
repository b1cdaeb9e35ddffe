package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"unicode/utf8"

	"digitnet/mnist"
	"digitnet/mnist/picture"
	"digitnet/mnist/report"
)

// pictureBatchSize is the number of pictures that are read before their results are printed.
const pictureBatchSize = 256

// Predict reads pictures, or the images in one CSV or IDX file.
func Predict(options Options, console Console) error {
	model, err := LoadModel(options.loadPath)
	if err != nil {
		return err
	}
	err = model.settleConventions(mnist.Set{}, console)
	if err != nil {
		return err
	}
	p := predictor{model: model, format: model.getInputFormat(options.transpose), console: console}
	p.table = newPredictionTable(console.Stdout, model, options.probabilities)
	if len(options.inputs) == 1 && !isDirectory(options.inputs[0]) {
		return p.predictFile(options.inputs[0])
	}
	return p.predictPictures(options.inputs)
}

type predictor struct {
	model   Model
	format  inputFormat
	table   predictionTable
	console Console
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// predictFile reads a picture or a data file. It opens path once, since it may be a pipe.
func (p predictor) predictFile(path string) error {
	file := os.Stdin
	if path != "-" {
		var err error
		file, err = os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
	}
	input := bufio.NewReader(file)
	signature, _ := input.Peek(picture.SignatureSize) // the next read repeats any error
	if !picture.IsPicture(signature) {
		return p.predictData(input, path)
	}
	page, err := picture.Read(input, *p.format.preparation)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return p.printPage(path, page)
}

// predictData prints a row for each image in a CSV or IDX file.
func (p predictor) predictData(input io.Reader, path string) error {
	set, err := mnist.ReadImages(input, path, p.format.ReadOptions)
	if err != nil {
		return err
	}
	p.console.logDescription(set)
	return p.table.writeRows(set.Images, func(index int) string {
		if set.IDs != nil {
			return set.IDs[index]
		}
		return strconv.Itoa(index + 1)
	})
}

// predictPictures reads pictures and directories of them. One that fails does not stop the others.
func (p predictor) predictPictures(inputs []string) error {
	paths, failures := listPictures(inputs)
	for batch := range slices.Chunk(paths, pictureBatchSize) {
		for index, result := range picture.ReadFiles(batch, *p.format.preparation) {
			if errors.Is(result.Err, picture.ErrNotPicture) {
				result.Err = fmt.Errorf("%w, and a CSV or IDX file must be the only input", result.Err)
			}
			if result.Err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", batch[index], result.Err))
				continue
			}
			err := p.printPage(batch[index], result.Page)
			if err != nil {
				return err
			}
		}
	}
	return errors.Join(failures...)
}

// listPictures replaces each directory in inputs with the pictures under it.
func listPictures(inputs []string) (paths []string, failures []error) {
	for _, input := range inputs {
		if !isDirectory(input) {
			paths = append(paths, input)
			continue
		}
		found, err := picture.List(input)
		if err != nil {
			failures = append(failures, err)
		} else if len(found) == 0 {
			failures = append(failures, fmt.Errorf("%s: has no pictures; to read a CSV or IDX file, name the file", input))
		}
		paths = append(paths, found...)
	}
	return paths, failures
}

// printPage prints a picture's text with its lowest confidence, or its rows of probabilities.
func (p predictor) printPage(path string, page picture.Page) error {
	for _, warning := range page.Warnings {
		p.console.logf("%s: %s", path, warning)
	}
	images := page.Images()
	if p.table.probabilities {
		return p.table.writeRows(images, func(int) string { return path })
	}
	text, err := p.model.FormatPage(page)
	if err != nil {
		return fmt.Errorf("%s: %w", p.model.path, err)
	}
	if report.IsTerminal(p.console.Stderr) {
		report.Digits(p.console.Stderr, images)
	}
	_, err = fmt.Fprintln(p.console.Stdout, report.Plain(path+": "+text))
	return err
}

// FormatPage classifies a page, and returns its text with the lowest confidence: "3.14 (99.0%)".
func (m Model) FormatPage(page picture.Page) (string, error) {
	predictions, err := m.Predict(mnist.Set{Images: page.Images()})
	if err != nil {
		return "", err
	}
	var labels []string
	confidence := 1.0
	for _, prediction := range predictions {
		labels = append(labels, m.FormatLabel(prediction.Label))
		confidence = min(confidence, prediction.Confidence)
	}
	return fmt.Sprintf("%s (%.1f%%)", page.Format(labels, m.getLabelSeparator()), 100*confidence), nil
}

// getLabelSeparator returns a space if any class's name is longer than one
// character, since 1 and 2 would otherwise read as 12.
func (m Model) getLabelSeparator() string {
	for _, label := range m.Labels {
		if utf8.RuneCountInString(m.FormatLabel(label)) > 1 {
			return " "
		}
	}
	return ""
}

package cli

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"digitnet/mnist"
	"digitnet/mnist/report"
)

// probabilityBatchSize bounds the memory for the activations of -probabilities.
const probabilityBatchSize = 256

// A predictionTable writes predictions as CSV: in Kaggle's submission format, or
// with every class's output.
type predictionTable struct {
	model         Model
	probabilities bool
	writer        *csv.Writer
}

func newPredictionTable(w io.Writer, model Model, probabilities bool) predictionTable {
	header := []string{"ImageId", "Label"}
	if probabilities {
		header = []string{"input", "prediction"}
		for _, label := range model.Labels {
			header = append(header, escapeCell(model.FormatLabel(label)))
		}
	}
	writer := csv.NewWriter(w)
	writer.Write(header) // buffered: writeRows returns the error
	return predictionTable{model: model, probabilities: probabilities, writer: writer}
}

// writeRows writes a row for each image, which getName identifies by its index.
func (t predictionTable) writeRows(images [][]byte, getName func(index int) string) error {
	predictions, err := t.model.Predict(mnist.Set{Images: images})
	if err != nil {
		return err
	}
	index := 0
	for batch := range slices.Chunk(images, probabilityBatchSize) {
		outputs, err := t.formatOutputs(batch)
		if err != nil {
			return err
		}
		for _, cells := range outputs {
			label := t.model.FormatLabel(predictions[index].Label)
			t.writer.Write(append([]string{escapeCell(getName(index)), escapeCell(label)}, cells...))
			index++
		}
	}
	t.writer.Flush()
	return t.writer.Error()
}

// formatOutputs returns each image's cells after the prediction: none without -probabilities.
func (t predictionTable) formatOutputs(images [][]byte) ([][]string, error) {
	rows := make([][]string, len(images))
	if !t.probabilities {
		return rows, nil
	}
	indices := make([]int, len(images))
	for index := range indices {
		indices[index] = index
	}
	activations, err := t.model.ComputeActivations(mnist.Set{Images: images}.Batch(indices, 0))
	if err != nil {
		return nil, err
	}
	outputs := activations[len(activations)-1]
	for index := range rows {
		for class := range outputs.Rows() {
			rows[index] = append(rows[index], strconv.FormatFloat(outputs.At(class, index), 'g', 8, 64))
		}
	}
	return rows, nil
}

// escapeCell keeps text from acting as a terminal's control code or a spreadsheet's formula.
func escapeCell(text string) string {
	text = report.Plain(text)
	trimmed := strings.TrimSpace(text)
	if len(trimmed) < 2 || !strings.ContainsAny(trimmed[:1], "=+-@") {
		return text
	}
	_, err := strconv.ParseFloat(trimmed, 64)
	if err == nil {
		return text
	}
	return "'" + text
}

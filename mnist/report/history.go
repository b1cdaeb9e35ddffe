package report

import (
	"bufio"
	"fmt"
	"io"
)

// A History is the course of a training run.
type History struct {
	Costs      []float64 // J, for each epoch
	Scores     []Score   // for some of the epochs, in order
	HasTestSet bool      // if not, the scores' test figures are 0
}

// A Score is the result of an evaluation after an epoch. Accuracies run from 0 to 1.
type Score struct {
	Epoch                       int
	TestCost                    float64 // without the L2 term
	TrainAccuracy, TestAccuracy float64
}

// WriteCSV writes a row for each epoch. Cells that were not measured are empty.
func (h History) WriteCSV(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "epoch,cost,test_cost,train_accuracy,test_accuracy")
	scores := h.Scores
	for index, cost := range h.Costs {
		fmt.Fprintf(out, "%d,%v,", index+1, cost)
		if len(scores) == 0 || scores[0].Epoch != index+1 {
			fmt.Fprintln(out, ",,")
			continue
		}
		if h.HasTestSet {
			fmt.Fprintf(out, "%v,%v,%v\n", scores[0].TestCost, scores[0].TrainAccuracy, scores[0].TestAccuracy)
		} else {
			fmt.Fprintf(out, ",%v,\n", scores[0].TrainAccuracy)
		}
		scores = scores[1:]
	}
	return out.Flush()
}

// GetCostPoints returns J by epoch. A long run keeps the maximum of each few
// epochs, so that no spike is lost.
func (h History) GetCostPoints() []Point {
	const maxPointCount = 500
	interval := 1 + len(h.Costs)/maxPointCount
	var points []Point
	for index, cost := range h.Costs {
		if index%interval == 0 {
			points = append(points, Point{index + 1, cost})
		} else if cost > points[len(points)-1].Value {
			points[len(points)-1] = Point{index + 1, cost}
		}
	}
	return points
}

// GetScorePoints returns one value of each score, by epoch.
func (h History) GetScorePoints(getValue func(Score) float64) []Point {
	var points []Point
	for _, score := range h.Scores {
		points = append(points, Point{score.Epoch, getValue(score)})
	}
	return points
}

package report

import (
	"cmp"
	"html/template"
	"io"
	"slices"

	"digitnet/matrix"
	"digitnet/mnist"
)

// A Page is everything that the web page shows of a run.
type Page struct {
	Command  string      // repeats the run
	Settings [][2]string // names and values
	Warning  string      // what went wrong, if anything did

	History       History
	TrainAccuracy float64

	Labels            []int         // of the outputs
	HasSigmoidOutputs bool          // and not softmax
	Weights           matrix.Matrix // of the first layer, pixels × units

	Test        mnist.Set       // the training set, if the history has no test set
	Predictions []int           // the label predicted for each image of Test
	Confidences []float64       // of each prediction
	Activations []matrix.Matrix // of each layer, for the first image of Test
}

const maxUnits, maxMistakes = 100, 40

// Write writes the page as one HTML file that needs no script and no network.
func (p Page) Write(w io.Writer) error {
	return getTemplates().Execute(w, view{p})
}

// A view is a page with the methods that the template calls.
type view struct{ Page }

func (v view) Style() template.CSS { return template.CSS(Style) }

func (v view) Accuracy() float64 {
	return 1 - float64(len(v.findMistakes()))/float64(len(v.Predictions))
}

// findMistakes returns the indices of the images that were misclassified.
func (v view) findMistakes() []int {
	var indices []int
	for i, prediction := range v.Predictions {
		if prediction != v.Test.Labels[i] {
			indices = append(indices, i)
		}
	}
	return indices
}

func (v view) Charts() []Chart {
	h := v.History
	cost := Chart{Title: "cost", FromZero: true}
	accuracy := Chart{Title: "accuracy, %"}
	cost.Series = []Series{{"training cost J, with the L2 term", 0, h.GetCostPoints()}}
	accuracy.Series = []Series{{"train", 0, h.GetScorePoints(func(s Score) float64 { return 100 * s.TrainAccuracy })}}
	if h.HasTestSet {
		cost.Series = append(cost.Series, Series{"test cost", 1, h.GetScorePoints(func(s Score) float64 { return s.TestCost })})
		accuracy.Series = append(accuracy.Series, Series{"test", 1, h.GetScorePoints(func(s Score) float64 { return 100 * s.TestAccuracy })})
	}
	return []Chart{cost, accuracy}
}

// A confusionRow is the images of one true class.
type confusionRow struct {
	Name       string
	ImageCount int
	Accuracy   float64
	Cells      []confusionCell
}

// A confusionCell counts the images of its row that were predicted as its column.
type confusionCell struct {
	Count      int
	StyleClass string
}

func (v view) Confusion() []confusionRow {
	pairCounts := make(map[[2]int]int)
	labelCounts := make(map[int]int)
	for i, label := range v.Test.Labels {
		pairCounts[[2]int{label, v.Predictions[i]}]++
		labelCounts[label]++
	}
	var rows []confusionRow
	labels := v.Labels[:min(len(v.Labels), maxClasses)]
	for _, label := range labels {
		row := confusionRow{Name: v.Test.FormatLabel(label), ImageCount: labelCounts[label]}
		for _, prediction := range labels {
			cell := confusionCell{Count: pairCounts[[2]int{label, prediction}]}
			fraction := float64(cell.Count) / float64(row.ImageCount)
			switch {
			case prediction == label:
				cell.StyleClass = "correct"
				row.Accuracy = fraction
			case fraction >= 0.03:
				cell.StyleClass = "frequent"
			case fraction >= 0.01:
				cell.StyleClass = "occasional"
			}
			row.Cells = append(row.Cells, cell)
		}
		rows = append(rows, row)
	}
	return rows
}

// An example is an image with its true and its predicted class.
type example struct {
	Image             template.URL
	Label, Prediction string
	Confidence        float64
}

func (v view) Example(i int) example {
	return example{drawDigit(v.Test.Images[i]), v.Test.FormatLabel(v.Test.Labels[i]), v.Test.FormatLabel(v.Predictions[i]), v.Confidences[i]}
}

// Mistakes returns the most confident mistakes.
func (v view) Mistakes() []example {
	indices := v.findMistakes()
	slices.SortStableFunc(indices, func(i, j int) int { return cmp.Compare(v.Confidences[j], v.Confidences[i]) })
	var examples []example
	for _, i := range indices[:min(len(indices), maxMistakes)] {
		examples = append(examples, v.Example(i))
	}
	return examples
}

func (v view) ShownUnitCount() int { return min(v.Weights.Cols(), maxUnits) }

func (v view) Units() template.HTML { return RenderWeights(v.Weights, maxUnits) }

func (v view) Layers() template.HTML {
	var names []string
	for _, label := range v.Labels {
		names = append(names, v.Test.FormatLabel(label))
	}
	return RenderLayers(v.Test.Images[0], v.Activations, names)
}

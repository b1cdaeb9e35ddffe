package report

import (
	"html/template"

	"digitnet/matrix"
	"digitnet/mnist"
)

// The most that is shown of a layer, which keeps a page under 2 MB.
const maxActivations, maxClasses = 1024, 100

type layerFigure struct {
	Number, UnitCount int
	Image             template.URL
}

type output struct {
	Name      string
	Value     float64
	IsLargest bool
}

// RenderLayers shows one image's way through a network. activations has a column
// for each layer, the input first, and classNames a name for each output.
func RenderLayers(image []byte, activations []matrix.Matrix, classNames []string) template.HTML {
	var hidden []layerFigure
	for index, a := range activations[1 : len(activations)-1] {
		values := a.RowRange(0, min(a.Rows(), maxActivations)).ToSlice()
		hidden = append(hidden, layerFigure{index + 2, a.Rows(), drawActivations(values)})
	}
	last := activations[len(activations)-1]
	largest := matrix.New(1, 1).ColMaxima(last).At(0, 0)
	var outputs []output
	for class, name := range classNames[:min(len(classNames), maxClasses)] {
		outputs = append(outputs, output{name, last.At(class, 0), last.At(class, 0) == largest})
	}
	return render("layers", struct {
		Input                  template.URL
		Hidden                 []layerFigure
		Outputs                []output
		LayerCount, ClassCount int
	}{drawDigit(image), hidden, outputs, len(activations), len(classNames)})
}

// RenderWeights shows the 784 weights of up to maxCount evenly spaced units of
// the first layer, which are the columns of weights.
func RenderWeights(weights matrix.Matrix, maxCount int) template.HTML {
	var figures []layerFigure
	count := min(weights.Cols(), maxCount)
	for n := range count {
		unit := n * weights.Cols() / count
		image := drawHeatMap(weights.ColRange(unit, unit+1).ToSlice(), mnist.Side, 1)
		figures = append(figures, layerFigure{Number: unit + 1, Image: image})
	}
	return render("weights", figures)
}

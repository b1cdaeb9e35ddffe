package mlp

import (
	"maps"
	"slices"

	"digitnet/matrix"
)

// A Loss names the measure of how far the outputs a are from the expected outputs y.
type Loss string

const (
	CrossEntropy Loss = "cross-entropy" // both tutorials' choice
	SquaredError Loss = "squared-error" // for sigmoid outputs
)

// A loss is a cost function with its derivative. Both may overwrite scratch.
type loss struct {
	cost  func(a, z, y, scratch matrix.Matrix) float64 // summed over the examples
	delta func(delta, a, z, y, scratch matrix.Matrix)  // sets delta to ∂cost/∂z
}

// losses has an entry for each output activation that a loss works with.
var losses = map[Loss]map[Activation]loss{
	CrossEntropy: {
		Sigmoid: {cost: sigmoidCrossEntropy, delta: crossEntropyDelta},
		Softmax: {cost: softmaxCrossEntropy, delta: crossEntropyDelta},
	},
	SquaredError: {
		Sigmoid: {cost: squaredError, delta: squaredErrorDelta},
	},
}

// sigmoidCrossEntropy is tutorial 1's cost, −Σ [y log a + (1−y) log(1−a)].
// That form is infinite once a rounds to 0 or 1. This one is equal to it, and
// numerically stable.
func sigmoidCrossEntropy(a, z, y, scratch matrix.Matrix) float64 {
	softplus := scratch.Max(z, zero).Sum()                   // log(1 + eᶻ) = max(z, 0)
	softplus -= scratch.Max(a, scratch.Sub(one, a)).SumLog() //    − log max(a, 1−a)
	return softplus - y.Dot(z)                               // cost = Σ log(1 + eᶻ) − yz
}

// softmaxCrossEntropy is tutorial 2's loss, −Σ Y ⊙ log A, in a numerically stable form.
func softmaxCrossEntropy(a, z, y, scratch matrix.Matrix) float64 {
	row := scratch.RowRange(0, 1)
	logSumExp := row.ColMaxima(z).Sum()    // log Σ eᶻ = max z
	logSumExp -= row.ColMaxima(a).SumLog() //    − log max a
	return logSumExp - y.Dot(z)            // cost = log Σ eᶻ − Σ yz
}

// squaredError is the cost that tutorial 1 argues against.
func squaredError(a, _, y, scratch matrix.Matrix) float64 {
	difference := scratch.Sub(a, y)
	return difference.Dot(difference) / 2 // cost = ½ Σ (a − y)²
}

// squaredErrorDelta keeps a factor g′, which is near 0 for a confident mistake.
func squaredErrorDelta(delta, a, z, y, scratch matrix.Matrix) {
	delta.Sub(a, y).Hadamard(sigmoidGradient(scratch, a, z)) // δ⁽ᴸ⁾ = (a⁽ᴸ⁾ − y) ⊙ g′(z⁽ᴸ⁾)
}

// Losses returns the names of the losses, sorted.
func Losses() []Loss { return slices.Sorted(maps.Keys(losses)) }

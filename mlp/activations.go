package mlp

import (
	"maps"
	"slices"

	"digitnet/matrix"
)

// An Activation names the function g that a layer applies to its weighted sums.
type Activation string

const (
	Sigmoid Activation = "sigmoid" // for hidden layers or the output
	Tanh    Activation = "tanh"    // for hidden layers
	ReLU    Activation = "relu"    // for hidden layers
	Softmax Activation = "softmax" // for the output
)

// An activation is a function g with what a hidden layer needs to know of it.
type activation struct {
	apply    func(a, z matrix.Matrix)                    // sets a to g(z)
	gradient func(dst, a, z matrix.Matrix) matrix.Matrix // sets dst to g′(z), given a = g(z)
	gain     float64                                     // initial weights have the variance gain/inputs
}

// An entry here is all that training, flags, model files and the gradient check need.
var activations = map[Activation]activation{
	Sigmoid: {apply: sigmoid, gradient: sigmoidGradient, gain: 1}, // LeCun initialization
	Tanh:    {apply: tanh, gradient: tanhGradient, gain: 1},
	ReLU:    {apply: relu, gradient: reluGradient, gain: 2}, // He initialization
	Softmax: {apply: softmax},
}

// An operand of one element, one row or one column is broadcast to fit.
var zero, one = matrix.Scalar(0), matrix.Scalar(1)

// sigmoid is tutorial 1's activation, in both layers.
// DivByOnePlusExp(x, β, z) is x / (1 + eᵝᶻ).
func sigmoid(a, z matrix.Matrix) {
	a.DivByOnePlusExp(one, -1, z) // g(z) = 1 / (1 + e⁻ᶻ)
}

func sigmoidGradient(dst, a, _ matrix.Matrix) matrix.Matrix {
	return dst.Sub(one, a).Hadamard(a) // g′(z) = g(z) (1 − g(z))
}

// relu is tutorial 2's activation in the hidden layer.
func relu(a, z matrix.Matrix) {
	a.Max(z, zero) // ReLU(Z) = max(Z, 0)
}

func reluGradient(dst, _, z matrix.Matrix) matrix.Matrix {
	return dst.Greater(z, zero) // ReLU′(Z) = 1 if Z > 0, else 0
}

// softmax is tutorial 2's activation in the output layer. Subtracting each
// column's maximum changes no output, and keeps eᶻ from overflowing.
func softmax(a, z matrix.Matrix) {
	a.SubColMaxima(z).Exp().DivByColSums() // softmax(Z) = eᶻ / Σ eᶻ
}

// tanh is the sigmoid, stretched to run from −1 to 1.
func tanh(a, z matrix.Matrix) {
	sigmoid(a, a.Scale(2, z))
	a.Combine(2, a, -1, one) // g(z) = 2 sigmoid(2z) − 1
}

func tanhGradient(dst, a, _ matrix.Matrix) matrix.Matrix {
	return dst.Sub(one, dst.Copy(a).Hadamard(a)) // g′(z) = 1 − g(z)²
}

// HiddenActivations returns the activations that hidden layers can have, sorted.
func HiddenActivations() []Activation {
	names := slices.Sorted(maps.Keys(activations))
	return slices.DeleteFunc(names, func(name Activation) bool { return activations[name].gradient == nil })
}

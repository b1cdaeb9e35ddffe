// Package mlp is a multilayer perceptron: a neural network that sorts
// examples into classes. It knows nothing of digits or images.
//
// Each layer takes weighted sums z of the layer before it, and applies an
// activation, a = g(z). The last layer has one unit for each class, and the
// largest is the network's prediction.
//
// A cost measures how far those outputs are from the expected ones.
// Backpropagation applies the chain rule, from the last layer to the first, to
// find the derivative of the cost by every weight. [Network.Train] subtracts a
// small multiple of that derivative from each weight, step after step.
//
// Read tutorial1_test.go or tutorial2_test.go first, and then train.go,
// equations.go, activations.go and losses.go.
package mlp

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"digitnet/matrix"
)

// The limits of a network's size. Units are those after the input layer.
const (
	MaxLayers  = 100
	MaxUnits   = 100_000
	MaxWeights = 100_000_000
)

// A Design describes a network.
type Design struct {
	Inputs     int
	Hidden     []int      // the size of each hidden layer
	Labels     []int      // the label that each output stands for
	Activation Activation // of the hidden layers
	Output     Activation // of the output layer
}

// A Network is a design and its weights. Layers count from 1, as in the
// equations, so Theta[0] and B[0] are empty.
type Network struct {
	Design
	Theta []matrix.Matrix // Theta[l] is units of layer l × units of layer l+1
	B     []matrix.Matrix // B[l] is units of layer l+1 × 1

	// Metadata is saved and loaded with the network, for the caller's use. The
	// keys format_version, hidden_activation, output_activation and labels are Save's.
	Metadata map[string]string
}

// New returns an untrained network. Its biases are 0, and its weights are drawn
// from N(0, gain/inputs): He initialization for ReLU, and LeCun's otherwise.
func New(d Design, seed uint64) (*Network, error) {
	err := d.Validate()
	if err != nil {
		return nil, err
	}
	n := newZeroNetwork(d)
	random := rand.New(rand.NewPCG(seed, 0))
	for _, Theta := range n.Theta[1:] {
		variance := activations[d.Activation].gain / float64(Theta.Rows())
		fillNormal(Theta, math.Sqrt(variance), random)
	}
	return n, nil
}

// InitStandardNormal draws every weight and bias from N(0, 1), as tutorial 1 does.
func (n *Network) InitStandardNormal(seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	for l := 1; l < n.layerCount(); l++ {
		fillNormal(n.Theta[l], 1, random)
		fillNormal(n.B[l], 1, random)
	}
}

func fillNormal(m matrix.Matrix, deviation float64, random *rand.Rand) {
	m.Map(func(float64) float64 { return deviation * random.NormFloat64() }, m)
}

// Clone returns a copy that shares nothing with n.
func (n *Network) Clone() *Network {
	clone := newZeroNetwork(n.Design)
	clone.Metadata = maps.Clone(n.Metadata)
	for l := range n.Theta {
		clone.Theta[l].Copy(n.Theta[l])
		clone.B[l].Copy(n.B[l])
	}
	return clone
}

func newZeroNetwork(d Design) *Network {
	d.Hidden = slices.Clone(d.Hidden)
	d.Labels = slices.Clone(d.Labels)
	Theta, b := d.newParameters()
	return &Network{Design: d, Theta: Theta, B: b}
}

// isFinite reports whether no weight or bias is NaN or infinite.
func (n *Network) isFinite() bool {
	for _, parameter := range slices.Concat(n.Theta, n.B) {
		if math.IsNaN(parameter.Dot(zero)) { // 0·x is 0 for every finite x
			return false
		}
	}
	return true
}

// Validate reports what is wrong with a design, if anything is.
func (d Design) Validate() error {
	distinctLabels := slices.Compact(slices.Sorted(slices.Values(d.Labels)))
	unitCount, weightCount := d.countUnitsAndWeights()
	switch {
	case len(d.Labels) < 2:
		return fmt.Errorf("a network needs at least 2 classes, not %d", len(d.Labels))
	case len(distinctLabels) < len(d.Labels):
		return errors.New("two outputs have the same label")
	case slices.Min(d.getLayerSizes()[1:]) < 1:
		return errors.New("every layer needs at least 1 unit")
	case d.layerCount() > MaxLayers || unitCount > MaxUnits || weightCount > MaxWeights:
		return fmt.Errorf("the network is too large: the limits are %d layers, %d units and %d weights", MaxLayers, MaxUnits, MaxWeights)
	case activations[d.Activation].gradient == nil:
		return fmt.Errorf("%.40q is not an activation for hidden layers", d.Activation)
	case losses[CrossEntropy][d.Output].cost == nil:
		return fmt.Errorf("%.40q is not an activation for the output layer", d.Output)
	}
	return nil
}

// layerCount returns L, the index of the output layer.
func (d *Design) layerCount() int { return len(d.Hidden) + 2 }

// getLayerSizes returns the number of units in each layer, from index 1 on.
func (d *Design) getLayerSizes() []int {
	return slices.Concat([]int{0, d.Inputs}, d.Hidden, []int{len(d.Labels)})
}

// countUnitsAndWeights counts in floats, which cannot overflow.
func (d *Design) countUnitsAndWeights() (unitCount, weightCount float64) {
	sizes := d.getLayerSizes()
	for l := 2; l < len(sizes); l++ {
		unitCount += float64(sizes[l])
		weightCount += float64(sizes[l-1]) * float64(sizes[l])
	}
	return unitCount, weightCount
}

// newParameters returns zeros in the shapes of the weights and of the biases.
func (d *Design) newParameters() (Theta, b []matrix.Matrix) {
	sizes := d.getLayerSizes()
	Theta = make([]matrix.Matrix, d.layerCount())
	b = make([]matrix.Matrix, d.layerCount())
	for l := 1; l < d.layerCount(); l++ {
		Theta[l] = matrix.New(sizes[l], sizes[l+1])
		b[l] = matrix.New(sizes[l+1], 1)
	}
	return Theta, b
}

package mlp_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"digitnet/matrix"
	"digitnet/mlp"
)

// Arithmetic for the tutorial tests. Each function returns a new matrix, as in
// NumPy or Julia, and a second operand of one row or column is broadcast.

func mul(a, b matrix.Matrix) matrix.Matrix      { return matrix.New(a.Rows(), b.Cols()).MulNaive(a, b) }
func add(a, b matrix.Matrix) matrix.Matrix      { return a.Clone().Add(b) }
func sub(a, b matrix.Matrix) matrix.Matrix      { return a.Clone().Sub(a, b) }
func div(a, b matrix.Matrix) matrix.Matrix      { return a.Clone().Div(b) }
func hadamard(a, b matrix.Matrix) matrix.Matrix { return a.Clone().Hadamard(b) }

func scale(factor float64, a matrix.Matrix) matrix.Matrix          { return a.Clone().Scale(factor, a) }
func apply(f func(float64) float64, a matrix.Matrix) matrix.Matrix { return a.Clone().Map(f, a) }

func sumEachRow(a matrix.Matrix) matrix.Matrix    { return matrix.New(a.Rows(), 1).AddRowSums(a) }
func sumEachColumn(a matrix.Matrix) matrix.Matrix { return matrix.New(1, a.Cols()).ColSums(a) }
func sumSquares(a matrix.Matrix) float64          { return hadamard(a, a).Sum() }

// stack returns the rows of top, followed by those of bottom.
func stack(top, bottom matrix.Matrix) matrix.Matrix {
	return matrix.FromSlice(top.Rows()+bottom.Rows(), top.Cols(), slices.Concat(top.ToSlice(), bottom.ToSlice()))
}

func prependOnes(a matrix.Matrix) matrix.Matrix {
	return stack(matrix.New(1, a.Cols()).Add(matrix.Scalar(1)), a)
}

func dropFirstRow(a matrix.Matrix) matrix.Matrix { return a.RowRange(1, a.Rows()).Clone() }
func zeroFirstRow(a matrix.Matrix) matrix.Matrix {
	return stack(matrix.New(1, a.Cols()), dropFirstRow(a))
}

// randn returns a matrix of samples from N(0, 1).
func randn(rowCount, columnCount int, seed uint64) matrix.Matrix {
	random := rand.New(rand.NewPCG(seed, 0))
	return apply(func(float64) float64 { return random.NormFloat64() }, matrix.New(rowCount, columnCount))
}

// oneHot returns a column for each label, which is 1 in that label's row.
func oneHot(labels []int, classCount int) matrix.Matrix {
	Y := matrix.New(classCount, len(labels))
	for i, label := range labels {
		Y.Set(label, i, 1)
	}
	return Y
}

// argmax returns the row index of each column's largest element.
func argmax(a matrix.Matrix) []int {
	indices := make([]int, a.Cols())
	for i := range indices {
		column := a.ColRange(i, i+1).ToSlice()
		indices[i] = slices.Index(column, slices.Max(column))
	}
	return indices
}

// newNetwork returns a network with one hidden layer, and copies of the given parameters.
func newNetwork(t *testing.T, hidden, output mlp.Activation, Theta1, b1, Theta2, b2 matrix.Matrix) *mlp.Network {
	t.Helper()
	design := mlp.Design{Inputs: Theta1.Rows(), Hidden: []int{Theta1.Cols()}, Activation: hidden, Output: output}
	for label := range Theta2.Cols() {
		design.Labels = append(design.Labels, label)
	}
	network, err := mlp.New(design, 0)
	if err != nil {
		t.Fatal(err)
	}
	network.Theta[1].Copy(Theta1)
	network.B[1].Copy(b1)
	network.Theta[2].Copy(Theta2)
	network.B[2].Copy(b2)
	return network
}

// computeGradients returns a network that holds ∂J/∂θ for each parameter θ.
func computeGradients(t *testing.T, network *mlp.Network, dataset mlp.Dataset, lambda float64) *mlp.Network {
	t.Helper()
	gradients, err := network.ComputeGradients(dataset, mlp.CrossEntropy, lambda)
	if err != nil {
		t.Fatalf("ComputeGradients: %v", err)
	}
	return gradients
}

// train trains the network, and returns the cost that its last epoch reports.
func train(t *testing.T, network *mlp.Network, dataset mlp.Dataset, settings mlp.Settings) float64 {
	t.Helper()
	var lastCost float64
	err := network.Train(t.Context(), dataset, settings, func(_ int, cost float64) { lastCost = cost })
	if err != nil {
		t.Fatalf("Train: %v", err)
	}
	return lastCost
}

// tolerance allows for rounding: mlp adds in another order, and its cost has another form.
const tolerance = 1e-10

// A checker stops the test at the first difference, since later values depend on it.
type checker struct {
	t     *testing.T
	epoch int
}

func (c checker) compareMatrix(name string, actual, expected matrix.Matrix) {
	c.t.Helper()
	if !actual.EqualApprox(expected, tolerance) {
		c.t.Fatalf("epoch %d: %s is the first quantity that differs\nmlp computed (%d×%d):\n%15.11f\nexpected (%d×%d):\n%15.11f",
			c.epoch, name, actual.Rows(), actual.Cols(), actual, expected.Rows(), expected.Cols(), expected)
	}
}

func (c checker) compareScalar(name string, actual, expected float64) {
	c.t.Helper()
	c.compareMatrix(name, matrix.Scalar(actual), matrix.Scalar(expected))
}

func (c checker) comparePredictions(network *mlp.Network, dataset mlp.Dataset, expected []int) {
	c.t.Helper()
	predictions, err := network.Predict(dataset)
	if err != nil {
		c.t.Fatalf("Predict: %v", err)
	}
	for i, prediction := range predictions {
		if prediction.Label != expected[i] {
			c.t.Fatalf("epoch %d: the prediction for example %d is %d, expected %d", c.epoch, i, prediction.Label, expected[i])
		}
	}
}

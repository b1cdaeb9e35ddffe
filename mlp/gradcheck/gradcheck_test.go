package gradcheck

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"digitnet/matrix"
	"digitnet/mlp"
)

func newTestNetwork(t *testing.T, hidden, output mlp.Activation, exampleCount int, sizes []int) (*mlp.Network, mlp.Columns) {
	t.Helper()
	design := mlp.Design{Inputs: sizes[0], Hidden: sizes[1 : len(sizes)-1], Activation: hidden, Output: output}
	for label := range sizes[len(sizes)-1] {
		design.Labels = append(design.Labels, label)
	}
	network, err := mlp.New(design, 1)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(2, 3))
	dataset := mlp.Columns{X: matrix.New(design.Inputs, exampleCount)}
	dataset.X.Map(func(float64) float64 { return random.NormFloat64() }, dataset.X)
	for range exampleCount {
		dataset.Labels = append(dataset.Labels, random.IntN(len(design.Labels)))
	}
	return network, dataset
}

func assertPasses(t *testing.T, network *mlp.Network, dataset mlp.Dataset, settings mlp.Settings) {
	t.Helper()
	results, err := Check(network, dataset, settings)
	if err != nil {
		t.Fatal(err)
	}
	expectedCount := 2 * (len(network.Hidden) + 1)
	if len(results) != expectedCount {
		t.Errorf("hidden layers %v gave %d results, expected %d", network.Hidden, len(results), expectedCount)
	}
	for _, result := range results {
		if !(result.RelativeError <= Tolerance) {
			t.Errorf("hidden layers %v, λ = %v: %s has the relative error %g, expected at most %g",
				network.Hidden, settings.Lambda, result.Name, result.RelativeError, Tolerance)
		}
	}
}

func TestBackpropagationMatchesFiniteDifferences(t *testing.T) {
	cases := []struct {
		output mlp.Activation
		loss   mlp.Loss
	}{
		{mlp.Sigmoid, mlp.CrossEntropy},
		{mlp.Softmax, mlp.CrossEntropy},
		{mlp.Sigmoid, mlp.SquaredError},
	}
	for _, hidden := range mlp.HiddenActivations() {
		for _, c := range cases {
			t.Run(fmt.Sprint(hidden, ",", c.output, ",", c.loss), func(t *testing.T) {
				for _, sizes := range [][]int{{6, 3}, {7, 5, 3}, {5, 6, 3, 4, 2}, {3, 1, 1, 2}} {
					for _, lambda := range []float64{0, 0.7, 1e9} {
						network, dataset := newTestNetwork(t, hidden, c.output, 11, sizes)
						assertPasses(t, network, dataset, mlp.Settings{Loss: c.loss, Lambda: lambda})
					}
				}
			})
		}
	}
}

func TestHardCasesPass(t *testing.T) {
	cases := []struct {
		name         string
		exampleCount int
		sizes        []int
		inputScale   float64
	}{
		{"large inputs", 8, []int{20, 6, 3}, 255},
		{"vanishing gradients", 8, []int{5, 9, 9, 9, 9, 9, 9, 9, 9, 9, 3}, 1},
		{"many workers", 17*256 + 5, []int{3, 4, 2}, 1},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			network, dataset := newTestNetwork(t, mlp.Sigmoid, mlp.Sigmoid, c.exampleCount, c.sizes)
			dataset.X.Scale(c.inputScale, dataset.X)
			assertPasses(t, network, dataset, mlp.Settings{})
		})
	}
}

// With equal layer sizes, tutorial 2's wrong dW¹ and db¹ have the right shapes.
func TestTutorial2sErrorsFail(t *testing.T) {
	const m, unitCount = 8, 4
	network, dataset := newTestNetwork(t, mlp.ReLU, mlp.Softmax, m, []int{unitCount, unitCount, unitCount})
	gradients, err := network.ComputeGradients(dataset, mlp.CrossEntropy, 0)
	if err != nil {
		t.Fatal(err)
	}
	A, err := network.ComputeActivations(dataset.X)
	if err != nil {
		t.Fatal(err)
	}
	Y := matrix.New(unitCount, m)
	for i, label := range dataset.Labels {
		Y.Set(label, i, 1)
	}
	dZ2 := matrix.New(unitCount, m).Sub(A[2], Y)
	reluGradient := matrix.New(unitCount, m).Greater(A[1], matrix.Scalar(0))
	wrongDZ1 := matrix.New(unitCount, m).Mul(network.Theta[1], dZ2).Hadamard(reluGradient) // W¹ in place of W²
	gradients.Theta[1].Mul(A[0], wrongDZ1.T()).Div(matrix.Scalar(m))
	gradients.B[1].Clear().AddRowSums(matrix.New(unitCount, m).Sub(A[1], Y)).Div(matrix.Scalar(m))

	results, err := compareGradients(network, gradients, dataset, mlp.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	for i, result := range results {
		expectedToPass := i >= 2
		if (result.RelativeError <= Tolerance) != expectedToPass {
			t.Errorf("%s has the relative error %g, expected passing = %v", result.Name, result.RelativeError, expectedToPass)
		}
	}
}

package mlp

import (
	"fmt"
	"math"
	"testing"

	"digitnet/matrix"
)

// One step of training, for a 2-2-2 sigmoid network on one example.
func Example_oneStep() {
	n := newZeroNetwork(Design{Inputs: 2, Hidden: []int{2}, Labels: []int{0, 1}, Activation: Sigmoid, Output: Sigmoid})
	n.Theta[1] = matrix.FromRows([]float64{0.5, -1}, []float64{1, 0.5})
	n.Theta[2] = matrix.FromRows([]float64{1, -1}, []float64{0.5, 2})
	X := matrix.FromRows([]float64{1, 0.5}).T()
	w := n.newWorkspace(1, losses[CrossEntropy][Sigmoid])
	w.dTheta, w.dB = n.newParameters()

	Y := w.oneHot([]int{0})
	w.forward(X)
	fmt.Println("z2", w.Z[2].T(), " a2", w.A[2].T())
	fmt.Println("z3", w.Z[3].T(), " a3", w.A[3].T())
	fmt.Printf("cost %.4f\n", w.computeCost(Y))

	w.backward(Y)
	fmt.Println("δ3", w.delta[3].T(), " δ2", w.delta[2].T())
	fmt.Printf("∂J/∂Θ2\n%v\n", w.dTheta[2])
	fmt.Printf("∂J/∂Θ1\n%v\n", w.dTheta[1])

	const alpha = 1
	for l := 1; l <= 2; l++ {
		gradientDescent(n.Theta[l], w.dTheta[l], alpha)
		gradientDescent(n.B[l], w.dB[l], alpha)
	}
	fmt.Printf("new Θ2\n%v\n", n.Theta[2])
	w.forward(X)
	fmt.Printf("new cost %.4f\n", w.computeCost(Y))
	// Output:
	// z2 [ 1.0000 -0.7500]  a2 [ 0.7311  0.3208]
	// z3 [ 0.8915 -0.0894]  a3 [ 0.7092  0.4777]
	// cost 0.9931
	// δ3 [-0.2908  0.4777]  δ2 [-0.1511  0.1765]
	// ∂J/∂Θ2
	// [-0.2126  0.3492]
	// [-0.0933  0.1532]
	// ∂J/∂Θ1
	// [-0.1511  0.1765]
	// [-0.0755  0.0882]
	// new Θ2
	// [ 1.2126 -1.3492]
	// [ 0.5933  1.8468]
	// new cost 0.5083
}

func TestActivationsMatchTheirDefinitions(t *testing.T) {
	cases := []struct {
		activation Activation
		definition func(float64) float64
	}{
		{Sigmoid, func(z float64) float64 { return 1 / (1 + math.Exp(-z)) }},
		{Tanh, math.Tanh},
		{ReLU, func(z float64) float64 { return max(z, 0) }},
	}
	z := matrix.FromRows([]float64{-1e6, -800, -3, -1e-9, 0, 0.5, 20, 800, 1e6})
	for _, c := range cases {
		t.Run(string(c.activation), func(t *testing.T) {
			actual := matrix.New(1, z.Cols())
			activations[c.activation].apply(actual, z)
			for j := range z.Cols() {
				expected := c.definition(z.At(0, j))
				if !(math.Abs(actual.At(0, j)-expected) < 1e-15) {
					t.Errorf("g(%v) = %v, expected %v", z.At(0, j), actual.At(0, j), expected)
				}
			}
		})
	}
}

func TestSaturatedOutputsHaveAFiniteCostAndAnArgmax(t *testing.T) {
	cases := []struct {
		output       Activation
		expectedCost float64
	}{
		{Sigmoid, 5000 + 4000 + 3000},
		{Softmax, 5000 + 3000},
	}
	for _, c := range cases {
		t.Run(string(c.output), func(t *testing.T) {
			n, dataset := newTestNetwork(t, architecture{ReLU, c.output}, 1, 2, 3)
			n.Theta[1].Clear()
			n.B[1] = matrix.FromRows([]float64{4000, 5000, -3000}).T()
			w := n.newWorkspace(1, losses[CrossEntropy][c.output])
			w.forward(dataset.X)
			cost := w.computeCost(w.oneHot([]int{2}))
			if cost != c.expectedCost {
				t.Errorf("cost = %v, expected %v", cost, c.expectedCost)
			}
			if w.argmax(0) != 1 {
				t.Errorf("argmax = %d, expected 1", w.argmax(0))
			}
		})
	}
}

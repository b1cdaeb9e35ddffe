package mlp_test

// Tutorial 1, "Neural Network" by Laksh Gupta: two sigmoid layers, cross-entropy
// and an L2 penalty. Its equations are written out here in its own order and
// symbols, and package mlp must compute the same numbers.
//
//	go test ./mlp -run Tutorial1
//
// A failure names the first quantity that differs. Each column of a matrix is
// one example. The arithmetic (mul, hadamard, …) is in tutorial_helpers_test.go.

import (
	"math"
	"testing"

	"digitnet/matrix"
	"digitnet/mlp"
)

func sigmoid(z float64) float64 {
	return 1 / (1 + math.Exp(-z))
}

func sigmoidGradient(z float64) float64 {
	return sigmoid(z) * (1 - sigmoid(z))
}

// computeCrossEntropy returns −Σᵢ Σₖ [y log h + (1 − y) log(1 − h)], for outputs H.
func computeCrossEntropy(Y, H matrix.Matrix) float64 {
	sum := 0.0
	for i := range Y.Cols() {
		for k := range Y.Rows() {
			y := Y.At(k, i)
			h := H.At(k, i)
			sum += y*math.Log(h) + (1-y)*math.Log(1-h)
		}
	}
	return -sum
}

func TestTutorial1(t *testing.T) {
	// The tutorial has 784, 25, 10 and 60,000. All four differ here too, so a
	// matrix that is wrongly transposed cannot fit.
	const (
		inputLayerSize  = 6
		hiddenLayerSize = 4
		outputLayerSize = 3
		m               = 5   // the number of examples
		lambda          = 3.0 // the strength of the penalty
		alpha           = 0.9 // the learning rate
		epochs          = 4
	)
	X := randn(inputLayerSize, m, 1) // 6×5
	y := []int{2, 0, 1, 1, 2}
	Y := oneHot(y, outputLayerSize) // 3×5

	// Row 0 of each Theta holds the biases.
	Theta1 := randn(inputLayerSize+1, hiddenLayerSize, 2)  // 7×4
	Theta2 := randn(hiddenLayerSize+1, outputLayerSize, 3) // 5×3

	// mlp keeps the biases in separate columns, B.
	network := newNetwork(t, mlp.Sigmoid, mlp.Sigmoid,
		dropFirstRow(Theta1), Theta1.RowRange(0, 1).T(),
		dropFirstRow(Theta2), Theta2.RowRange(0, 1).T())
	secondRun := network.Clone()
	dataset := mlp.Columns{X: X, Labels: y}

	for epoch := 1; epoch <= epochs; epoch++ {
		// Feedforward.
		a1 := prependOnes(X)                  // 7×5
		z2 := mul(Theta1.T(), a1)             // 4×5
		a2 := prependOnes(apply(sigmoid, z2)) // 5×5
		z3 := mul(Theta2.T(), a2)             // 3×5
		a3 := apply(sigmoid, z3)              // 3×5

		// Cost. The penalty excludes the biases.
		cost := computeCrossEntropy(Y, a3)
		Omega := lambda / (2 * m) * (sumSquares(dropFirstRow(Theta1)) + sumSquares(dropFirstRow(Theta2)))
		J := cost/m + Omega

		// Backpropagation. No error flows back to a bias unit, whose output is always 1.
		delta3 := sub(a3, Y)                                                              // 3×5
		delta2 := hadamard(mul(dropFirstRow(Theta2), delta3), apply(sigmoidGradient, z2)) // 4×5

		// ∂J/∂Θ = (a δᵀ + λΘ) / m, without λΘ in the row of biases.
		gradient2 := scale(1.0/m, add(mul(a2, delta3.T()), scale(lambda, zeroFirstRow(Theta2)))) // 5×3
		gradient1 := scale(1.0/m, add(mul(a1, delta2.T()), scale(lambda, zeroFirstRow(Theta1)))) // 7×4

		// Update. The tutorial's text divides by m again here; its code does not.
		Theta2 = sub(Theta2, scale(alpha, gradient2))
		Theta1 = sub(Theta1, scale(alpha, gradient1))

		// The same step in mlp: equations.go, compared in the order of computation.
		check := checker{t, epoch}
		w := mlp.NewWorkspace(network, m)
		check.compareMatrix("Y", w.OneHot(y), Y)

		w.Forward(X)
		check.compareMatrix("a1", w.A[1], dropFirstRow(a1))
		check.compareMatrix("z2", w.Z[2], z2)
		check.compareMatrix("a2", w.A[2], dropFirstRow(a2))
		check.compareMatrix("z3", w.Z[3], z3)
		check.compareMatrix("a3", w.A[3], a3)
		check.compareScalar("cost", w.ComputeCost(Y), cost)
		check.compareScalar("Omega", network.Penalty(lambda, m), Omega)

		delta, dTheta, dB := w.Backward(Y)
		check.compareMatrix("delta3", delta[3], delta3)
		check.compareMatrix("delta2", delta[2], delta2)
		check.compareMatrix("a2·delta3ᵀ (dB[2] above dTheta[2])", stack(dB[2].T(), dTheta[2]), mul(a2, delta3.T()))
		check.compareMatrix("a1·delta2ᵀ (dB[1] above dTheta[1])", stack(dB[1].T(), dTheta[1]), mul(a1, delta2.T()))

		gradients := computeGradients(t, network, dataset, lambda)
		check.compareMatrix("gradient2", getTheta(gradients, 2), gradient2)
		check.compareMatrix("gradient1", getTheta(gradients, 1), gradient1)

		check.compareScalar("J", train(t, network, dataset, mlp.Settings{Epochs: 1, Rate: alpha, Lambda: lambda}), J)
		check.compareMatrix("the updated Theta2", getTheta(network, 2), Theta2)
		check.compareMatrix("the updated Theta1", getTheta(network, 1), Theta1)
	}

	// One call of Train for all the epochs must reach the same weights.
	check := checker{t, epochs}
	train(t, secondRun, dataset, mlp.Settings{Epochs: epochs, Rate: alpha, Lambda: lambda})
	check.compareMatrix("the final Theta2", getTheta(secondRun, 2), Theta2)
	check.compareMatrix("the final Theta1", getTheta(secondRun, 1), Theta1)

	// Prediction: the index of the largest output.
	h1 := apply(sigmoid, mul(Theta1.T(), prependOnes(X)))
	h2 := apply(sigmoid, mul(Theta2.T(), prependOnes(h1)))
	check.comparePredictions(network, dataset, argmax(h2))
}

// getTheta returns layer l's parameters in the tutorial's form, with the biases as row 0.
func getTheta(network *mlp.Network, l int) matrix.Matrix {
	return stack(network.B[l].T(), network.Theta[l])
}

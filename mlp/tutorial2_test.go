package mlp_test

// Tutorial 2, "Introduction to Artificial Neural Networks": ReLU, then softmax,
// with cross-entropy. Its equations are written out here in its own order and
// symbols, with its errors corrected, and package mlp must compute the same numbers.
//
//	go test ./mlp -run Tutorial2
//
// A failure names the first quantity that differs. Each column of a matrix is
// one example. The arithmetic (mul, hadamard, …) is in tutorial_helpers_test.go.

import (
	"math"
	"testing"

	"digitnet/matrix"
	"digitnet/mlp"
)

func relu(z float64) float64 {
	return max(z, 0)
}

func reluDerivative(z float64) float64 {
	if z > 0 {
		return 1
	}
	return 0
}

// softmax returns eᶻ / Σ eᶻ, where the sum runs down each column.
func softmax(Z matrix.Matrix) matrix.Matrix {
	exponentials := apply(math.Exp, Z)
	return div(exponentials, sumEachColumn(exponentials))
}

func TestTutorial2(t *testing.T) {
	// The tutorial has 784, 10 and 10 units. Its wrong formula for db1 fits only
	// because two of those are equal, so all the sizes differ here.
	const (
		inputCount  = 6
		hiddenCount = 4
		outputCount = 3
		m           = 5   // the number of examples
		alpha       = 0.1 // the learning rate
		epochs      = 4
	)
	X := randn(inputCount, m, 1) // 6×5
	labels := []int{2, 0, 1, 1, 2}
	Y := oneHot(labels, outputCount) // 3×5

	W1 := randn(hiddenCount, inputCount, 2)  // 4×6
	b1 := randn(hiddenCount, 1, 3)           // 4×1
	W2 := randn(outputCount, hiddenCount, 4) // 3×4
	b2 := randn(outputCount, 1, 5)           // 3×1

	// mlp's Theta is Wᵀ.
	network := newNetwork(t, mlp.ReLU, mlp.Softmax, W1.T(), b1, W2.T(), b2)
	dataset := mlp.Columns{X: X, Labels: labels}

	for epoch := 1; epoch <= epochs; epoch++ {
		// Forward propagation. Z is a layer's weighted sum, and b is added to each column.
		A0 := X                    // 6×5
		Z1 := add(mul(W1, A0), b1) // 4×5
		A1 := apply(relu, Z1)      // 4×5
		Z2 := add(mul(W2, A1), b2) // 3×5
		A2 := softmax(Z2)          // 3×5

		// The loss, whose formula the tutorial omits: L = −Σ Y ⊙ log A2 / m.
		L := -hadamard(Y, apply(math.Log, A2)).Sum() / m

		// Back propagation through the output layer. Σ runs over the examples.
		dZ2 := sub(A2, Y)                     // 3×5
		dW2 := scale(1.0/m, mul(dZ2, A1.T())) // 3×4
		db2 := scale(1.0/m, sumEachRow(dZ2))  // 3×1

		// The hidden layer. The tutorial has W1 for W2 in dZ1, and A1 − Y for dZ1 in db1.
		dZ1 := hadamard(mul(W2.T(), dZ2), apply(reluDerivative, Z1)) // 4×5
		dW1 := scale(1.0/m, mul(dZ1, A0.T()))                        // 4×6
		db1 := scale(1.0/m, sumEachRow(dZ1))                         // 4×1

		// The update, which the tutorial omits too.
		W2 = sub(W2, scale(alpha, dW2))
		b2 = sub(b2, scale(alpha, db2))
		W1 = sub(W1, scale(alpha, dW1))
		b1 = sub(b1, scale(alpha, db1))

		// The same step in mlp: equations.go, compared in the order of computation.
		// It counts layers from 1, so the tutorial's Z1 is its Z[2].
		check := checker{t, epoch}
		w := mlp.NewWorkspace(network, m)
		check.compareMatrix("Y", w.OneHot(labels), Y)

		w.Forward(X)
		check.compareMatrix("A0", w.A[1], A0)
		check.compareMatrix("Z1", w.Z[2], Z1)
		check.compareMatrix("A1", w.A[2], A1)
		check.compareMatrix("Z2", w.Z[3], Z2)
		check.compareMatrix("A2", w.A[3], A2)
		check.compareScalar("L", w.ComputeCost(Y)/m, L)

		// backward sums over the examples, and leaves the 1/m to computeGradient.
		delta, dTheta, dB := w.Backward(Y)
		check.compareMatrix("dZ2", delta[3], dZ2)
		check.compareMatrix("dW2", scale(1.0/m, dTheta[2].T()), dW2)
		check.compareMatrix("db2", scale(1.0/m, dB[2]), db2)
		check.compareMatrix("dZ1", delta[2], dZ1)
		check.compareMatrix("dW1", scale(1.0/m, dTheta[1].T()), dW1)
		check.compareMatrix("db1", scale(1.0/m, dB[1]), db1)

		gradients := computeGradients(t, network, dataset, 0)
		check.compareMatrix("dW2 after computeGradient", gradients.Theta[2].T(), dW2)

		check.compareScalar("the L that Train reports", train(t, network, dataset, mlp.Settings{Epochs: 1, Rate: alpha}), L)
		check.compareMatrix("the updated W2", network.Theta[2].T(), W2)
		check.compareMatrix("the updated b2", network.B[2], b2)
		check.compareMatrix("the updated W1", network.Theta[1].T(), W1)
		check.compareMatrix("the updated b1", network.B[1], b1)
	}

	// Prediction: the index of the largest probability.
	A1 := apply(relu, add(mul(W1, X), b1))
	A2 := softmax(add(mul(W2, A1), b2))
	checker{t, epochs}.comparePredictions(network, dataset, argmax(A2))
}

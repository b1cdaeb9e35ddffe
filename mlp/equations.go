package mlp

import "digitnet/matrix"

// This file holds the equations of a training step, in tutorial 1's order.
// Training runs these very lines. Each column of a matrix is one example.
//
// The code counts layers as tutorial 1 does, from 1 (the input) to L (the
// output). Tutorial 2 counts them from 0, and calls the output layer N here:
//
//	code        tutorial 1    tutorial 2
//	A[1]        a⁽¹⁾          A[0] = X
//	Theta[1]    Θ⁽¹⁾          W[1]ᵀ
//	b[1]        Θ⁽¹⁾, row 0   b[1]
//	Z[2], A[2]  z⁽²⁾, a⁽²⁾    Z[1], A[1]
//	delta[2]    δ⁽²⁾          dZ[1]
//
// A matrix operation writes to its receiver, and returns it for the next:
//
//	x.Mul(a, b)            x = ab         x.Add(a)           x = x + a
//	x.Sub(a, b)            x = a − b      x.AddMul(a, b)     x = x + ab
//	x.Scale(p, a)          x = pa         x.AddScaled(p, a)  x = x + pa
//	x.Combine(p, a, q, b)  x = pa + qb    x.Hadamard(a)      x = x ⊙ a

// oneHot returns the expected outputs Y, given the class of each example.
func (w *workspace) oneHot(classes []int) matrix.Matrix {
	Y := w.Y.Clear()
	for i, k := range classes {
		Y.Set(k, i, 1) // yₖ = 1 if example i is of class k, else 0
	}
	return Y
}

// forward propagates the examples X through the layers. In tutorial 1, X is
// 784×m, Θ⁽¹⁾ is 784×25, a⁽²⁾ is 25×m, Θ⁽²⁾ is 25×10 and a⁽³⁾ is 10×m.
func (w *workspace) forward(X matrix.Matrix) {
	Theta, b, g := w.Theta, w.B, w.g
	Z, A, L := w.Z, w.A, w.layerCount()

	// Tutorial 1: a⁽¹⁾ = x                            Tutorial 2: A[0] = X
	A[1] = X
	for l := 1; l < L; l++ {
		// Tutorial 1: z⁽ˡ⁺¹⁾ = Θ⁽ˡ⁾ᵀ a⁽ˡ⁾ + b⁽ˡ⁾      Tutorial 2: Z[l] = W[l]·A[l−1] + b[l]
		Z[l+1].Mul(Theta[l].T(), A[l]).Add(b[l])
		// Tutorial 1: a⁽ˡ⁺¹⁾ = g(z⁽ˡ⁺¹⁾)              Tutorial 2: A[l] = σ(Z[l])
		g[l+1].apply(A[l+1], Z[l+1]) // sigmoid, relu or softmax, in activations.go
	}
}

// computeCost returns the cost of the outputs against Y, summed over the examples.
func (w *workspace) computeCost(Y matrix.Matrix) float64 {
	L := w.layerCount()
	return w.loss.cost(w.A[L], w.Z[L], Y, w.scratch[L]) // a cross-entropy, in losses.go
}

// Penalty returns the L2 term Ω for m training examples. It excludes the biases.
func (n *Network) Penalty(lambda, m float64) float64 {
	sum := 0.0
	for _, Theta := range n.Theta[1:] {
		sum += Theta.Dot(Theta) // Σ θ²
	}
	// Tutorial 1: Ω = λ/2m Σ θ²                       Tutorial 2: λ = 0
	return lambda / (2 * m) * sum
}

// computeJ returns what training minimizes, given the summed cost of m examples.
func computeJ(cost, Omega, m float64) float64 {
	// Tutorial 1: J = 1/m Σ cost + Ω                  Tutorial 2: L = 1/m Σ cost
	return cost/m + Omega
}

// backward propagates the error from the output layer to the first hidden one.
// It adds the derivatives of computeCost(Y) to dTheta and dB.
func (w *workspace) backward(Y matrix.Matrix) {
	Theta, dTheta, dB, g := w.Theta, w.dTheta, w.dB, w.g
	Z, A, delta, L := w.Z, w.A, w.delta, w.layerCount()

	w.loss.delta(delta[L], A[L], Z[L], Y, w.scratch[L]) // δ⁽ᴸ⁾ = a⁽ᴸ⁾ − y: crossEntropyDelta, below
	for l := L - 1; l > 1; l-- {
		// Tutorial 1: δ⁽ˡ⁾ = Θ⁽ˡ⁾ δ⁽ˡ⁺¹⁾ ⊙ g′(z⁽ˡ⁾)   Tutorial 2: dZ[l−1] = W[l]ᵀ·dZ[l] ⊙ σ′(Z[l−1])
		gPrime := g[l].gradient(w.scratch[l], A[l], Z[l])
		delta[l].Mul(Theta[l], delta[l+1]).Hadamard(gPrime)
	}
	for l := 1; l < L; l++ {
		// Tutorial 1: ∂cost/∂Θ⁽ˡ⁾ = a⁽ˡ⁾ δ⁽ˡ⁺¹⁾ᵀ      Tutorial 2: m·dW[l] = dZ[l]·A[l−1]ᵀ
		dTheta[l].AddMul(A[l], delta[l+1].T())
		// Tutorial 1: ∂cost/∂b⁽ˡ⁾ = Σ δ⁽ˡ⁺¹⁾          Tutorial 2: m·db[l] = Σ dZ[l]
		dB[l].AddRowSums(delta[l+1])
	}
}

// crossEntropyDelta sets delta to the error of the output layer, ∂cost/∂z.
// The logarithm in the cost cancels g′, for sigmoid and for softmax.
func crossEntropyDelta(delta, a, _, y, _ matrix.Matrix) {
	// Tutorial 1: δ⁽ᴸ⁾ = a⁽ᴸ⁾ − y                     Tutorial 2: dZ[N] = A[N] − Y
	delta.Sub(a, y)
}

// computeGradient turns sum, which backward accumulated over batchSize examples,
// into ∂J/∂θ. In both tutorials batchSize is m. For a bias, lambda is 0.
func computeGradient(sum, theta matrix.Matrix, batchSize, lambda, m float64) {
	// Tutorial 1: ∂J/∂θ = 1/m Σ ∂cost/∂θ + λ/m θ      Tutorial 2: the 1/m of dW and db
	sum.Combine(1/batchSize, sum, lambda/m, theta)
}

// gradientDescent subtracts alpha times the gradient from the parameters theta.
func gradientDescent(theta, gradient matrix.Matrix, alpha float64) {
	// Tutorial 1: θ ← θ − α ∂J/∂θ                     Tutorial 2: W ← W − α dW, b ← b − α db
	theta.AddScaled(-alpha, gradient)
}

// argmax returns the class whose output is largest for example i. It compares
// z, which has the order of a, because two outputs can both round to 1.
func (w *workspace) argmax(i int) int {
	Z := w.Z[w.layerCount()]
	best := 0
	for k := range Z.Rows() {
		if Z.At(k, i) > Z.At(best, i) {
			best = k
		}
	}
	return best
}

// computeAccuracy returns the fraction of the predictions that equal their labels.
func computeAccuracy(predictions []Prediction, labels []int) float64 {
	correctCount := 0
	for i, prediction := range predictions {
		if prediction.Label == labels[i] {
			correctCount++
		}
	}
	return float64(correctCount) / float64(len(labels))
}

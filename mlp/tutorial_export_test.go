package mlp

import "digitnet/matrix"

// This file exports the steps of equations.go to the tutorial tests. They are
// in package mlp_test, where they can define a sigmoid and a relu of their own.

// NewWorkspace returns a workspace for one training step with cross-entropy.
func NewWorkspace(n *Network, exampleCount int) *workspace {
	w := n.newWorkspace(exampleCount, losses[CrossEntropy][n.Output])
	w.dTheta, w.dB = n.newParameters()
	return w
}

func (w *workspace) OneHot(classes []int) matrix.Matrix  { return w.oneHot(classes) }
func (w *workspace) Forward(X matrix.Matrix)             { w.forward(X) }
func (w *workspace) ComputeCost(Y matrix.Matrix) float64 { return w.computeCost(Y) }

func (w *workspace) Backward(Y matrix.Matrix) (delta, dTheta, dB []matrix.Matrix) {
	w.backward(Y)
	return w.delta, w.dTheta, w.dB
}

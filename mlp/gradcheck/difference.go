package gradcheck

import (
	"math"

	"digitnet/matrix"
	"digitnet/mlp"
)

// A differentiator estimates derivatives of J by perturbing a network's parameters.
type differentiator struct {
	network     *mlp.Network
	evaluator   *mlp.Evaluator
	X           matrix.Matrix
	lambda      float64
	unperturbed []matrix.Matrix // each layer's activations
}

func newDifferentiator(network *mlp.Network, dataset mlp.Dataset, settings mlp.Settings) (*differentiator, error) {
	evaluator, err := network.NewEvaluator(dataset, settings.Loss)
	if err != nil {
		return nil, err
	}
	indices := make([]int, dataset.Len())
	for i := range indices {
		indices[i] = i
	}
	X := dataset.Batch(indices, 0)
	unperturbed, err := network.ComputeActivations(X)
	if err != nil {
		return nil, err
	}
	return &differentiator{network, evaluator, X, settings.Lambda, unperturbed}, nil
}

// estimateDerivative returns the derivative of J by element (i, j) of theta.
//
// A large perturbation h has truncation error, and a small one rounding error.
// So it halves h repeatedly, and keeps the estimate whose error is least.
func (d *differentiator) estimateDerivative(theta matrix.Matrix, i, j int) float64 {
	best := math.NaN()
	leastError := math.Inf(1)
	previousDifference := math.NaN()
	previousEstimate := math.NaN()
	for h := 1.0 / 4; h > 1e-10; h /= 2 {
		difference, roundingError := d.computeCentralDifference(theta, i, j, h)
		if roundingError > leastError {
			break
		}
		estimate := (4*difference - previousDifference) / 3 // Richardson extrapolation cancels the h² error
		errorEstimate := math.Abs(estimate-previousEstimate)/15 + roundingError
		if errorEstimate < leastError {
			best = estimate
			leastError = errorEstimate
		}
		previousDifference = difference
		previousEstimate = estimate
	}
	return best
}

// computeCentralDifference returns (J(θ+h) − J(θ−h)) / 2h, with an estimate of
// its rounding error. The cost and the penalty are subtracted separately, so
// that a large one cannot absorb the other.
func (d *differentiator) computeCentralDifference(theta matrix.Matrix, i, j int, h float64) (difference, roundingError float64) {
	original := theta.At(i, j)
	defer theta.Set(i, j, original)
	theta.Set(i, j, original+h)
	costAbove, penaltyAbove := d.computeTerms()
	theta.Set(i, j, original-h)
	costBelow, penaltyBelow := d.computeTerms()

	magnitude := costAbove
	if penaltyAbove != penaltyBelow { // a bias changes no penalty
		magnitude += penaltyAbove
	}
	change := (costAbove - costBelow) + (penaltyAbove - penaltyBelow)
	return change / (2 * h), 1e-16 * magnitude / h
}

// computeTerms returns the two terms of J. The cost is NaN where it is of no use
// for a difference: if it cannot be computed, or lies beyond a kink.
func (d *differentiator) computeTerms() (cost, penalty float64) {
	activations, err := d.network.ComputeActivations(d.X)
	if err != nil || d.hasCrossedKink(activations) {
		return math.NaN(), 0
	}
	score, err := d.evaluator.Evaluate()
	if err != nil {
		return math.NaN(), 0
	}
	return score.Cost, d.network.Penalty(d.lambda, float64(d.X.Cols()))
}

// hasCrossedKink reports whether the perturbation moved a hidden activation
// across 0, where ReLU and its variants have no derivative.
func (d *differentiator) hasCrossedKink(activations []matrix.Matrix) bool {
	if d.network.Activation == mlp.Sigmoid || d.network.Activation == mlp.Tanh {
		return false // they are smooth
	}
	for l := 1; l < len(activations)-1; l++ {
		for i := range activations[l].Rows() {
			for j := range activations[l].Cols() {
				if (activations[l].At(i, j) > 0) != (d.unperturbed[l].At(i, j) > 0) {
					return true
				}
			}
		}
	}
	return false
}

// Package gradcheck tests backpropagation against finite differences.
//
// A derivative can be estimated without calculus, by perturbing one parameter
// and watching the cost: ∂J/∂θ ≈ (J(θ+h) − J(θ−h)) / 2h. That is far too slow
// for training, and shares no code with the backward pass.
package gradcheck

import (
	"fmt"
	"math"
	"math/rand/v2"

	"digitnet/matrix"
	"digitnet/mlp"
)

// Tolerance is the largest relative error that correct derivatives give.
const Tolerance = 1e-7

// maxSampleSize is how many elements of a large matrix are checked.
const maxSampleSize = 500

// A Result is the outcome of the check for one weight matrix or bias.
type Result struct {
	Name          string  // Theta1, b1, Theta2 and so on
	RelativeError float64 // ‖analytic − numeric‖ / (‖analytic‖ + ‖numeric‖)
}

// Check compares the gradients that training hands to the optimizer with central
// differences, for the Loss and Lambda of settings. It leaves network unchanged.
// A few examples are enough.
func Check(network *mlp.Network, dataset mlp.Dataset, settings mlp.Settings) ([]Result, error) {
	// A bias of 0 can put a unit exactly on ReLU's kink, where no derivative exists.
	network = network.Clone()
	random := rand.New(rand.NewPCG(0, 0))
	for _, b := range network.B[1:] {
		b.Map(func(x float64) float64 { return x + 0.1*random.NormFloat64() }, b)
	}
	gradients, err := network.ComputeGradients(dataset, settings.Loss, settings.Lambda)
	if err != nil {
		return nil, err
	}
	return compareGradients(network, gradients, dataset, settings)
}

func compareGradients(network, gradients *mlp.Network, dataset mlp.Dataset, settings mlp.Settings) ([]Result, error) {
	d, err := newDifferentiator(network, dataset, settings)
	if err != nil {
		return nil, err
	}
	var results []Result
	for l := 1; l < len(network.Theta); l++ {
		results = append(results,
			Result{fmt.Sprint("Theta", l), d.computeRelativeError(network.Theta[l], gradients.Theta[l])},
			Result{fmt.Sprint("b", l), d.computeRelativeError(network.B[l], gradients.B[l])})
	}
	return results, nil
}

// computeRelativeError compares gradient with the numeric derivatives by theta.
func (d *differentiator) computeRelativeError(theta, gradient matrix.Matrix) float64 {
	indices := rand.New(rand.NewPCG(0, 0)).Perm(theta.Rows() * theta.Cols())
	var errorNorm, analyticNorm, numericNorm float64
	for _, index := range indices[:min(maxSampleSize, len(indices))] {
		i := index / theta.Cols()
		j := index % theta.Cols()
		analytic := gradient.At(i, j)
		numeric := d.estimateDerivative(theta, i, j)
		errorNorm = math.Hypot(errorNorm, analytic-numeric)
		analyticNorm = math.Hypot(analyticNorm, analytic)
		numericNorm = math.Hypot(numericNorm, numeric)
	}
	if errorNorm == 0 {
		return 0
	}
	return errorNorm / (analyticNorm + numericNorm)
}

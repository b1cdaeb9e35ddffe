package mlp

import (
	"maps"
	"math"
	"slices"

	"digitnet/mlp/internal/dataparallel"
)

// An Optimizer names the rule that updates the parameters from their gradient.
type Optimizer string

const (
	SGD  Optimizer = "sgd" // gradient descent, with momentum if the settings have any
	Adam Optimizer = "adam"
)

// An optimizer updates some parameters p.Theta, element by element, from
// p.Gradient, which it may overwrite. p.V and p.S start at 0, and are its own.
type optimizer func(p *parameters, s step)

type parameters = dataparallel.Block

// A step holds the numbers that one update needs.
type step struct {
	t     float64 // counts the steps, from 1
	alpha float64 // the learning rate
	mu    float64 // the momentum
}

var optimizers = map[Optimizer]optimizer{
	SGD:  updateSGD,
	Adam: updateAdam,
}

func updateSGD(p *parameters, s step) {
	gradient := p.Gradient
	if s.mu > 0 {
		gradient = p.V.Combine(s.mu, p.V, 1, gradient) // v ← μv + ∂J/∂θ
	}
	gradientDescent(p.Theta, gradient, s.alpha)
}

// updateAdam divides each parameter's mean gradient by its root mean square
// (Kingma and Ba, 2015). The means start at 0, and 1 − βᵗ corrects that bias.
func updateAdam(p *parameters, s step) {
	const beta1, beta2, epsilon = 0.9, 0.999, 1e-8
	vCorrection := 1 / (1 - math.Pow(beta1, s.t)) // v̂ = v / (1 − β₁ᵗ)
	sCorrection := 1 / (1 - math.Pow(beta2, s.t)) // ŝ = s / (1 − β₂ᵗ)
	g := p.Gradient
	p.V.Combine(beta1, p.V, 1-beta1, g)                      // v ← β₁v + (1 − β₁) g
	p.S.CombineSquare(beta2, p.S, 1-beta2, g)                // s ← β₂s + (1 − β₂) g²
	direction := g.DivByRoot(p.V, sCorrection, p.S, epsilon) // v / (√ŝ + ε)
	gradientDescent(p.Theta, direction, s.alpha*vCorrection) // θ ← θ − α v̂ / (√ŝ + ε)
}

// Optimizers returns the names of the optimizers, sorted.
func Optimizers() []Optimizer { return slices.Sorted(maps.Keys(optimizers)) }

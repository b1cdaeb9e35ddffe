package mlp

import (
	"cmp"
	"fmt"
)

// Settings say how to train. With only Epochs and Rate set, training is the
// plain gradient descent of the tutorials.
type Settings struct {
	Epochs          int       // passes over the examples
	Rate            float64   // α, the learning rate
	Lambda          float64   // λ, the strength of the L2 penalty
	BatchSize       int       // examples in a step, shuffled anew each epoch; 0 is all of them
	Momentum        float64   // μ, the fraction of a step that carries into the next
	LinearRateDecay bool      // α falls linearly to 0 over the run
	Seed            uint64    // fixes the shuffling
	Loss            Loss      // CrossEntropy if empty
	Optimizer       Optimizer // SGD if empty
}

// Validate reports the first setting that is invalid for a network of design d.
func (s Settings) Validate(d Design) error {
	switch {
	case s.Epochs < 0 || s.Epochs > 10_000_000:
		return fmt.Errorf("epochs must be from 0 to 10000000, not %d", s.Epochs)
	case !(s.Rate > 0 && s.Rate <= 1e6):
		return fmt.Errorf("rate must be above 0 and at most 1e6, not %v", s.Rate)
	case !(s.Lambda >= 0 && s.Lambda <= 1e9):
		return fmt.Errorf("lambda must be from 0 to 1e9, not %v", s.Lambda)
	case s.BatchSize < 0 || s.BatchSize > 100_000_000:
		return fmt.Errorf("batch must be from 0 (the whole set) to 100000000, not %d", s.BatchSize)
	case !(s.Momentum >= 0 && s.Momentum < 1):
		return fmt.Errorf("momentum must be at least 0 and below 1, not %v", s.Momentum)
	case s.getOptimizer() == nil:
		return fmt.Errorf("optimizer must be one of %v, not %.40q", Optimizers(), s.Optimizer)
	case s.Optimizer == Adam && s.Momentum != 0:
		return fmt.Errorf("momentum %v is for the optimizer sgd: adam has its own, β₁ = 0.9", s.Momentum)
	}
	_, err := d.getLoss(s.Loss)
	return err
}

func (s Settings) getOptimizer() optimizer { return optimizers[cmp.Or(s.Optimizer, SGD)] }

// getLoss returns the named loss for the design's output layer.
func (d Design) getLoss(name Loss) (loss, error) {
	name = cmp.Or(name, CrossEntropy)
	if losses[name] == nil {
		return loss{}, fmt.Errorf("loss must be one of %v, not %.40q", Losses(), name)
	}
	found, ok := losses[name][d.Output]
	if !ok {
		return loss{}, fmt.Errorf("loss %s is not defined for %s outputs: use %s, or a recipe with other outputs", name, d.Output, CrossEntropy)
	}
	return found, nil
}

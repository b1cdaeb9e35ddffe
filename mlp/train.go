package mlp

import (
	"context"
	"errors"
	"fmt"
	"math"

	"digitnet/matrix"
)

// ErrDiverged is the error when the cost or a weight stops being finite.
var ErrDiverged = errors.New("the cost is no longer a finite number")

// Train improves the network by gradient descent. After each epoch, counted
// from 1, it calls progress, unless that is nil, with the cost J that the
// epoch's forward passes found.
//
// When ctx ends, Train returns its error and leaves the weights as they were
// after the last whole step. The result is the same on any number of cores.
func (n *Network) Train(ctx context.Context, dataset Dataset, settings Settings, progress func(epoch int, cost float64)) error {
	t, err := n.newTrainer(dataset, settings)
	if err != nil {
		return err
	}
	for epoch := range settings.Epochs {
		J, err := t.runEpoch(ctx, epoch)
		if err != nil {
			return err
		}
		if progress != nil {
			progress(epoch+1, J)
		}
	}
	if !n.isFinite() {
		return fmt.Errorf("epoch %d: %w", settings.Epochs, ErrDiverged)
	}
	return nil
}

// runEpoch takes a step for each batch, and returns J. In both tutorials there
// is one batch, which holds all m examples.
func (t *trainer) runEpoch(ctx context.Context, epoch int) (float64, error) {
	Omega := t.network.Penalty(t.Lambda, t.m)
	cost := 0.0
	for batch := range t.dataLoader.Batches(epoch) {
		batchCost, err := t.workers.AccumulateGradients(ctx, batch, backpropagate)
		if err != nil {
			return 0, err
		}
		cost += batchCost
		if math.IsNaN(cost+Omega) || math.IsInf(cost+Omega, 0) {
			return 0, fmt.Errorf("epoch %d: %w", epoch+1, ErrDiverged)
		}

		s := t.getStep(batch)
		t.workers.ApplyGradients(func(p *parameters) {
			computeGradient(p.Gradient, p.Theta, float64(batch.Size), p.Lambda, t.m)
			t.update(p, s) // gradientDescent, or another rule from optimizers.go
		})
	}
	return computeJ(cost, Omega, t.m), nil
}

// backpropagate adds the derivatives of some examples' cost to w, and returns
// that cost. The cores run it at once, each on its own shard of a batch.
func backpropagate(w *workspace, X matrix.Matrix, classes []int) float64 {
	Y := w.oneHot(classes)
	w.forward(X)
	cost := w.computeCost(Y)
	w.backward(Y)
	return cost
}

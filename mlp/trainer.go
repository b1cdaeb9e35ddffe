package mlp

import (
	"context"
	"math/rand/v2"

	"digitnet/matrix"
	"digitnet/mlp/internal/dataparallel"
	"digitnet/mlp/internal/loader"
)

// A trainer holds what the loop in train.go needs for one run.
type trainer struct {
	Settings
	network    *Network
	m          float64 // the number of training examples
	dataLoader *loader.Loader
	workers    *dataparallel.Pool[*workspace]
	update     optimizer
}

func (n *Network) newTrainer(dataset Dataset, settings Settings) (*trainer, error) {
	err := settings.Validate(n.Design)
	if err != nil {
		return nil, err
	}
	dataLoader, loss, err := n.prepareLabelled(dataset, settings)
	if err != nil {
		return nil, err
	}

	workspaces := make([]*workspace, n.countWorkers(dataLoader.BatchSize))
	for i := range workspaces {
		workspaces[i] = n.newWorkspace(dataLoader.ShardSize(), loss)
		workspaces[i].dTheta, workspaces[i].dB = n.newParameters()
		workspaces[i].random = rand.New(rand.NewPCG(settings.Seed, uint64(2+i)))
	}
	workers := dataparallel.NewPool(workspaces)
	for l := 1; l < n.layerCount(); l++ {
		workers.AddParameter(n.Theta[l], settings.Lambda, func(w *workspace) matrix.Matrix { return w.dTheta[l] })
		workers.AddParameter(n.B[l], 0, func(w *workspace) matrix.Matrix { return w.dB[l] })
	}
	return &trainer{
		Settings:   settings,
		network:    n,
		m:          float64(dataset.Len()),
		dataLoader: dataLoader,
		workers:    workers,
		update:     settings.getOptimizer(),
	}, nil
}

// getStep returns the numbers for a batch's update.
func (t *trainer) getStep(batch loader.Batch) step {
	alpha := t.Rate
	if t.LinearRateDecay {
		alpha *= 1 - batch.EpochsDone/float64(t.Epochs)
	}
	return step{t: float64(batch.Number), alpha: alpha, mu: t.Momentum}
}

// ComputeGradients returns a copy of n in which each parameter θ is replaced by
// ∂J/∂θ over the whole dataset, just as [Network.Train] hands it to the optimizer.
func (n *Network) ComputeGradients(dataset Dataset, loss Loss, lambda float64) (*Network, error) {
	gradients := n.Clone()
	t, err := gradients.newTrainer(dataset, Settings{Epochs: 1, Rate: 1, Loss: loss, Lambda: lambda})
	if err != nil {
		return nil, err
	}
	t.update = func(p *parameters, _ step) { p.Theta.Copy(p.Gradient) }
	_, err = t.runEpoch(context.Background(), 0)
	return gradients, err
}

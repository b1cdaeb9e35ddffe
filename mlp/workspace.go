package mlp

import (
	"math/rand/v2"

	"digitnet/matrix"
	"digitnet/mlp/internal/dataparallel"
)

// A workspace holds what the equations compute for one shard of examples.
// Its slices are indexed by layer.
type workspace struct {
	*Network
	g    []activation
	loss loss

	Z, A, delta, scratch []matrix.Matrix // units × examples
	Y                    matrix.Matrix   // classes × examples
	dTheta, dB           []matrix.Matrix // in the shapes of Theta and B; for training only

	// random is for a training step that needs noise, as dropout does. It gives
	// the same numbers on any number of cores, and is nil outside training.
	random *rand.Rand

	buffers []buffer
}

// A buffer is the storage of one of the workspace's matrices, at its full width.
type buffer struct {
	view    *matrix.Matrix
	storage matrix.Matrix
}

// newWorkspace returns a workspace for up to exampleCount examples.
func (n *Network) newWorkspace(exampleCount int, loss loss) *workspace {
	sizes := n.getLayerSizes()
	w := &workspace{Network: n, loss: loss, g: make([]activation, len(sizes))}
	for l := range w.g {
		w.g[l] = activations[n.Activation]
	}
	w.g[n.layerCount()] = activations[n.Output]

	allocate := func(view *matrix.Matrix, unitCount int) {
		*view = matrix.New(unitCount, exampleCount)
		w.buffers = append(w.buffers, buffer{view, *view})
	}
	for _, layers := range []*[]matrix.Matrix{&w.Z, &w.A, &w.delta, &w.scratch} {
		*layers = make([]matrix.Matrix, len(sizes))
		for l := 2; l < len(sizes); l++ {
			allocate(&(*layers)[l], sizes[l])
		}
	}
	allocate(&w.Y, len(n.Labels))
	return w
}

// Resize gives the matrices exampleCount columns.
func (w *workspace) Resize(exampleCount int) {
	if w.Y.Cols() == exampleCount {
		return
	}
	for _, b := range w.buffers {
		*b.view = b.storage.ColRange(0, exampleCount)
	}
}

// countWorkers returns how many workspaces share exampleCount examples.
func (d Design) countWorkers(exampleCount int) int {
	unitCount, weightCount := d.countUnitsAndWeights()
	return dataparallel.CountWorkers(exampleCount, 4*unitCount, weightCount)
}

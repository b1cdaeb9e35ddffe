package mlp

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"digitnet/matrix"
	"digitnet/matrix/parallel"
	"digitnet/mlp/internal/loader"
)

// A Prediction is the network's answer for one example.
type Prediction struct {
	Label      int
	Confidence float64 // that label's output, from 0 to 1
}

// Predict returns a prediction for each example.
func (n *Network) Predict(dataset Dataset) ([]Prediction, error) {
	if dataset.Len() == 0 {
		return nil, nil
	}
	dataLoader := loader.New(dataset, loader.Config{InputCount: n.Inputs})
	predictions, _, err := n.newEvaluator(dataLoader, loss{}).predictAll()
	return predictions, err
}

// Accuracy returns the fraction of the examples that the network predicts correctly.
func (n *Network) Accuracy(dataset Dataset) (float64, error) {
	_, err := n.EncodeLabels(dataset)
	if err != nil {
		return 0, err
	}
	predictions, err := n.Predict(dataset)
	if err != nil {
		return 0, err
	}
	return computeAccuracy(predictions, dataset.TargetLabels()), nil
}

// ComputeActivations returns the activations of every layer for the columns of X.
// The first is X itself, and the last holds the outputs.
func (n *Network) ComputeActivations(X matrix.Matrix) ([]matrix.Matrix, error) {
	if X.Rows() != n.Inputs {
		return nil, fmt.Errorf("the network takes %d inputs, not %d", n.Inputs, X.Rows())
	}
	w := n.newWorkspace(X.Cols(), loss{})
	w.forward(X)
	return slices.Clone(w.A[1:]), nil
}

// A Score says how well a network does on a dataset.
type Score struct {
	Cost     float64 // the mean over the examples, without the L2 term
	Accuracy float64 // from 0 to 1
}

// An Evaluator scores a network on one dataset repeatedly, as the weights
// change. It prepares the examples only once, and is for one goroutine.
type Evaluator struct {
	dataLoader *loader.Loader
	labels     []int
	workspaces []*workspace
}

// NewEvaluator returns an evaluator of n, whose cost is the named loss.
func (n *Network) NewEvaluator(dataset Dataset, name Loss) (*Evaluator, error) {
	dataLoader, loss, err := n.prepareLabelled(dataset, Settings{Loss: name})
	if err != nil {
		return nil, err
	}
	e := n.newEvaluator(dataLoader, loss)
	e.labels = dataset.TargetLabels()
	return e, nil
}

func (n *Network) newEvaluator(dataLoader *loader.Loader, loss loss) *Evaluator {
	e := &Evaluator{dataLoader: dataLoader}
	for range min(n.countWorkers(dataLoader.BatchSize), parallel.Workers()) {
		e.workspaces = append(e.workspaces, n.newWorkspace(dataLoader.ShardSize(), loss))
	}
	return e
}

// Evaluate returns the score of the network's present weights.
func (e *Evaluator) Evaluate() (Score, error) {
	predictions, cost, err := e.predictAll()
	if err != nil {
		return Score{}, err
	}
	return Score{Cost: cost / float64(len(predictions)), Accuracy: computeAccuracy(predictions, e.labels)}, nil
}

// predictAll returns every prediction and, if there are labels, their summed cost.
func (e *Evaluator) predictAll() ([]Prediction, float64, error) {
	shards := e.dataLoader.AllShards()
	predictions := make([]Prediction, e.dataLoader.BatchSize)
	costs := make([]float64, len(shards))
	errs := make([]error, len(shards))
	parallel.For(len(e.workspaces), parallel.Func(func(worker int) {
		for s := worker; s < len(shards); s += len(e.workspaces) {
			costs[s], errs[s] = e.workspaces[worker].predictShard(shards[s], predictions)
		}
	}))
	return predictions, matrix.FromRows(costs).Sum(), cmp.Or(errs...)
}

// predictShard sets the shard's elements of predictions, and returns its cost.
func (w *workspace) predictShard(shard *loader.Shard, predictions []Prediction) (float64, error) {
	X, classes, err := shard.Load()
	if err != nil {
		return 0, err
	}
	w.Resize(X.Cols())
	w.forward(X)
	outputs := w.A[w.layerCount()]
	for column, i := range shard.Indices {
		class := w.argmax(column)
		predictions[i] = Prediction{Label: w.Labels[class], Confidence: outputs.At(class, column)}
	}
	if math.IsNaN(outputs.Sum()) {
		first := shard.Indices[0] + 1
		return 0, fmt.Errorf("an output for examples %d to %d is not a number", first, first+X.Cols()-1)
	}
	if classes == nil {
		return 0, nil
	}
	return w.computeCost(w.oneHot(classes)), nil
}

package mlp

import (
	"errors"
	"fmt"

	"digitnet/matrix"
	"digitnet/mlp/internal/loader"
)

// A Dataset is the examples that a network learns from, or is asked about.
type Dataset interface {
	// Len returns the number of examples.
	Len() int
	// TargetLabels returns the label of each example, or nil if they have none.
	TargetLabels() []int
	// Batch returns the inputs of the given examples, one to a column, as they
	// are in an epoch. It is called from many goroutines at once.
	Batch(indices []int, epoch int) matrix.Matrix
	// IsAugmented reports whether the inputs change from epoch to epoch.
	IsAugmented() bool
}

// Columns is a [Dataset] in a plain matrix: column i of X has the label Labels[i].
type Columns struct {
	X      matrix.Matrix
	Labels []int
}

func (c Columns) Len() int            { return c.X.Cols() }
func (c Columns) TargetLabels() []int { return c.Labels }
func (c Columns) IsAugmented() bool   { return false }

// Batch returns the columns of X that have the given indices.
func (c Columns) Batch(indices []int, _ int) matrix.Matrix { return c.X.SelectCols(indices) }

// EncodeLabels returns the class of each example: the index of the output that
// stands for its label. It is an error if there is no such output.
func (n *Network) EncodeLabels(dataset Dataset) ([]int, error) {
	labels := dataset.TargetLabels()
	if dataset.Len() == 0 {
		return nil, errors.New("there are no examples")
	}
	if len(labels) != dataset.Len() {
		return nil, fmt.Errorf("there are %d examples but %d labels", dataset.Len(), len(labels))
	}
	classOfLabel := make(map[int]int)
	for class, label := range n.Labels {
		classOfLabel[label] = class
	}
	classes := make([]int, len(labels))
	for i, label := range labels {
		class, ok := classOfLabel[label]
		if !ok {
			return nil, fmt.Errorf("example %d of %d has the label %d, which the network has no output for", i+1, len(labels), label)
		}
		classes[i] = class
	}
	return classes, nil
}

// prepareLabelled returns a loader of examples with their classes, and the loss to score them by.
func (n *Network) prepareLabelled(dataset Dataset, settings Settings) (*loader.Loader, loss, error) {
	classes, err := n.EncodeLabels(dataset)
	if err != nil {
		return nil, loss{}, err
	}
	found, err := n.getLoss(settings.Loss)
	if err != nil {
		return nil, loss{}, err
	}
	config := loader.Config{InputCount: n.Inputs, Classes: classes, BatchSize: settings.BatchSize, Seed: settings.Seed, Cache: true}
	return loader.New(dataset, config), found, nil
}

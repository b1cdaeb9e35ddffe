// Package recipe lists the networks that digitnet trains, and the settings of each.
package recipe

import (
	"slices"

	"digitnet/mlp"
	"digitnet/mnist"
)

// A Recipe is a network's architecture, and the settings that train it.
type Recipe struct {
	Name       string
	Hidden     []int          // the size of each hidden layer
	Activation mlp.Activation // of the hidden layers
	Output     mlp.Activation // of the output layer
	mlp.Settings
	Distort   bool // augment the training images
	RawPixels bool // pixels run from 0 to 255, and weights start as N(0, 1)
}

// The first recipe is the default.
var recipes = []Recipe{
	{
		Name:   "sigmoid", // tutorial 1, with its pixels and weights scaled
		Hidden: []int{25}, Activation: mlp.Sigmoid, Output: mlp.Sigmoid,
		Epochs: 1500, Rate: 0.9, Lambda: 3, Seed: 1,
	},
	{
		Name:   "published", // tutorial 1 exactly
		Hidden: []int{25}, Activation: mlp.Sigmoid, Output: mlp.Sigmoid, RawPixels: true,
		Epochs: 1500, Rate: 0.9, Lambda: 3, Seed: 1,
	},
	{
		Name:   "relu", // tutorial 2
		Hidden: []int{10}, Activation: mlp.ReLU, Output: mlp.Softmax,
		Epochs: 500, Rate: 0.3, Seed: 1,
	},
	{
		Name:   "tuned", // see docs/training.md
		Hidden: []int{384, 192}, Activation: mlp.ReLU, Output: mlp.Softmax, Distort: true,
		Epochs: 56, Rate: 0.15, Lambda: 1.5, BatchSize: 512, Momentum: 0.95, LinearRateDecay: true, Seed: 1,
	},
}

// FineTuning has the settings that adapt a trained network to other data.
// It has no architecture, since the network fixes that.
var FineTuning = Recipe{Epochs: 3, Rate: 0.01, BatchSize: 128, Momentum: 0.9, LinearRateDecay: true, Seed: 1}

// Names returns the names of the recipes, the default first.
func Names() []string {
	var names []string
	for _, r := range recipes {
		names = append(names, r.Name)
	}
	return names
}

// Get returns the named recipe, and whether it exists.
func Get(name string) (Recipe, bool) {
	index := slices.Index(Names(), name)
	if index < 0 {
		return Recipe{}, false
	}
	r := recipes[index]
	r.Hidden = slices.Clone(r.Hidden)
	return r, true
}

// Design returns the architecture, with one output for each label.
func (r Recipe) Design(labels []int) mlp.Design {
	return mlp.Design{Inputs: mnist.Pixels, Hidden: r.Hidden, Labels: labels, Activation: r.Activation, Output: r.Output}
}

// NewNetwork returns an untrained network, with one output for each label.
func (r Recipe) NewNetwork(labels []int) (*mlp.Network, error) {
	network, err := mlp.New(r.Design(labels), r.Seed)
	if err != nil {
		return nil, err
	}
	if r.RawPixels {
		network.InitStandardNormal(r.Seed)
	}
	return network, nil
}

// Augment returns set as the recipe trains on it.
func (r Recipe) Augment(set mnist.Set) mlp.Dataset {
	return r.augment(set, false)
}

// AugmentDigits is Augment for the built-in digits. Its distortions include other regions' forms.
func (r Recipe) AugmentDigits(set mnist.Set) mlp.Dataset {
	return r.augment(set, true)
}

func (r Recipe) augment(set mnist.Set, regionalForms bool) mlp.Dataset {
	set.Raw = r.RawPixels
	if !r.Distort {
		return set
	}
	return mnist.Distorted{Set: set, Seed: r.Seed, Epochs: r.Epochs, RegionalForms: regionalForms}
}

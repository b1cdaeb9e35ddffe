// Package statedict maps a multilayer perceptron's layers to and from the
// named tensors of a PyTorch state_dict.
package statedict

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"digitnet/mlp/internal/safetensors"
)

// A Layer is the tensors of one torch.nn.Linear.
type Layer struct {
	Weight *safetensors.Tensor // outputs × inputs
	Bias   *safetensors.Tensor // nil if the layer has none
}

// maxDimension fits an int on every platform.
const maxDimension = 1<<31 - 1

// InputCount returns the size of the layer's input.
func (l Layer) InputCount() int { return int(l.Weight.Shape[1]) }

// OutputCount returns the size of the layer's output.
func (l Layer) OutputCount() int { return int(l.Weight.Shape[0]) }

// NewTensors returns the tensors of the layer that has the given index, from 0,
// named as in Sequential(Linear, activation, Linear, …).
func NewTensors(index int, weights, biases []float64) []*safetensors.Tensor {
	outputCount := int64(len(biases))
	inputCount := int64(len(weights)) / outputCount
	return []*safetensors.Tensor{
		{Name: fmt.Sprintf("%d.weight", 2*index), Shape: []int64{outputCount, inputCount}, Values: weights},
		{Name: fmt.Sprintf("%d.bias", 2*index), Shape: []int64{outputCount}, Values: biases},
	}
}

// FindLayers groups the tensors into layers, from the input to the output.
// It reads only their names and shapes.
func FindLayers(tensors []*safetensors.Tensor, maxLayers int) ([]Layer, error) {
	byName := make(map[string]*safetensors.Tensor)
	for _, tensor := range tensors {
		byName[tensor.Name] = tensor
	}
	var layers []Layer
	for _, tensor := range tensors {
		module, parameter := splitName(tensor.Name)
		layer := Layer{Weight: byName[module+"weight"], Bias: byName[module+"bias"]}
		if byName[module+"running_mean"] != nil {
			return nil, tensor.Errorf("batch normalization is not supported, only Linear layers")
		}
		if layer.Weight == nil || (parameter != "weight" && parameter != "bias") {
			return nil, tensor.Errorf("not part of a Linear layer, which has NAME.weight and optionally NAME.bias")
		}
		if tensor == layer.Weight {
			layers = append(layers, layer)
		}
	}
	if len(layers) == 0 {
		return nil, errors.New("it holds no tensors")
	}
	for _, layer := range layers {
		err := layer.checkShapes()
		if err != nil {
			return nil, err
		}
	}
	if len(layers) > maxLayers {
		return nil, fmt.Errorf("it has %d layers, and the limit is %d", len(layers), maxLayers)
	}
	return orderLayers(layers)
}

// splitName splits "fc1.weight" into "fc1." and "weight".
func splitName(name string) (module, parameter string) {
	index := strings.LastIndex(name, ".") + 1
	return name[:index], name[index:]
}

func (l Layer) checkShapes() error {
	shape := l.Weight.Shape
	switch {
	case len(shape) > 2:
		return l.Weight.Errorf("it has %d dimensions: convolutions are not supported, only Linear layers", len(shape))
	case len(shape) < 2:
		return l.Weight.Errorf("it is not a matrix: normalization layers and PReLU are not supported, only Linear layers")
	case slices.Min(shape) < 1 || slices.Max(shape) > maxDimension:
		return l.Weight.Errorf("its shape %d is empty or too large", shape)
	case l.Bias != nil && !slices.Equal(l.Bias.Shape, shape[:1]):
		return l.Bias.Errorf("its shape is %.60s, expected %d to match the weight", fmt.Sprint(l.Bias.Shape), shape[:1])
	}
	return nil
}

// CheckActivations returns an error if two layers have consecutive indices in a
// top-level Sequential, which leaves no index for an activation between them.
func CheckActivations(layers []Layer) error {
	for i := 1; i < len(layers); i++ {
		index, err := strconv.Atoi(strings.TrimSuffix(layers[i].Weight.Name, ".weight"))
		if err == nil && layers[i-1].Weight.Name == fmt.Sprintf("%d.weight", index-1) {
			return layers[i].Weight.Errorf("the Sequential has no activation before it")
		}
	}
	return nil
}

package mlp

import (
	"cmp"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"strconv"
	"strings"

	"digitnet/matrix"
	"digitnet/mlp/internal/safetensors"
	"digitnet/mlp/internal/statedict"
)

const formatVersion = "1"

// Save writes the network as safetensors, with the names and shapes of
// PyTorch's Sequential(Linear, activation, Linear, …). Equal networks give
// equal files. It writes nothing if a weight is not finite.
func (n *Network) Save(w io.Writer) error {
	if !n.isFinite() {
		return errors.New("the network has weights that are not finite")
	}
	file := safetensors.File{Metadata: make(map[string]string)}
	maps.Copy(file.Metadata, n.Metadata)
	file.Metadata["format_version"] = formatVersion
	file.Metadata["hidden_activation"] = string(n.Activation)
	file.Metadata["output_activation"] = string(n.Output)
	file.Metadata["labels"] = strings.ReplaceAll(strings.Trim(fmt.Sprint(n.Labels), "[]"), " ", ",")
	for l := 1; l < n.layerCount(); l++ {
		W := n.Theta[l].T() // PyTorch's weights are outputs × inputs
		file.Tensors = append(file.Tensors, statedict.NewTensors(l-1, W.ToSlice(), n.B[l].ToSlice())...)
	}
	return file.Write(w)
}

// Load reads a network that [Network.Save] wrote, or the state_dict of a
// PyTorch MLP. Activations that the metadata does not name are ReLU and
// softmax. Its input_mean and input_std are folded into the first layer.
func Load(r io.Reader) (*Network, error) {
	file, err := safetensors.ReadHeader(r)
	if err != nil {
		return nil, err
	}
	version, ok := file.Metadata["format_version"]
	if ok && version != formatVersion {
		return nil, fmt.Errorf("its format version is %.20q, and this release reads version %s: use a newer one", version, formatVersion)
	}
	layers, err := statedict.FindLayers(file.Tensors, MaxLayers)
	if err != nil {
		return nil, err
	}
	design, err := inferDesign(layers, file.Metadata)
	if err != nil {
		return nil, err
	}
	err = file.ReadValues(r)
	if err != nil {
		return nil, err
	}

	n := newZeroNetwork(design)
	n.Metadata = file.Metadata
	for i, layer := range layers {
		W := matrix.FromSlice(layer.OutputCount(), layer.InputCount(), layer.Weight.Values)
		n.Theta[i+1].Copy(W.T())
		if layer.Bias != nil {
			n.B[i+1].Copy(matrix.FromSlice(layer.OutputCount(), 1, layer.Bias.Values))
		}
	}
	err = n.foldStatedScaling()
	if err != nil {
		return nil, err
	}
	return n, nil
}

// inferDesign returns the design that the layers' shapes and the metadata describe.
func inferDesign(layers []statedict.Layer, metadata map[string]string) (Design, error) {
	design := Design{
		Inputs:     layers[0].InputCount(),
		Activation: cmp.Or(Activation(strings.ToLower(metadata["hidden_activation"])), ReLU),
		Output:     cmp.Or(Activation(strings.ToLower(metadata["output_activation"])), Softmax),
	}
	for _, layer := range layers[1:] {
		design.Hidden = append(design.Hidden, layer.InputCount())
	}
	outputCount := layers[len(layers)-1].OutputCount()
	for label := range min(outputCount, MaxUnits+1) { // Validate refuses more than MaxUnits
		design.Labels = append(design.Labels, label)
	}
	labels, ok := metadata["labels"]
	if ok {
		err := json.Unmarshal([]byte("["+strings.Trim(labels, "[]")+"]"), &design.Labels)
		if err != nil || len(design.Labels) != outputCount {
			return Design{}, fmt.Errorf("its labels %.40q are not %d integers, one for each output", labels, outputCount)
		}
	}
	err := statedict.CheckActivations(layers)
	if err != nil && metadata["hidden_activation"] == "" {
		return Design{}, fmt.Errorf("%w; if there is one, name it in the metadata hidden_activation", err)
	}
	return design, design.Validate()
}

// FoldInputScaling makes a network that was trained on (x − mean) / deviation
// give the same outputs for x itself.
func (n *Network) FoldInputScaling(mean, deviation float64) {
	Theta := n.Theta[1]
	weightSums := matrix.New(Theta.Cols(), 1).AddRowSums(Theta.T())
	n.B[1].AddScaled(-mean/deviation, weightSums)
	Theta.Div(matrix.Scalar(deviation))
}

// foldStatedScaling applies the metadata input_mean and input_std, and resets
// them to the identity, so that the network is not scaled twice if saved again.
func (n *Network) foldStatedScaling() error {
	meanText := n.Metadata["input_mean"]
	deviationText := n.Metadata["input_std"]
	if meanText == "" && deviationText == "" {
		return nil
	}
	mean, meanErr := strconv.ParseFloat(cmp.Or(meanText, "0"), 64)
	deviation, deviationErr := strconv.ParseFloat(cmp.Or(deviationText, "1"), 64)
	n.FoldInputScaling(mean, deviation)
	if meanErr != nil || deviationErr != nil || deviation <= 0 || deviation > math.MaxFloat64 || !n.isFinite() {
		return fmt.Errorf("its input_mean %.20q and input_std %.20q must be finite numbers, with input_std above 0", meanText, deviationText)
	}
	n.Metadata["input_mean"] = "0"
	n.Metadata["input_std"] = "1"
	return nil
}

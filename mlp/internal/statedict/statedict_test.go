package statedict

import (
	"strconv"
	"strings"
	"testing"

	"digitnet/mlp/internal/safetensors"
)

const testMaxLayers = 4

// parseTensors parses a list such as "fc.weight:3x4 fc.bias:3".
func parseTensors(t *testing.T, list string) []*safetensors.Tensor {
	t.Helper()
	var tensors []*safetensors.Tensor
	for field := range strings.FieldsSeq(list) {
		name, shape, _ := strings.Cut(field, ":")
		tensor := &safetensors.Tensor{Name: name}
		for dimension := range strings.SplitSeq(shape, "x") {
			length, err := strconv.ParseInt(dimension, 10, 64)
			if err != nil {
				t.Fatal(err)
			}
			tensor.Shape = append(tensor.Shape, length)
		}
		tensors = append(tensors, tensor)
	}
	return tensors
}

func TestFindLayersOrder(t *testing.T) {
	cases := []struct{ name, tensors, expected string }{
		{"bare Linear", "bias:2 weight:2x9", "weight"},
		{"natural order", "fc10.weight:4x4 fc2.weight:4x4 fc2.bias:4 fc1.weight:4x4", "fc1 fc2 fc10"},
		{"leading zeros", "l10.weight:4x4 l009.weight:4x4", "l009 l10"},
		{"nested modules", "_orig_mod.1.0.weight:4x4 _orig_mod.0.2.weight:4x4", "_orig_mod.0.2 _orig_mod.1.0"},
		{"shapes decide", "hidden.weight:4x4 input.weight:4x9 output.weight:2x4", "input hidden output"},
		{"numbers and shapes decide", "h2.weight:4x4 h1.weight:4x4 in.weight:4x9 head.weight:2x4", "in h1 h2 head"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			layers, err := FindLayers(parseTensors(t, c.tensors), testMaxLayers)
			if err != nil {
				t.Fatalf("FindLayers(%s): %v", c.tensors, err)
			}
			var names []string
			for _, layer := range layers {
				names = append(names, strings.TrimSuffix(layer.Weight.Name, ".weight"))
			}
			if strings.Join(names, " ") != c.expected {
				t.Errorf("FindLayers(%s) = %v, expected [%s]", c.tensors, names, c.expected)
			}
		})
	}
}

func TestFindLayersRefusesOtherArchitectures(t *testing.T) {
	cases := []struct{ name, tensors, expectedError string }{
		{"empty", "", "no tensors"},
		{"convolution", "conv.weight:8x1x3x3 fc.weight:2x8", "convolutions"},
		{"batch norm", "fc.weight:4x9 bn.weight:4 bn.running_mean:4", "batch normalization"},
		{"layer norm", "fc.weight:4x9 norm.weight:4 norm.bias:4", "normalization layers"},
		{"other parameter", "fc.weight:4x9 fc.scale:4", `"fc.scale": not part of a Linear layer`},
		{"bias without weight", "fc.weight:4x9 out.bias:4", `"out.bias": not part of a Linear layer`},
		{"bias shape", "fc.weight:4x9 fc.bias:9", "shape is [9], expected [4]"},
		{"zero dimension", "fc.weight:4x0", "empty"},
		{"shape mismatch", "fc1.weight:4x9 fc2.weight:2x5", `takes 5 inputs, but "fc1.weight" gives 4`},
		{"two heads", "body.weight:4x9 digit.weight:3x4 parity.weight:2x4", "one chain"},
		{"ambiguous", "in.weight:4x9 left.weight:4x4 right.weight:4x4 out.weight:2x4", "number them"},
		{"too many layers", "a.weight:1x1 b.weight:1x1 c.weight:1x1 d.weight:1x1 e.weight:1x1", "limit is 4"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			_, err := FindLayers(parseTensors(t, c.tensors), testMaxLayers)
			if err == nil || !strings.Contains(err.Error(), c.expectedError) {
				t.Errorf("FindLayers(%s): error = %v, expected %q", c.tensors, err, c.expectedError)
			}
		})
	}
}

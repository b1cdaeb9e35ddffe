package cli

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"digitnet/matrix"
	"digitnet/mlp"
	"digitnet/mnist"
)

// scalePixels returns the set's images as a framework's transform would give them.
func scalePixels(set mnist.Set, scaling inputScaling) mlp.Columns {
	X := matrix.FromBytes(set.Images, 255).Clone()
	X.Map(func(x float64) float64 { return (x - scaling.mean) / scaling.deviation }, X)
	return mlp.Columns{X: X, Labels: set.Labels}
}

// trainWithConvention returns a network that was trained under c, and a copy
// of it as mlp.Load returns a file that has no metadata.
func trainWithConvention(t *testing.T, c convention, set mnist.Set) (original, loaded *mlp.Network) {
	t.Helper()
	design := mlp.Design{Inputs: mnist.Side * mnist.Side, Hidden: []int{24, 16}, Labels: set.Classes(), Activation: c.activation, Output: mlp.Softmax}
	original, err := mlp.New(design, 1)
	if err != nil {
		t.Fatal(err)
	}
	settings := mlp.Settings{Epochs: 5, Rate: 0.005, BatchSize: 50, Optimizer: mlp.Adam}
	err = original.Train(t.Context(), scalePixels(set, c.scaling), settings, nil)
	if err != nil {
		t.Fatal(err)
	}
	loaded = original.Clone()
	loaded.Activation = mlp.ReLU
	return original, loaded
}

func loadConventionSample(t *testing.T) mnist.Set {
	t.Helper()
	sample, err := loadBuiltInSample()
	if err != nil {
		t.Fatal(err)
	}
	sample.Labels = slices.Clone(sample.Labels)
	return sample
}

func mustInferConventions(t *testing.T, network *mlp.Network, fallback mnist.Set, expectedMessage string) {
	t.Helper()
	message, err := InferConventions(network, fallback)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(message, expectedMessage) || (message == "") != (expectedMessage == "") {
		t.Fatalf("message = %q, expected %q", message, expectedMessage)
	}
}

func TestInferConventionsReproducesTheOriginalOutputs(t *testing.T) {
	sample := loadConventionSample(t)
	cases := []struct {
		name string
		convention
	}{
		{"default", convention{mlp.ReLU, usualScalings[0]}},
		{"MNIST normalization", convention{mlp.ReLU, usualScalings[1]}},
		{"half normalization", convention{mlp.ReLU, usualScalings[2]}},
		{"tanh", convention{mlp.Tanh, usualScalings[0]}},
		{"sigmoid with MNIST normalization", convention{mlp.Sigmoid, usualScalings[1]}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			original, network := trainWithConvention(t, c.convention, sample)
			mustInferConventions(t, network, mnist.Set{}, "chose "+c.describe(original))
			mustInferConventions(t, network, mnist.Set{}, "")

			var file bytes.Buffer
			network.Metadata = nil // as when training replaces it
			err := network.Save(&file)
			if err != nil {
				t.Fatal(err)
			}
			network, err = mlp.Load(&file)
			if err != nil {
				t.Fatal(err)
			}
			mustInferConventions(t, network, mnist.Set{}, "")

			images, _ := sample.Split(20)
			expected, _ := original.Predict(scalePixels(images, c.scaling))
			actual, err := network.Predict(images)
			if err != nil {
				t.Fatal(err)
			}
			for i := range expected {
				if actual[i].Label != expected[i].Label || math.Abs(actual[i].Confidence-expected[i].Confidence) > 1e-9 {
					t.Errorf("image %d: prediction = %v, expected %v", i, actual[i], expected[i])
				}
			}
		})
	}
}

func TestInferConventionsOnOtherData(t *testing.T) {
	sample := loadConventionSample(t)
	for i, label := range sample.Labels {
		sample.Labels[i] = (label + 1) % 10 // the built-in labels are now all wrong
	}
	_, loaded := trainWithConvention(t, convention{mlp.Tanh, usualScalings[0]}, sample)
	const assumption = "assuming relu with softmax outputs on pixels in 0..1; to settle it, add the metadata hidden_activation, input_mean, input_std"
	cases := []struct {
		name            string
		metadata        map[string]string
		fallback        mnist.Set
		expectedMessage string
	}{
		{"labelled fallback", nil, sample, "chose tanh with softmax outputs on pixels in 0..1"},
		{"unlabelled fallback", nil, mnist.Set{Images: sample.Images}, assumption},
		{"no fallback", nil, mnist.Set{}, assumption},
		{"stated scaling", map[string]string{"input_std": "1"}, sample, "lacks hidden_activation: chose tanh"},
		{"stated activation", map[string]string{"hidden_activation": "relu"}, sample, "input_mean, input_std"},
		{"everything stated", map[string]string{"hidden_activation": "relu", "input_std": "1"}, sample, ""},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			network := loaded.Clone()
			network.Metadata = c.metadata
			mustInferConventions(t, network, c.fallback, c.expectedMessage)
			if c.metadata["hidden_activation"] == "relu" && network.Activation != mlp.ReLU {
				t.Errorf("activation = %s, expected the stated relu", network.Activation)
			}
		})
	}
}

func TestInferConventionsKeepsAnUnderconfidentNetworkUnscaled(t *testing.T) {
	original, network := trainWithConvention(t, convention{mlp.ReLU, usualScalings[0]}, loadConventionSample(t))
	network.Theta[3].Scale(0.2, network.Theta[3])
	network.B[3].Scale(0.2, network.B[3])
	mustInferConventions(t, network, mnist.Set{}, "chose relu with softmax outputs on pixels in 0..1,")
	if !network.Theta[1].EqualApprox(original.Theta[1], 0) {
		t.Error("the first layer changed, expected the original weights")
	}
}

func TestSelectConventionKeepsTheDefaultInATie(t *testing.T) {
	// Without biases, every ReLU network predicts the same for 0..1 and 0..255.
	sample := loadConventionSample(t)
	_, network := trainWithConvention(t, convention{mlp.ReLU, usualScalings[0]}, sample)
	for _, b := range network.B[1:] {
		b.Clear()
	}
	predictions, err := network.Predict(sample)
	if err != nil {
		t.Fatal(err)
	}
	var confidentSet mnist.Set
	for i, prediction := range predictions {
		if prediction.Confidence > 0.9 {
			confidentSet.Images = append(confidentSet.Images, sample.Images[i])
			confidentSet.Labels = append(confidentSet.Labels, prediction.Label)
		}
	}
	candidates, _ := listConventions(network)
	actual, _, _ := selectConvention(network, candidates, confidentSet)
	if actual != candidates[0] {
		t.Errorf("convention = %v, expected %v", actual, candidates[0])
	}
}

// writeStateDict writes network as PyTorch would: as fc1, fc2, …, without metadata.
func writeStateDict(t *testing.T, network *mlp.Network) (path string) {
	t.Helper()
	var entries []string
	var data bytes.Buffer
	addTensor := func(name, shape string, m matrix.Matrix) {
		start := data.Len()
		binary.Write(&data, binary.LittleEndian, m.ToSlice())
		entries = append(entries, fmt.Sprintf(`%q:{"dtype":"F64","shape":[%s],"data_offsets":[%d,%d]}`, name, shape, start, data.Len()))
	}
	for l := 1; l < len(network.Theta); l++ {
		W := network.Theta[l].T()
		addTensor(fmt.Sprintf("fc%d.weight", l), fmt.Sprintf("%d,%d", W.Rows(), W.Cols()), W)
		addTensor(fmt.Sprintf("fc%d.bias", l), fmt.Sprint(W.Rows()), network.B[l])
	}
	header := "{" + strings.Join(entries, ",") + "}"
	path = filepath.Join(t.TempDir(), "torch.safetensors")
	err := os.WriteFile(path, slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), data.Bytes()), 0o666)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEveryCommandInfersConventions(t *testing.T) {
	sample := loadConventionSample(t)
	c := convention{mlp.Tanh, usualScalings[2]}
	original, _ := trainWithConvention(t, c, sample)
	modelPath := writeStateDict(t, original)
	dataPath := filepath.Join(t.TempDir(), "image.csv")
	row := strings.ReplaceAll(strings.Trim(fmt.Sprint(sample.Images[0]), "[]"), " ", ",")
	err := os.WriteFile(dataPath, fmt.Appendf(nil, "%d,%s\n", sample.Labels[0], row), 0o666)
	if err != nil {
		t.Fatal(err)
	}
	loadExperiment := func(options Options, console Console) error {
		_, err := LoadExperiment(options, console)
		return err
	}
	cases := []struct {
		args       []string
		runCommand func(Options, Console) error
	}{
		{[]string{"train", "-load", modelPath, "-epochs", "0"}, loadExperiment},
		{[]string{"eval", "-load", modelPath, dataPath}, Evaluate},
		{[]string{"predict", "-load", modelPath, dataPath}, Predict},
	}
	for _, testCase := range cases {
		t.Run(testCase.args[0], func(t *testing.T) {
			options, err := ParseOptions(testCase.args)
			if err != nil {
				t.Fatal(err)
			}
			var stdout, stderr strings.Builder
			err = testCase.runCommand(options, Console{Stdout: &stdout, Stderr: &stderr})
			if err != nil {
				t.Fatal(err)
			}
			expected := "chose " + c.describe(original)
			if !strings.Contains(stderr.String(), expected) {
				t.Errorf("%v: standard error = %q, expected %q", testCase.args, stderr.String(), expected)
			}
		})
	}
}

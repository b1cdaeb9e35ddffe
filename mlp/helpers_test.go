package mlp

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"digitnet/matrix"
)

type architecture struct{ hidden, output Activation }

var architectures = []architecture{{Sigmoid, Sigmoid}, {ReLU, Softmax}, {Tanh, Softmax}, {ReLU, Sigmoid}}

// newTestNetwork returns a network with the given layer sizes, and random
// examples whose label is the index of the largest of the first inputs.
func newTestNetwork(t testing.TB, a architecture, exampleCount int, sizes ...int) (*Network, Columns) {
	t.Helper()
	design := Design{Inputs: sizes[0], Hidden: sizes[1 : len(sizes)-1], Activation: a.hidden, Output: a.output}
	for label := range sizes[len(sizes)-1] {
		design.Labels = append(design.Labels, label)
	}
	n, err := New(design, 1)
	if err != nil {
		t.Fatal(err)
	}
	dataset := Columns{X: matrix.New(n.Inputs, exampleCount), Labels: make([]int, exampleCount)}
	fillNormal(dataset.X, 1, rand.New(rand.NewPCG(2, 3)))
	for i := range exampleCount {
		for k := range min(n.Inputs, len(n.Labels)) {
			if dataset.X.At(k, i) > dataset.X.At(dataset.Labels[i], i) {
				dataset.Labels[i] = k
			}
		}
	}
	return n, dataset
}

func mustTrain(t *testing.T, n *Network, dataset Dataset, settings Settings) *Network {
	t.Helper()
	err := n.Train(t.Context(), dataset, settings, nil)
	if err != nil {
		t.Fatalf("Train with %+v: %v", settings, err)
	}
	return n
}

func mustSave(t testing.TB, n *Network) []byte {
	t.Helper()
	var file bytes.Buffer
	err := n.Save(&file)
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

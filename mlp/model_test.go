package mlp

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"digitnet/matrix"
)

func mustLoad(t *testing.T, file []byte) *Network {
	t.Helper()
	n, err := Load(bytes.NewReader(file))
	if err != nil {
		t.Fatalf("Load: %v", err)
	}
	return n
}

func TestSaveAndLoadRoundTrip(t *testing.T) {
	for _, a := range architectures {
		t.Run(fmt.Sprint(a), func(t *testing.T) {
			n, _ := newTestNetwork(t, a, 1, 5, 2, 3, 4, 5, 6, 7, 3) // enough layers for 10.weight
			n.InitStandardNormal(4)
			n.Labels = []int{-4, 26, 7}
			n.Metadata = map[string]string{"note": `"<é>"`, "file": "latin\xe9.csv"}
			loaded := mustLoad(t, mustSave(t, n))
			if !reflect.DeepEqual(loaded.Design, n.Design) {
				t.Errorf("design = %v, expected %v", loaded.Design, n.Design)
			}
			if !bytes.Equal(mustSave(t, loaded), mustSave(t, n)) {
				t.Error("the loaded network saves different bytes")
			}
		})
	}
}

func TestTrainingResumesExactly(t *testing.T) {
	n, dataset := newTestNetwork(t, architectures[0], 100, 5, 4, 3)
	settings := Settings{Epochs: 10, Rate: 0.9, Lambda: 3}
	checkpoint := mustSave(t, mustTrain(t, n.Clone(), dataset, settings))
	resumed := mustTrain(t, mustLoad(t, checkpoint), dataset, settings)
	settings.Epochs = 20
	expected := mustTrain(t, n, dataset, settings)
	if !bytes.Equal(mustSave(t, resumed), mustSave(t, expected)) {
		t.Error("10 epochs and 10 more differ from 20 epochs")
	}
}

// Every later release must open this file. Never regenerate it.
func TestFormatVersion1(t *testing.T) {
	file, err := os.ReadFile("testdata/version1.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	n := mustLoad(t, file)
	actual := fmt.Sprintf("%v %s %g %g", n.Design, n.Metadata["recipe"], listElements(n.Theta), listElements(n.B))
	expected := "{2 [3] [4 9] sigmoid softmax} tuned [[1 2 3 4 5 6] [-1 -2 -3 -4 -5 -6]] [[0.1 0.2 0.3] [0.5 -0.5]]"
	if actual != expected {
		t.Errorf("loaded %s, expected %s", actual, expected)
	}
	if !bytes.Equal(mustSave(t, n), file) {
		t.Error("Save does not reproduce the file's bytes")
	}
}

func listElements(parameters []matrix.Matrix) [][]float64 {
	var elements [][]float64
	for _, parameter := range parameters[1:] {
		elements = append(elements, parameter.ToSlice())
	}
	return elements
}

// newPyTorchFile returns a 2-1-2 network in F32, whose last layer has no bias.
// Pairs of old and new strings edit its header.
func newPyTorchFile(metadata string, replacements ...string) []byte {
	header := strings.NewReplacer(replacements...).Replace(`{"__metadata__":{` + metadata + `},
		"10.weight":{"dtype":"F32","shape":[2,1],"data_offsets":[0,8]},
		"2.bias":{"dtype":"F32","shape":[1],"data_offsets":[16,20]},
		"2.weight":{"dtype":"F32","shape":[1,2],"data_offsets":[8,16]}}`)
	var file bytes.Buffer
	binary.Write(&file, binary.LittleEndian, uint64(len(header)))
	file.WriteString(header)
	binary.Write(&file, binary.LittleEndian, []float32{1, 2, 3, 4, 5})
	return file.Bytes()
}

func TestLoadPyTorchFile(t *testing.T) {
	cases := []struct {
		name     string
		file     []byte
		expected string
	}{
		{"no metadata", newPyTorchFile(""), "{2 [1] [0 1] relu softmax} [[3 4] [1 2]] [[5] [0 0]]"},
		{"stated activation", newPyTorchFile(`"hidden_activation":"Tanh"`, "10.", "3."), "{2 [1] [0 1] tanh softmax} [[3 4] [1 2]] [[5] [0 0]]"},
		{"stated scaling", newPyTorchFile(`"input_mean":"0.25","input_std":"0.5"`), "{2 [1] [0 1] relu softmax} [[6 8] [1 2]] [[1.5] [0 0]]"},
		{"stated mean only", newPyTorchFile(`"input_mean":"1"`), "{2 [1] [0 1] relu softmax} [[3 4] [1 2]] [[-2] [0 0]]"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			n := mustLoad(t, c.file)
			for saveCount := range 2 {
				actual := fmt.Sprintf("%v %g %g", n.Design, listElements(n.Theta), listElements(n.B))
				if actual != c.expected {
					t.Errorf("after %d saves: loaded %s, expected %s", saveCount, actual, c.expected)
				}
				n = mustLoad(t, mustSave(t, n))
			}
		})
	}
}

func TestLoadRefusesInvalidModels(t *testing.T) {
	cases := []struct {
		name          string
		file          []byte
		expectedError string
	}{
		{"newer format", newPyTorchFile(`"format_version":"2"`), `version is "2"`},
		{"unknown activation", newPyTorchFile(`"hidden_activation":"unknown"`), `"unknown" is not an activation`},
		{"label count", newPyTorchFile(`"labels":"1,2,3"`), "are not 2 integers"},
		{"zero deviation", newPyTorchFile(`"input_std":"0"`), "input_std above 0"},
		{"mean is text", newPyTorchFile(`"input_mean":"half"`), `input_mean "half"`},
		{"mean is NaN", newPyTorchFile(`"input_mean":"NaN"`), `input_mean "NaN"`},
		{"adjacent Linear layers", newPyTorchFile("", "10.", "3."), "no activation before it"},
		{"too many weights", newPyTorchFile("", "[1,2]", "[1,2000000000]"), "too large"},
		{"too many outputs", newPyTorchFile("", "[2,1]", "[2000000000,1]"), "too large"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			_, err := Load(bytes.NewReader(c.file))
			if err == nil || !strings.Contains(err.Error(), c.expectedError) {
				t.Errorf("error = %v, expected %q", err, c.expectedError)
			}
		})
	}
}

func TestSaveRefusesNonFiniteWeights(t *testing.T) {
	for _, bias := range []float64{math.NaN(), math.Inf(-1)} {
		n, _ := newTestNetwork(t, architectures[0], 1, 3, 4, 2)
		n.B[2].Set(1, 0, bias)
		err := n.Save(io.Discard)
		if err == nil {
			t.Errorf("Save accepted a bias of %v, expected an error", bias)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(newPyTorchFile(""))
	f.Add(newPyTorchFile(`"labels":"4,9","input_std":"0.5"`, "10.", "head.", "2.", "input."))
	f.Fuzz(func(t *testing.T, file []byte) {
		n, err := Load(bytes.NewReader(file))
		if err != nil {
			return
		}
		reloaded := mustLoad(t, mustSave(t, n))
		if !reflect.DeepEqual(listElements(reloaded.Theta), listElements(n.Theta)) {
			t.Errorf("weights after Save and Load = %v, expected %v", reloaded.Theta, n.Theta)
		}
		_, err = reloaded.ComputeActivations(matrix.New(n.Inputs, 1))
		if err != nil {
			t.Errorf("the loaded network does not run: %v", err)
		}
	})
}

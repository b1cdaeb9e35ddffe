package mlp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"digitnet/matrix"
)

func TestEveryArchitectureLearns(t *testing.T) {
	for _, a := range architectures {
		t.Run(fmt.Sprint(a), func(t *testing.T) {
			n, dataset := newTestNetwork(t, a, 600, 5, 12, 3)
			mustTrain(t, n, dataset, Settings{Epochs: 20, Rate: 0.1, BatchSize: 32, Momentum: 0.9, LinearRateDecay: true})
			accuracy, err := n.Accuracy(dataset)
			if err != nil || accuracy < 0.95 {
				t.Errorf("Accuracy = %v, %v; expected at least 0.95", accuracy, err)
			}
		})
	}
}

func TestSameBitsOnAnyNumberOfCores(t *testing.T) {
	cases := []struct {
		name     string
		settings Settings
	}{
		{"full batch", Settings{Epochs: 2, Rate: 0.1, Lambda: 1}},
		{"one shard", Settings{Epochs: 2, Rate: 0.1, BatchSize: 200, Momentum: 0.5}},
		{"several shards", Settings{Epochs: 2, Rate: 0.1, BatchSize: 700}},
		{"shuffled workers", Settings{Epochs: 2, Rate: 0.1, BatchSize: 2100}},
		{"Adam", Settings{Epochs: 2, Rate: 0.01, BatchSize: 200, Optimizer: Adam}},
		{"squared error", Settings{Epochs: 2, Rate: 0.1, Loss: SquaredError}},
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			trainOn := func(coreCount int) []byte {
				runtime.GOMAXPROCS(coreCount)
				n, dataset := newTestNetwork(t, architecture{ReLU, Sigmoid}, 2500, 40, 90, 7)
				return mustSave(t, mustTrain(t, n, dataset, c.settings))
			}
			expected := trainOn(1)
			for _, coreCount := range []int{2, 3, 64} {
				if !bytes.Equal(trainOn(coreCount), expected) {
					t.Errorf("the weights on %d cores differ from those on 1", coreCount)
				}
			}
		})
	}
}

// Each rule is written a second time, for one number, with its state v and s.
func TestOptimizersFollowTheirFormulas(t *testing.T) {
	type state struct{ v, s float64 }
	cases := []struct {
		name         string
		settings     Settings
		getDecrement func(x *state, g, t float64) float64
	}{
		{
			name:     "momentum with rate decay",
			settings: Settings{Epochs: 4, Rate: 0.6, Lambda: 2, Momentum: 0.8, LinearRateDecay: true},
			getDecrement: func(x *state, g, t float64) float64 {
				x.v = 0.8*x.v + g
				return 0.6 * (1 - (t-1)/4) * x.v
			},
		},
		{
			name:     "Adam",
			settings: Settings{Epochs: 4, Rate: 0.01, Lambda: 2, Optimizer: Adam},
			getDecrement: func(x *state, g, t float64) float64 {
				x.v = 0.9*x.v + 0.1*g
				x.s = 0.999*x.s + 0.001*g*g
				vHat := x.v / (1 - math.Pow(0.9, t))
				sHat := x.s / (1 - math.Pow(0.999, t))
				return 0.01 * vHat / (math.Sqrt(sHat) + 1e-8)
			},
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			actual, dataset := newTestNetwork(t, architectures[0], 10, 3, 2)
			expected := actual.Clone()
			var states [4][2]state
			for step := range c.settings.Epochs {
				gradients, err := expected.ComputeGradients(dataset, CrossEntropy, c.settings.Lambda)
				if err != nil {
					t.Fatal(err)
				}
				Theta, b := expected.Theta[1], expected.B[1]
				for j := range 2 {
					for i := range 3 {
						Theta.Set(i, j, Theta.At(i, j)-c.getDecrement(&states[i][j], gradients.Theta[1].At(i, j), float64(step+1)))
					}
					b.Set(j, 0, b.At(j, 0)-c.getDecrement(&states[3][j], gradients.B[1].At(j, 0), float64(step+1)))
				}
			}
			mustTrain(t, actual, dataset, c.settings)
			if !actual.Theta[1].EqualApprox(expected.Theta[1], 1e-13) {
				t.Errorf("Theta1 is\n%.15f\nexpected\n%.15f", actual.Theta[1], expected.Theta[1])
			}
		})
	}
}

func TestEvaluatorFollowsTheWeights(t *testing.T) {
	n, dataset := newTestNetwork(t, architectures[0], 2500, 4, 5, 3)
	evaluator, err := n.NewEvaluator(dataset, SquaredError)
	if err != nil {
		t.Fatal(err)
	}
	for round := range 2 {
		score, err := evaluator.Evaluate()
		if err != nil {
			t.Fatal(err)
		}
		accuracy, err := n.Accuracy(dataset)
		if err != nil || accuracy != score.Accuracy {
			t.Errorf("round %d: Accuracy = %v, %v; expected the score's %v", round, accuracy, err, score.Accuracy)
		}
		err = n.Train(t.Context(), dataset, Settings{Epochs: 1, Rate: 5, Loss: SquaredError}, func(_ int, J float64) {
			if !(math.Abs(J-score.Cost) < 1e-12) {
				t.Errorf("round %d: the score's cost is %v, expected training's %v", round, score.Cost, J)
			}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestDivergenceEndsTheRun(t *testing.T) {
	n, dataset := newTestNetwork(t, architectures[1], 50, 4, 5, 3)
	err := n.Train(t.Context(), dataset, Settings{Epochs: 100, Rate: 1000, Lambda: 1e6}, func(epoch int, cost float64) {
		if math.IsNaN(cost) || math.IsInf(cost, 0) {
			t.Errorf("epoch %d ended with the cost %v", epoch, cost)
		}
	})
	if !errors.Is(err, ErrDiverged) {
		t.Errorf("Train = %v, expected ErrDiverged", err)
	}
}

func TestCancellingKeepsTheLastWholeStep(t *testing.T) {
	n, dataset := newTestNetwork(t, architectures[0], 50, 4, 5, 3)
	expected := mustTrain(t, n.Clone(), dataset, Settings{Epochs: 3, Rate: 1})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := n.Train(ctx, dataset, Settings{Epochs: 100, Rate: 1}, func(epoch int, _ float64) {
		if epoch == 3 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("Train = %v, expected context.Canceled", err)
	}
	if !bytes.Equal(mustSave(t, n), mustSave(t, expected)) {
		t.Error("the weights differ from those after 3 epochs")
	}
}

func TestCloneSharesNothing(t *testing.T) {
	n, _ := newTestNetwork(t, architectures[0], 1, 2, 3, 2)
	n.Metadata = map[string]string{"key": "value"}
	before := fmt.Sprint(*n)
	clone := n.Clone()
	if fmt.Sprint(*clone) != before {
		t.Errorf("the clone is %v, expected %v", *clone, before)
	}
	clone.Hidden[0] = 9
	clone.Labels[0] = 9
	clone.Metadata["key"] = "changed"
	clone.Theta[1].Clear()
	if fmt.Sprint(*n) != before {
		t.Errorf("the original became %v, expected %v", *n, before)
	}
}

func TestInvalidInputIsAnError(t *testing.T) {
	n, dataset := newTestNetwork(t, architectures[1], 2, 4, 5, 3)
	trainOn := func(dataset Dataset) error { return n.Train(t.Context(), dataset, Settings{Epochs: 1, Rate: 1}, nil) }
	trainWith := func(settings Settings) error { return n.Train(t.Context(), dataset, settings, nil) }
	createWith := func(change func(*Design)) error {
		design := n.Design
		change(&design)
		_, err := New(design, 1)
		return err
	}
	_, predictErr := n.Predict(Columns{X: matrix.New(9, 2)})
	_, activationsErr := n.ComputeActivations(matrix.New(8, 1))
	_, accuracyErr := n.Accuracy(Columns{X: dataset.X})
	broken := n.Clone()
	broken.B[2].Set(1, 0, math.NaN())
	_, nanErr := broken.Predict(dataset)

	cases := []struct {
		name     string
		err      error
		expected string
	}{
		{"NaN weight", nanErr, "is not a number"},
		{"input size in training", trainOn(Columns{matrix.New(3, 2), dataset.Labels}), "takes 4 inputs, but a batch of 2 examples is 3×2"},
		{"input size in prediction", predictErr, "is 9×2"},
		{"input size in activations", activationsErr, "not 8"},
		{"too few labels", trainOn(Columns{dataset.X, []int{0}}), "2 examples but 1 labels"},
		{"no labels", accuracyErr, "2 examples but 0 labels"},
		{"unknown label", trainOn(Columns{dataset.X, []int{0, 7}}), "the label 7"},
		{"no examples", trainOn(Columns{}), "no examples"},
		{"no rate", trainWith(Settings{Epochs: 1}), "rate must be"},
		{"momentum of 1", trainWith(Settings{Rate: 1, Momentum: 1}), "momentum must be"},
		{"Adam with momentum", trainWith(Settings{Rate: 1, Momentum: 0.5, Optimizer: Adam}), "adam has its own"},
		{"unknown optimizer", trainWith(Settings{Rate: 1, Optimizer: "x"}), "optimizer must be"},
		{"unknown loss", trainWith(Settings{Rate: 1, Loss: "x"}), "loss must be"},
		{"squared error of softmax", trainWith(Settings{Rate: 1, Loss: SquaredError}), "softmax outputs"},
		{"empty layer", createWith(func(d *Design) { d.Hidden = []int{0} }), "at least 1 unit"},
		{"huge layers", createWith(func(d *Design) { d.Hidden = []int{math.MaxInt, math.MaxInt} }), "too large"},
		{"repeated label", createWith(func(d *Design) { d.Labels = []int{1, 1} }), "same label"},
		{"no classes", createWith(func(d *Design) { d.Labels = nil }), "at least 2 classes"},
		{"hidden softmax", createWith(func(d *Design) { d.Activation = Softmax }), "activation for hidden"},
		{"ReLU output", createWith(func(d *Design) { d.Output = ReLU }), "activation for the output"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if c.err == nil || !strings.Contains(c.err.Error(), c.expected) {
				t.Errorf("the error is %v, expected one with %q", c.err, c.expected)
			}
		})
	}
}

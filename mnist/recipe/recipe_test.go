package recipe

import (
	"fmt"
	"maps"
	"testing"
)

func TestTutorialRecipesAreAsDocumented(t *testing.T) {
	cases := []struct{ name, expected string }{
		{"sigmoid", "[25] 1500 0.9 3 0"},
		{"published", "[25] 1500 0.9 3 0"},
		{"relu", "[10] 500 0.3 0 0"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			r, _ := Get(c.name)
			actual := fmt.Sprint(r.Hidden, r.Epochs, r.Rate, r.Lambda, r.BatchSize)
			if actual != c.expected {
				t.Errorf("hidden, epochs, rate, lambda and batch are %s, expected %s", actual, c.expected)
			}
		})
	}
}

func TestChangeOfOptimizerResetsRateAndMomentum(t *testing.T) {
	type settings = map[string]string
	cases := []struct {
		name                           string
		first, second                  settings
		expectedRate, expectedMomentum float64
	}{
		{"to adam", settings{"optimizer": "sgd", "momentum": "0.9"}, settings{"optimizer": "adam"}, 0.001, 0},
		{"to adam with a rate", settings{"optimizer": "sgd"}, settings{"optimizer": "adam", "rate": "0.02"}, 0.02, 0},
		{"to sgd", settings{"optimizer": "adam"}, settings{"optimizer": "sgd"}, 0.1, 0},
		{"unchanged", settings{"optimizer": "sgd", "rate": "2", "momentum": "0.5"}, settings{"optimizer": "sgd"}, 2, 0.5},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			r, _ := Get("tuned")
			r = mustApply(t, mustApply(t, r, c.first), c.second)
			if r.Rate != c.expectedRate || r.Momentum != c.expectedMomentum {
				t.Errorf("rate %v and momentum %v, expected %v and %v", r.Rate, r.Momentum, c.expectedRate, c.expectedMomentum)
			}
		})
	}
}

func TestMetadataRoundTrip(t *testing.T) {
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) {
			r, _ := Get(name)
			r = mustApply(t, r, map[string]string{"hidden": "3", "optimizer": "adam", "rate": "0.004", "seed": "7"})
			network, err := r.NewNetwork([]int{0, 1})
			if err != nil {
				t.Fatal(err)
			}
			network.Metadata = r.Metadata()
			restored, err := FromModel(network)
			if err != nil || !maps.Equal(restored.Metadata(), r.Metadata()) {
				t.Errorf("restored %v with error %v, expected %v", restored.Metadata(), err, r.Metadata())
			}
		})
	}
}

func mustApply(t *testing.T, r Recipe, settings map[string]string) Recipe {
	t.Helper()
	r, err := r.With(settings)
	if err != nil {
		t.Fatalf("With(%v): %v", settings, err)
	}
	return r
}

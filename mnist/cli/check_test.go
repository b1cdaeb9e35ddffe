package cli

import (
	"math"
	"strings"
	"testing"

	"digitnet/mlp/gradcheck"
	"digitnet/mnist/recipe"
)

func TestCheckNamesEachNetwork(t *testing.T) {
	w := newWorkspace(t)
	cases := []struct {
		line, expectedHeading string
		expectedCount         int
	}{
		{"check", "recipe relu: 784 inputs, hidden 10 (relu)", 8},
		{"check -activation tanh -loss squared-error -hidden 7,5", "hidden 7,5 (tanh)", 6},
	}
	for _, c := range cases {
		w.runCase(c.line, func(w workspace) {
			stdout := w.runCommand(c.line, 0, "")
			if !strings.Contains(stdout, c.expectedHeading) || strings.Count(stdout, " ok\n") != c.expectedCount {
				w.Errorf("standard output is %q, expected %q and %d times ok", stdout, c.expectedHeading, c.expectedCount)
			}
		})
	}
}

func TestCheckFailsOnAWrongGradient(t *testing.T) {
	r, _ := recipe.Get("relu")
	for _, relativeError := range []float64{2 * gradcheck.Tolerance, math.NaN()} {
		var output strings.Builder
		err := printCheckResults(&output, r, []gradcheck.Result{{Name: "Theta1", RelativeError: relativeError}, {Name: "b1"}})
		status := Console{Stderr: &output}.ReportError(err)
		if status != 1 || strings.Count(output.String(), "FAIL") != 1 {
			t.Errorf("error %v: status %d and %q, expected 1 and one FAIL", relativeError, status, &output)
		}
	}
}

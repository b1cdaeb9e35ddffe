package matrix

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"digitnet/matrix/internal/kernel"
)

// runOnEveryISA runs a test once for each set of kernels that this machine has.
func runOnEveryISA(t *testing.T, test func(t *testing.T, random *rand.Rand)) {
	original := kernel.Active
	defer func() { kernel.Active = original }()
	for _, isa := range kernel.Supported {
		kernel.Active = isa
		t.Run(isa.Name, func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

// canary is a NaN with a payload. Reading it spoils a result, and overwriting it shows.
const canary = 0x7ff8_dead_beef_0001

// A guardedMatrix holds small integers, whose sums are exact in any order, and
// is surrounded by canaries.
type guardedMatrix struct {
	Matrix
	storage []float64
}

func newGuarded(random *rand.Rand, rows, cols int, transposed bool) guardedMatrix {
	if transposed {
		g := newGuarded(random, cols, rows, false)
		return guardedMatrix{g.T(), g.storage}
	}
	margin := random.IntN(2) // without side margins, a thin matrix is contiguous
	outer := New(rows+2, cols+2*margin)
	for i := range outer.view.Data {
		outer.view.Data[i] = math.Float64frombits(canary)
	}
	inner := outer.RowRange(1, rows+1).ColRange(margin, cols+margin)
	inner.Map(func(float64) float64 { return float64(random.IntN(17) - 8) }, zero)
	return guardedMatrix{inner, outer.view.Data}
}

func (g guardedMatrix) assertCanariesIntact(t *testing.T, operation string) {
	t.Helper()
	count := 0
	for _, x := range g.storage {
		if math.Float64bits(x) == canary {
			count++
		}
	}
	expected := len(g.storage) - g.Rows()*g.Cols()
	if count != expected {
		t.Fatalf("%s left %d canaries around its destination, expected %d", operation, count, expected)
	}
}

func newNormal(random *rand.Rand, rows, cols int) Matrix {
	return New(rows, cols).Map(func(float64) float64 { return random.NormFloat64() }, zero)
}

// assertEqual compares exactly, except that NaN equals NaN.
func assertEqual(t *testing.T, name string, actual, expected Matrix) {
	t.Helper()
	if actual.shape() != expected.shape() {
		t.Fatalf("%s is %v, expected %v", name, actual.shape(), expected.shape())
	}
	for i := range expected.Rows() {
		for j := range expected.Cols() {
			x, y := actual.At(i, j), expected.At(i, j)
			if x != y && !(math.IsNaN(x) && math.IsNaN(y)) {
				t.Fatalf("%s: element (%d, %d) is %v, expected %v", name, i, j, x, y)
			}
		}
	}
}

func assertPanics(t *testing.T, expected string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		actual := fmt.Sprint(recover())
		if !strings.Contains(actual, expected) {
			t.Errorf("the panic is %q, expected one with %q", actual, expected)
		}
	}()
	f()
}

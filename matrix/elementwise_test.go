package matrix

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

// applyByDefinition applies f to each pair of elements, broadcasting b.
func applyByDefinition(f func(a, b float64) float64, a, b Matrix) Matrix {
	result := New(a.Rows(), a.Cols())
	for i := range a.Rows() {
		for j := range a.Cols() {
			result.Set(i, j, f(a.At(i, j), b.At(i%b.Rows(), j%b.Cols())))
		}
	}
	return result
}

func TestElementwise(t *testing.T) {
	cases := []struct {
		name       string
		operation  func(m, b Matrix) Matrix
		definition func(a, b float64) float64
	}{
		{"Copy", Matrix.Copy, func(_, b float64) float64 { return b }},
		{"Add", Matrix.Add, func(a, b float64) float64 { return a + b }},
		{"AddScaled", func(m, b Matrix) Matrix { return m.AddScaled(-3, b) }, func(a, b float64) float64 { return a - 3*b }},
		{"Hadamard", Matrix.Hadamard, func(a, b float64) float64 { return a * b }},
		{"Div", Matrix.Div, func(a, b float64) float64 { return a / b }},
		{"Reciprocal", func(m, _ Matrix) Matrix { return m.Reciprocal() }, func(a, _ float64) float64 { return 1 / a }},
		{"DivByRoot", func(m, b Matrix) Matrix { return m.DivByRoot(m, 2, b, 3) }, func(a, b float64) float64 { return a / (math.Sqrt(2*b) + 3) }},
		{"CombineSquare", func(m, b Matrix) Matrix { return m.CombineSquare(2, m, -5, b) }, func(a, b float64) float64 { return 2*a - 5*b*b }},
		{"Scale", func(m, b Matrix) Matrix { return m.Scale(3, b) }, func(_, b float64) float64 { return 3 * b }},
		{"Sub", func(m, b Matrix) Matrix { return m.Sub(b, m) }, func(a, b float64) float64 { return b - a }},
		{"Combine", func(m, b Matrix) Matrix { return m.Combine(2, m, -5, b) }, func(a, b float64) float64 { return 2*a - 5*b }},
		{"Max", func(m, b Matrix) Matrix { return m.Max(m, b) }, math.Max},
		{"Max, swapped", func(m, b Matrix) Matrix { return m.Max(b, m) }, math.Max},
		{"Greater", func(m, b Matrix) Matrix { return m.Greater(m, b) }, func(a, b float64) float64 {
			if a > b {
				return 1
			}
			return 0
		}},
	}
	runOnEveryISA(t, func(t *testing.T, random *rand.Rand) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				for trial := range 200 {
					rows, cols := 1+random.IntN(10), 1+random.IntN(40)
					if trial == 0 {
						rows, cols = 261, 259 // enough to share among cores
					}
					m := newGuarded(random, rows, cols, trial&1 != 0)
					m.Set(random.IntN(rows), random.IntN(cols), math.NaN())
					bRows := []int{rows, 1}[trial>>1&1]
					bCols := []int{cols, 1}[trial>>2&1]
					b := newGuarded(random, bRows, bCols, trial&8 != 0).Matrix
					expected := applyByDefinition(c.definition, m.Matrix, b)
					name := fmt.Sprintf("trial %d, of %v and %v", trial, m.shape(), b.shape())
					assertEqual(t, name, c.operation(m.Matrix, b), expected)
					m.assertCanariesIntact(t, name)
				}
			})
		}
	})
}

func TestAnOperandMayOverlapItsDestination(t *testing.T) {
	m := FromRows([]float64{1, 2}, []float64{3, 4})
	assertEqual(t, "m + mᵀ", m.Add(m.T()), FromRows([]float64{2, 5}, []float64{5, 8}))
	assertEqual(t, "m − its first row", m.Sub(m, m.RowRange(0, 1)), FromRows([]float64{0, 0}, []float64{3, 3}))
}

func TestDivByOnePlusExp(t *testing.T) {
	runOnEveryISA(t, func(t *testing.T, random *rand.Rand) {
		for trial := range 64 {
			rows, cols := 1+random.IntN(10), 1+random.IntN(40)
			m := newGuarded(random, rows, cols, trial&1 != 0)
			a := newNormal(random, []int{rows, 1}[trial>>1&1], []int{cols, 1}[trial>>2&1])
			b := newNormal(random, []int{rows, 1}[trial>>3&1], []int{cols, 1}[trial>>4&1])
			beta := []float64{-1, 300}[trial>>5]
			definition := func(a, b float64) float64 { return a / (1 + math.Exp(beta*b)) }
			expected := applyByDefinition(definition, New(rows, cols).Copy(a), b)
			name := fmt.Sprintf("trial %d, of %v and %v", trial, a.shape(), b.shape())
			assertWithinRounding(t, name, m.DivByOnePlusExp(a, beta, b), expected)
			m.assertCanariesIntact(t, name)
		}
		z := FromRows([]float64{0, 40, -800, 1e9, -1e9, math.Inf(1), math.Inf(-1), math.NaN()})
		expected := FromRows([]float64{0.5, 1, 0, 1, 0, 1, 0, math.NaN()})
		assertEqual(t, "the sigmoid of 0 and of extremes", z.DivByOnePlusExp(one, -1, z), expected)
	})
}

func TestExp(t *testing.T) {
	runOnEveryISA(t, func(t *testing.T, random *rand.Rand) {
		inputs := []float64{0, 1e-300, 709, 709.9, 1e9, -707, -708.3, -745, -1e9, math.Inf(1), math.Inf(-1), math.NaN()}
		for range 5000 {
			inputs = append(inputs, random.NormFloat64(), 1400*random.Float64()-700)
		}
		x := FromRows(inputs)
		expected := x.Clone().Map(math.Exp, x)
		assertWithinRounding(t, "Exp", x.Exp(), expected)
	})
}

// assertWithinRounding allows a relative error of 1e-15, and tiny results to be flushed to 0.
func assertWithinRounding(t *testing.T, name string, actual, expected Matrix) {
	t.Helper()
	for i := range expected.Rows() {
		for j := range expected.Cols() {
			a, e := actual.At(i, j), expected.At(i, j)
			isClose := a == e || !math.IsInf(e, 0) && math.Abs(a-e) <= 1e-15*math.Abs(e)+1e-307
			if !isClose && !(math.IsNaN(a) && math.IsNaN(e)) {
				t.Errorf("%s: element (%d, %d) is %v, expected %v", name, i, j, a, e)
			}
		}
	}
}

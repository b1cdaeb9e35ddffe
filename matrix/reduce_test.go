package matrix

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestReductions(t *testing.T) {
	runOnEveryISA(t, func(t *testing.T, random *rand.Rand) {
		for trial := range 300 {
			rows, cols := random.IntN(10), random.IntN(80)
			a := newGuarded(random, rows, cols, trial&1 != 0).Matrix
			b := newGuarded(random, rows, cols, trial&2 != 0).Matrix
			column := newGuarded(random, rows, 1, trial&4 != 0)
			row := newGuarded(random, 1, cols, trial&4 != 0)

			var sum, dot float64
			rowSums := column.Clone()
			colSums := New(1, cols)
			colMaxima := New(1, cols).Copy(negativeInfinity)
			for i := range rows {
				for j := range cols {
					x := a.At(i, j)
					sum += x
					dot += x * b.At(i, j)
					rowSums.Set(i, 0, rowSums.At(i, 0)+x)
					colSums.Set(0, j, colSums.At(0, j)+x)
					colMaxima.Set(0, j, max(colMaxima.At(0, j), x))
				}
			}
			name := fmt.Sprintf(" of %v in trial %d", a.shape(), trial)
			assertEqual(t, "Sum"+name, Scalar(a.Sum()), Scalar(sum))
			assertEqual(t, "Dot"+name, Scalar(a.Dot(b)), Scalar(dot))
			assertEqual(t, "AddRowSums"+name, column.AddRowSums(a), rowSums)
			assertEqual(t, "ColSums"+name, row.ColSums(a), colSums)
			assertEqual(t, "ColMaxima"+name, row.ColMaxima(a), colMaxima)
			assertEqual(t, "SubColMaxima"+name, b.SubColMaxima(a), New(rows, cols).Sub(a, colMaxima))
			assertEqual(t, "DivByColSums"+name, b.Copy(a).DivByColSums(), a.Clone().Div(colSums))
			column.assertCanariesIntact(t, "AddRowSums"+name)
			row.assertCanariesIntact(t, "ColSums"+name)
		}
	})
}

func TestSumLogInvertsExp(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, scale := range []float64{1, 150} {
		m := newNormal(random, 30, 41)
		expected := m.Scale(scale, m).Sum()
		actual := m.Exp().SumLog()
		if !(math.Abs(actual-expected) < 1e-9) {
			t.Errorf("SumLog at scale %v = %v, expected %v", scale, actual, expected)
		}
	}
	actual := FromRows([]float64{-2, -3, -4, -5, 1, 1, 1, 1}).SumLog()
	if !math.IsNaN(actual) {
		t.Errorf("SumLog of negative numbers = %v, expected NaN", actual)
	}
}

func TestSumLogOfProbabilities(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	cases := []struct {
		name     string
		elements []float64
	}{
		{"a product that underflows", []float64{1e-200, 1e-200, 1, 1, 0.5}},
		{"a product that is subnormal on the way", []float64{1e-160, 1e-160, 1e150, 1e150}},
		{"two negative numbers", []float64{-0.5, -0.5, 1, 1}},
		{"a zero", []float64{0.5, 0, 0.5, 0.5}},
		{"a NaN", []float64{0.5, 0.5, math.NaN(), 0.5}},
		{"a product that overflows", slices.Repeat([]float64{1.9}, 3000)},
		{"many", New(1, 3001).Map(func(float64) float64 { return random.Float64() }, zero).ToSlice()},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			expected := 0.0
			for _, x := range c.elements {
				expected += math.Log(x)
			}
			actual := FromRows(c.elements).SumLog()
			isClose := actual == expected || math.Abs(actual-expected) < 1e-9
			if !isClose && !(math.IsNaN(actual) && math.IsNaN(expected)) {
				t.Errorf("SumLog = %v, expected %v", actual, expected)
			}
		})
	}
}

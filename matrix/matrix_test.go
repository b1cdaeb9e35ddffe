package matrix

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestViewsShareTheirElements(t *testing.T) {
	m := New(2, 3)
	m.T().RowRange(1, 3).ColRange(1, 2).Set(1, 0, 7)
	assertEqual(t, "m after a write through a view", m, FromSlice(2, 3, []float64{0, 0, 0, 0, 0, 7}))
}

func TestMistakesPanic(t *testing.T) {
	m := New(8, 8)
	cases := []struct {
		name     string
		mistake  func()
		expected string
	}{
		{"index too large", func() { m.At(0, 8) }, "index (0, 8) out of bounds for 8×8"},
		{"negative index", func() { m.Set(-1, 0, 1) }, "index (-1, 0)"},
		{"range", func() { m.ColRange(2, 9) }, "column range [2:9] out of bounds for 8 columns"},
		{"selection", func() { m.SelectCols([]int{8}) }, "out of bounds"},
		{"negative size", func() { New(-1, 2) }, "-1×2"},
		{"overflowing size", func() { New(math.MaxInt/2, 4) }, "cannot make"},
		{"ragged rows", func() { FromRows([]float64{1}, []float64{1, 2}) }, "row 1 has 2 elements"},
		{"ragged bytes", func() { FromBytes([][]byte{{1, 2}, {3}}, 1) }, "column 1 has 1 bytes"},
		{"short slice", func() { FromSlice(2, 2, []float64{1}) }, "1 elements do not fill 2×2"},
		{"broadcast", func() { m.Add(New(3, 8)) }, "cannot broadcast 3×8 to 8×8"},
		{"inner sizes", func() { New(2, 5).Mul(New(2, 3), New(4, 5)) }, "2×3 by 4×5"},
		{"destination size", func() { New(5, 2).AddMul(New(2, 3), New(3, 5)) }, "into 5×2"},
		{"product in place", func() { m.Mul(New(8, 8), m.T()) }, "overlaps"},
		{"partial overlap", func() { m.ColRange(0, 4).MulNaive(m.ColRange(3, 7), New(4, 4)) }, "overlaps"},
		{"reduction in place", func() { m.RowRange(0, 1).ColSums(m) }, "overlaps"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { assertPanics(t, c.expected, c.mistake) })
	}
}

func TestViewsOverlapIfAWriteToOneShowsInTheOther(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for trial := range 3000 {
		m := New(1+random.IntN(6), 1+random.IntN(9))
		getRandomView := func() Matrix {
			view := m
			for range 2 + random.IntN(2) {
				start := random.IntN(view.Rows() + 1)
				view = view.RowRange(start, start+random.IntN(view.Rows()-start+1)).T()
			}
			return view
		}
		a := getRandomView().Copy(one)
		b := getRandomView()
		actual := a.view.Overlaps(&b.view)
		if actual != (b.Sum() > 0) {
			t.Fatalf("trial %d: Overlaps = %v for %v and %v views of %v", trial, actual, a.shape(), b.shape(), m.shape())
		}
	}
}

func TestSlicesRoundTrip(t *testing.T) {
	elements := []float64{1, 2, 3, 4, 5, 6}
	m := FromSlice(2, 3, elements)
	if !slices.Equal(m.ToSlice(), elements) {
		t.Errorf("ToSlice = %v, expected %v", m.ToSlice(), elements)
	}
	expected := []float64{1, 4, 2, 5, 3, 6}
	if !slices.Equal(m.T().ToSlice(), expected) {
		t.Errorf("ToSlice of the transpose = %v, expected %v", m.T().ToSlice(), expected)
	}
}

func TestEqualApprox(t *testing.T) {
	cases := []struct {
		name     string
		a, b     Matrix
		expected bool
	}{
		{"absolutely close", Scalar(0), Scalar(1e-10), true},
		{"relatively close", Scalar(1e20), Scalar(1e20 + 1e10), true},
		{"apart", Scalar(1), Scalar(1 + 1e-8), false},
		{"other shape", New(1, 2), New(2, 1), false},
		{"same infinity", Scalar(math.Inf(1)), Scalar(math.Inf(1)), true},
		{"infinity and a number", Scalar(math.Inf(1)), Scalar(1), false},
		{"NaN", Scalar(math.NaN()), Scalar(math.NaN()), false},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if c.a.EqualApprox(c.b, 1e-9) != c.expected {
				t.Errorf("EqualApprox(%g, %g) = %v, expected %v", c.a, c.b, !c.expected, c.expected)
			}
		})
	}
}

func TestFormat(t *testing.T) {
	m := FromSlice(2, 1, []float64{1.0 / 3, -20})
	cases := []struct{ format, expected string }{
		{"%v", "[ 0.3333]\n[-20.0000]"},
		{"%s", "[ 0.3333]\n[-20.0000]"},
		{"%.8f", "[0.33333333]\n[-20.00000000]"},
		{"%9.1e", "[  3.3e-01]\n[ -2.0e+01]"},
	}
	for _, c := range cases {
		t.Run(c.format, func(t *testing.T) {
			actual := fmt.Sprintf(c.format, m)
			if actual != c.expected {
				t.Errorf("Sprintf = %q, expected %q", actual, c.expected)
			}
		})
	}
}

package matrix

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"digitnet/matrix/internal/kernel"
	"digitnet/matrix/internal/sparse"
)

// newSparseAndDense returns the same matrix from FromBytes and from New.
// Its divisor keeps sums exact.
func newSparseAndDense(random *rand.Rand, rows, cols int, density float64) (sparse, dense Matrix) {
	columns := make([][]byte, cols)
	dense = New(rows, cols)
	for j := range columns {
		columns[j] = make([]byte, rows)
		for i := range rows {
			if random.Float64() < density {
				columns[j][i] = byte(1 + random.IntN(255))
				dense.Set(i, j, float64(columns[j][i])/4)
			}
		}
	}
	return FromBytes(columns, 4), dense
}

func TestFromBytesBehavesAlikeAtAnyDensity(t *testing.T) {
	for _, density := range []float64{0, 0.2, 1} {
		t.Run(fmt.Sprint("density ", density), func(t *testing.T) {
			sparse, dense := newSparseAndDense(rand.New(rand.NewPCG(1, 1)), 530, 270, density)
			assertEqual(t, "At", sparse, dense)
			assertEqual(t, "T", sparse.T(), dense.T())
			assertEqual(t, "Clone", sparse.Clone(), dense)
			assertEqual(t, "ranges", sparse.RowRange(2, 7).ColRange(1, 4), dense.RowRange(2, 7).ColRange(1, 4))
			assertEqual(t, "an empty range", sparse.RowRange(2, 2).ColRange(1, 4), New(0, 3))
			assertEqual(t, "SelectCols", sparse.SelectCols([]int{9, 2, 9}), dense.SelectCols([]int{9, 2, 9}))
			assertEqual(t, "Sum", Scalar(sparse.Sum()), Scalar(dense.Sum()))
			assertEqual(t, "sparse·sparse", New(9, 270).Mul(sparse.ColRange(0, 9).T(), sparse), New(9, 270).Mul(dense.ColRange(0, 9).T(), dense))
			assertPanics(t, "read-only", func() { sparse.Set(0, 0, 1) })
			assertPanics(t, "read-only", func() { sparse.Clear() })
			assertPanics(t, "read-only", func() { sparse.RowRange(0, 1).Clear() })
		})
	}
	assertEqual(t, "a matrix of no rows", FromBytes([][]byte{{}, {}}, 1), New(0, 2))
}

func TestSparseProducts(t *testing.T) {
	runOnEveryISA(t, func(t *testing.T, random *rand.Rand) {
		for n := range 2*kernel.Active.SpMMCols + 2 {
			for transposes := range 8 {
				m, k := 1+random.IntN(20), 1+random.IntN(20)
				switch {
				case n%16 == 1 && transposes%3 == 0:
					m = 1025 // several blocks of rows
				case n%8 == 1:
					k = 100 + random.IntN(500) // several blocks of columns
				}
				a, denseA := newSparseAndDense(random, m, k, random.Float64())
				if transposes&1 != 0 {
					a, denseA = newSparseAndDense(random, k, m, random.Float64())
					a, denseA = a.T(), denseA.T()
				}
				b := newGuarded(random, k, n, transposes&2 != 0).Matrix
				c := newGuarded(random, m, n, transposes&4 != 0)
				expected := New(m, n).MulNaive(denseA, b)
				name := fmt.Sprintf("%d×%d×%d with transposes %03b", m, k, n, transposes)
				assertEqual(t, "sparse·dense "+name, c.Mul(a, b), expected)
				assertEqual(t, "+= dense·sparse "+name, c.T().AddMul(b.T(), a.T()), expected.Scale(2, expected).T())
				c.assertCanariesIntact(t, name)
			}
		}
	})
}

func TestSparseProductsThatSplitTheSum(t *testing.T) {
	runOnEveryISA(t, func(t *testing.T, random *rand.Rand) {
		for trial := range 6 {
			rows := []int{1, 2, 31}[trial/2]
			isTransposed := trial%2 == 1
			a, denseA := newSparseAndDense(random, rows, 450, 0.3)
			b := newGuarded(random, 450, 73, false).Matrix
			c := newGuarded(random, rows, 73, isTransposed)
			expected := New(rows, 73).MulNaive(denseA, b)
			name := fmt.Sprintf("into %d rows, transposed: %v", rows, isTransposed)
			assertEqual(t, "Mul "+name, c.Mul(a, b), expected)
			assertEqual(t, "AddMul "+name, c.AddMul(a, b), expected.Scale(2, expected))
			c.assertCanariesIntact(t, name)
		}
	})
}

func TestSimilarColumnsShareTheirEntries(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var adjacent, separated [][]byte
	for range 8 {
		column := make([]byte, 128)
		for range 20 {
			column[random.IntN(len(column))] = 1
		}
		adjacent = append(adjacent, column, column)
		separated = append(separated, column)
	}
	separated = append(separated, separated...)
	actual := FromBytes(separated, 1).StorageSize()
	limit := FromBytes(adjacent, 1).StorageSize() * 21 / 20
	if actual > limit {
		t.Errorf("with equal columns apart, the index takes %d bytes, expected at most %d", actual, limit)
	}
}

// newMostlyZero returns a dense matrix of small integers, of which one in eight is kept.
func newMostlyZero(random *rand.Rand, rows, cols int, isTransposed bool) Matrix {
	m := newGuarded(random, rows, cols, isTransposed).Matrix
	return m.Map(func(x float64) float64 { return x * float64(random.IntN(8)/7) }, m)
}

func TestProductsThatSkipZerosOfADenseMatrix(t *testing.T) {
	runOnEveryISA(t, func(t *testing.T, random *rand.Rand) {
		for transposes := range 8 {
			m, k, n := 96+random.IntN(20), 64+random.IntN(80), 64+random.IntN(20)
			a := newMostlyZero(random, m, k, transposes&1 != 0)
			a.RowRange(3, 4).Copy(Scalar(2)) // a pair with an entry in every column
			a.RowRange(6, 8).Clear()         // and one with none
			b := newGuarded(random, k, n, transposes&2 != 0).Matrix
			c := newGuarded(random, m, n, transposes&4 != 0)
			name := fmt.Sprintf("%d×%d×%d with transposes %03b", m, k, n, transposes)
			if !sparse.ShouldIndex(&a.view, &b.view) {
				t.Fatalf("%s is not indexed", name)
			}
			expected := New(m, n).MulNaive(a, b)
			assertEqual(t, "a·b of "+name, c.Mul(a, b), expected)
			assertEqual(t, "+= bᵀ·aᵀ of "+name, c.T().AddMul(b.T(), a.T()), expected.Scale(2, expected).T())
			c.assertCanariesIntact(t, name)

			a.Set(m-1, 0, math.Inf(1))
			assertEqual(t, "with Inf in a, "+name, c.Mul(a, b), New(m, n).MulNaive(a, b))
			b.Set(k-1, n-1, math.Inf(1))
			assertEqual(t, "with Inf in b, "+name, c.Mul(a, b), New(m, n).MulNaive(a, b))
		}
	})
}

func TestSkippingZerosGivesTheSameBitsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	runOnEveryISA(t, func(t *testing.T, random *rand.Rand) {
		a := newMostlyZero(random, 301, 256, false)
		b := newNormal(random, 256, 75)
		runtime.GOMAXPROCS(1)
		expected := New(301, 75).Mul(a, b)
		for _, coreCount := range []int{2, 3, 64} {
			runtime.GOMAXPROCS(coreCount)
			assertEqual(t, fmt.Sprintf("Mul on %d cores", coreCount), New(301, 75).Mul(a, b), expected)
		}
	})
}

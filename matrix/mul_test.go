package matrix

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"

	"digitnet/matrix/internal/kernel"
)

// checkProduct tests Mul and AddMul at one shape, with each of the three
// matrices stored both ways.
func checkProduct(t *testing.T, random *rand.Rand, m, k, n int) {
	t.Helper()
	a := newGuarded(random, m, k, false)
	b := newGuarded(random, k, n, false)
	product := New(m, n).MulNaive(a.Matrix, b.Matrix)
	doubled := New(m, n).Scale(2, product)
	aLayouts := []Matrix{a.Matrix, newGuarded(random, m, k, true).Copy(a.Matrix)}
	bLayouts := []Matrix{b.Matrix, newGuarded(random, k, n, true).Copy(b.Matrix)}
	for transposes := range 8 {
		a := aLayouts[transposes&1]
		b := bLayouts[transposes>>1&1]
		c := newGuarded(random, m, n, transposes&4 != 0)
		name := fmt.Sprintf("%d×%d×%d with transposes %03b", m, k, n, transposes)
		assertEqual(t, "Mul of "+name, c.Copy(Scalar(math.NaN())).Mul(a, b), product)
		assertEqual(t, "AddMul of "+name, c.AddMul(a, b), doubled)
		c.assertCanariesIntact(t, name)
	}
}

func TestProductsMatchAWorkedExample(t *testing.T) {
	cases := []struct {
		name     string
		multiply func(m, a, b Matrix) Matrix
	}{
		{"MulNaive", Matrix.MulNaive},
		{"MulParallel", Matrix.MulParallel},
		{"Mul", Matrix.Mul},
	}
	a := FromRows([]float64{1, 4}, []float64{2, 5}, []float64{3, 6})
	expected := FromRows([]float64{17, 22, 27}, []float64{22, 29, 36}, []float64{27, 36, 45})
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { assertEqual(t, "a·aᵀ", c.multiply(New(3, 3), a, a.T()), expected) })
	}
}

func TestMulAroundMicrotileSizes(t *testing.T) {
	runOnEveryISA(t, func(t *testing.T, random *rand.Rand) {
		for m := range 2*kernel.Active.MR + 2 {
			for n := range kernel.Active.NR + 3 {
				for _, k := range []int{0, 1, 2, 9} {
					checkProduct(t, random, m, k, n)
				}
			}
		}
	})
}

// Every block size and threshold in package gemm is 2ⁿ or 3·2ⁿ.
func TestMulAroundBlockSizes(t *testing.T) {
	var boundarySizes []int
	for size := 16; size <= 1024; size *= 2 {
		boundarySizes = append(boundarySizes, size-1, size, size+1, size*3/2, size*3/2+1)
	}
	runOnEveryISA(t, func(t *testing.T, random *rand.Rand) {
		for _, size := range boundarySizes {
			for _, other := range [][2]int{{1, 1}, {1, 35}, {35, 1}, {3, 5}, {7, 33}} {
				checkProduct(t, random, size, other[0], other[1])
				checkProduct(t, random, other[0], size, other[1])
				checkProduct(t, random, other[0], other[1], size)
			}
		}
	})
}

func TestMulNarrowAndDeep(t *testing.T) {
	runOnEveryISA(t, func(t *testing.T, random *rand.Rand) {
		for m := range 2*kernel.Active.MR + 2 {
			for n := range 10 {
				checkProduct(t, random, m, 100+m+n, n)
			}
		}
	})
}

func TestMulRandomShapes(t *testing.T) {
	runOnEveryISA(t, func(t *testing.T, random *rand.Rand) {
		getSize := func() int { return int(math.Pow(300, random.Float64())) }
		for range 40 {
			checkProduct(t, random, getSize(), getSize(), getSize())
		}
	})
}

func TestMulHasTheSameBitsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	shapes := [][3]int{{70, 270, 75}, {1, 600, 530}, {530, 600, 1}, {700, 300, 3}, {200, 9, 700}, {5, 9000, 7}, {210, 390, 270}}
	if testing.Short() {
		shapes = shapes[:6]
	}
	runOnEveryISA(t, func(t *testing.T, random *rand.Rand) {
		for _, s := range shapes {
			m, k, n := s[0], s[1], s[2]
			for _, a := range []Matrix{newNormal(random, m, k), newNormal(random, k, m).T()} {
				b := newNormal(random, k, n)
				runtime.GOMAXPROCS(1)
				expected := New(m, n).Mul(a, b)
				if !expected.EqualApprox(New(m, n).MulNaive(a, b), 1e-11) {
					t.Fatalf("Mul of %v differs from MulNaive", s)
				}
				for _, coreCount := range []int{2, 3, 64} {
					runtime.GOMAXPROCS(coreCount)
					assertEqual(t, fmt.Sprintf("Mul of %v on %d cores", s, coreCount), New(m, n).Mul(a, b), expected)
				}
			}
		}
	})
}

func TestMulPropagatesNaNAndInf(t *testing.T) {
	runOnEveryISA(t, func(t *testing.T, random *rand.Rand) {
		for trial := range 80 {
			m, k, n := 1+random.IntN(14), 1+random.IntN(2+trial*2), 1+random.IntN(40)
			a := newGuarded(random, m, k, trial&1 != 0).Matrix
			b := newGuarded(random, k, n, trial&2 != 0).Matrix
			for _, value := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
				a.Set(random.IntN(m), random.IntN(k), value)
				b.Set(random.IntN(k), random.IntN(n), value)
			}
			assertEqual(t, fmt.Sprintf("Mul of %d×%d×%d", m, k, n), New(m, n).Mul(a, b), New(m, n).MulNaive(a, b))
		}
	})
}

func TestMulFromManyGoroutines(t *testing.T) {
	const goroutineCount, cols = 16, 70
	random := rand.New(rand.NewPCG(3, 4))
	a := newNormal(random, 90, 80)
	b := newNormal(random, cols, 80).T()
	expected := New(90, cols).Mul(a, b)
	sideBySide := New(90, goroutineCount*cols)
	var group sync.WaitGroup
	for i := range goroutineCount {
		group.Go(func() {
			for range 5 {
				sideBySide.ColRange(cols*i, cols*(i+1)).Mul(a, b)
			}
		})
	}
	group.Wait()
	for i := range goroutineCount {
		assertEqual(t, fmt.Sprint("the product of goroutine ", i), sideBySide.ColRange(cols*i, cols*(i+1)), expected)
	}
}

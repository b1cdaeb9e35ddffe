package main

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"digitnet/matrix"
)

// The benchmarks: go test -bench .

// A step is one way to set c to a·b, where all three are n×n and n is even.
type step struct {
	name     string
	multiply func(c, a, b []float64, n int)
}

// Each step adds one idea to the step before it.
var steps = []step{
	{"1-three-loops", multiplyByDefinition},
	{"2-loop-order", multiplyAlongRows},
	{"3-goroutines", splitOverCores(multiplyAlongRows)},
	{"4-blocking", splitOverCores(multiplyInBlocks)},
}

// BenchmarkSteps goes from the textbook's product to matrix.Mul, whose last idea
// is a microkernel of vector instructions.
func BenchmarkSteps(b *testing.B) {
	const n = 1024
	x, y, z := newIntegers(n*n), newIntegers(n*n), make([]float64, n*n)
	var threeLoopsRate float64
	runStep := func(name string, multiply func()) {
		b.Run(name, func(b *testing.B) {
			rate := measureRate(b, n*n*n, multiply)
			if name == steps[0].name {
				threeLoopsRate = rate
			}
			if threeLoopsRate > 0 { // else -bench has left the first step out
				b.ReportMetric(rate/threeLoopsRate, "speed-up")
			}
		})
	}
	for _, s := range steps {
		runStep(s.name, func() { s.multiply(z, x, y, n) })
	}
	X, Y, Z := matrix.FromSlice(n, n, x), matrix.FromSlice(n, n, y), matrix.New(n, n)
	runStep("5-vector-kernel", func() { Z.Mul(X, Y) })
}

// multiplyByDefinition walks down a column of b, and so misses the cache at every term.
func multiplyByDefinition(c, a, b []float64, n int) {
	for i := range n {
		for j := range n {
			sum := 0.0
			for k := range n {
				sum += a[i*n+k] * b[k*n+j]
			}
			c[i*n+j] = sum
		}
	}
}

// multiplyAlongRows takes the same sums in an order that reads memory sequentially.
func multiplyAlongRows(c, a, b []float64, n int) {
	clear(c)
	for i := range len(c) / n {
		row := c[i*n:][:n]
		for k, x := range a[i*n:][:n] {
			for j, y := range b[k*n:][:n] {
				row[j] += x * y
			}
		}
	}
}

// splitOverCores gives each core some rows of c, which do not depend on each other.
func splitOverCores(multiply func(c, a, b []float64, n int)) func(c, a, b []float64, n int) {
	return func(c, a, b []float64, n int) {
		coreCount := runtime.GOMAXPROCS(0)
		var group sync.WaitGroup
		for core := range coreCount {
			start := 2 * (n / 2 * core / coreCount) // an even row
			end := 2 * (n / 2 * (core + 1) / coreCount)
			group.Go(func() { multiply(c[start*n:end*n], a[start*n:end*n], b, n) })
		}
		group.Wait()
	}
}

// multiplyInBlocks reuses every element that it loads. It keeps 32 rows of b in
// the cache while all rows of a pass over them, and 2×2 elements of a in registers.
func multiplyInBlocks(c, a, b []float64, n int) {
	const blockRows = 32
	clear(c)
	for block := 0; block < n; block += blockRows {
		for i := 0; i < len(c); i += 2 * n {
			c0, c1 := c[i:][:n], c[i+n:][:n]
			for k := block; k < min(block+blockRows, n); k += 2 {
				a00, a01, a10, a11 := a[i+k], a[i+k+1], a[i+n+k], a[i+n+k+1]
				b0, b1 := b[k*n:][:n], b[k*n+n:][:n]
				for j := range c0 {
					x, y := b0[j], b1[j]
					c0[j] += a00*x + a01*y
					c1[j] += a10*x + a11*y
				}
			}
		}
	}
}

// BenchmarkShapes times matrix.Mul on M×K by K×N, in shapes that networks use.
// matrix/benchmark_test.go has many more.
func BenchmarkShapes(b *testing.B) {
	for _, shape := range [][3]int{{64, 64, 64}, {128, 784, 256}, {1, 784, 256}} {
		m, k, n := shape[0], shape[1], shape[2]
		b.Run(fmt.Sprintf("%dx%dx%d", m, k, n), func(b *testing.B) {
			X, Y, Z := matrix.FromSlice(m, k, newIntegers(m*k)), matrix.FromSlice(k, n, newIntegers(k*n)), matrix.New(m, n)
			measureRate(b, m*k*n, func() { Z.Mul(X, Y) })
		})
	}
}

// measureRate reports and returns the GFLOP/s of a product. Each term is two operations.
func measureRate(b *testing.B, termCount int, multiply func()) float64 {
	for b.Loop() {
		multiply()
	}
	rate := 2 * float64(termCount) * float64(b.N) / b.Elapsed().Seconds() / 1e9
	b.ReportMetric(rate, "GFLOP/s")
	return rate
}

var random = rand.New(rand.NewPCG(1, 2))

// newIntegers returns small integers, whose sums are exact in any order.
func newIntegers(count int) []float64 {
	integers := make([]float64, count)
	for i := range integers {
		integers[i] = float64(1 + random.IntN(9))
	}
	return integers
}

func TestEveryStepGivesTheProduct(t *testing.T) {
	const n = 38
	a, b := newIntegers(n*n), newIntegers(n*n)
	expected := matrix.New(n, n).Mul(matrix.FromSlice(n, n, a), matrix.FromSlice(n, n, b)).ToSlice()
	for _, s := range steps {
		t.Run(s.name, func(t *testing.T) {
			actual := newIntegers(n * n)
			s.multiply(actual, a, b, n)
			if !slices.Equal(actual, expected) {
				t.Errorf("the product begins %v, expected %v", actual[:5], expected[:5])
			}
		})
	}
}

// The commands are tested in mnist/cli. This is one run from end to end.

func TestTrainOnMNIST(t *testing.T) {
	const command = "-recipe relu -hidden 32 -batch 100 -momentum 0.9 -rate 0.1 -decay -epochs 2"
	var stdout, stderr strings.Builder
	status := run(t.Context(), strings.Fields(command), &stdout, &stderr)
	if status != 0 {
		t.Fatalf("digitnet %s: exit status %d, expected 0:\n%s", command, status, &stderr)
	}
	var trainAccuracy, testAccuracy float64
	_, err := fmt.Sscanf(stdout.String(), "train accuracy: %f%%\ntest accuracy: %f%%\n", &trainAccuracy, &testAccuracy)
	if err != nil || min(trainAccuracy, testAccuracy) < 94 {
		t.Errorf("digitnet %s printed %q, expected two accuracies of at least 94%%", command, &stdout)
	}
}

package matrix

import (
	"runtime"
	"sync"
)

// This file has the matrix product three times: as its definition, split over
// goroutines, and as training runs it. `go test -bench .` times the steps between.

// MulNaive sets m to the product a·b by its definition, and returns m.
func (m Matrix) MulNaive(a, b Matrix) Matrix {
	m.checkProduct(&a, &b)
	for i := range m.Rows() {
		for j := range m.Cols() {
			sum := 0.0
			for k := range a.Cols() {
				sum += a.At(i, k) * b.At(k, j)
			}
			m.Set(i, j, sum)
		}
	}
	return m
}

// MulParallel is [Matrix.MulNaive] on every core. Row i of m needs only row i
// of a, so each goroutine takes some rows, and none needs a lock.
func (m Matrix) MulParallel(a, b Matrix) Matrix {
	m.checkProduct(&a, &b)
	coreCount := runtime.GOMAXPROCS(0)
	var group sync.WaitGroup
	for core := range coreCount {
		start := m.Rows() * core / coreCount
		end := m.Rows() * (core + 1) / coreCount
		group.Go(func() { // runs in a new goroutine
			m.RowRange(start, end).MulNaive(a.RowRange(start, end), b)
		})
	}
	group.Wait()
	return m
}

// Mul sets m to the product a·b and returns m. It panics if m shares an element
// with a or b.
//
// It splits m as [Matrix.MulParallel] does, but into blocks that fit the CPU's
// caches, for goroutines that are already running, with vector instructions.
func (m Matrix) Mul(a, b Matrix) Matrix {
	m.multiply(&a, &b, false) // in dispatch.go
	return m
}

// AddMul adds the product a·b to m, as [Matrix.Mul] computes it, and returns m.
func (m Matrix) AddMul(a, b Matrix) Matrix {
	m.multiply(&a, &b, true)
	return m
}

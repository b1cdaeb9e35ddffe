package matrix

import (
	"fmt"
	"math"

	"digitnet/matrix/internal/gemm"
	"digitnet/matrix/internal/sparse"
)

// multiply chooses the general matrix multiplication (GEMM) or the sparse one (SpMM).
func (m *Matrix) multiply(a, b *Matrix, accumulate bool) {
	m.checkProduct(a, b)
	switch {
	case m.view.IsEmpty() || a.Cols() == 0: // there is nothing to sum
		if !accumulate {
			m.Clear()
		}
	case a.sparse != nil:
		sparse.Multiply(m.view, a.sparse, b.toDense(), accumulate)
	case b.sparse != nil:
		sparse.Multiply(m.view.T(), b.sparse.T(), a.view.T(), accumulate) // mᵀ = bᵀ·aᵀ
	case sparse.ShouldIndex(&a.view, &b.view) && b.isFinite():
		sparse.MultiplyDense(m.view, a.view, b.view, accumulate)
	case sparse.ShouldIndex(new(b.view.T()), new(a.view.T())) && a.isFinite():
		sparse.MultiplyDense(m.view.T(), b.view.T(), a.view.T(), accumulate)
	default:
		gemm.Multiply(m.view, a.view, b.view, accumulate)
	}
}

// isFinite reports whether the sum of m's squares is finite. If so, 0 times any
// element is 0, and skipping the other operand's zeros changes no result.
func (m *Matrix) isFinite() bool {
	sum := m.Dot(*m)
	return !math.IsNaN(sum) && !math.IsInf(sum, 0)
}

func (m *Matrix) checkProduct(a, b *Matrix) {
	m.checkWritable()
	if a.Cols() != b.Rows() || m.Rows() != a.Rows() || m.Cols() != b.Cols() {
		panic(fmt.Sprintf("matrix: cannot multiply %v by %v into %v", a.shape(), b.shape(), m.shape()))
	}
	if m.view.Overlaps(&a.view) || m.view.Overlaps(&b.view) {
		panic("matrix: the destination of a product overlaps an operand")
	}
}

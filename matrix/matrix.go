// Package matrix is the linear algebra of a neural network: row-major
// matrices of float64, a fast product, and arithmetic on every element.
//
// As in math/big, the receiver of an operation is its destination, and is
// returned. So an equation is one line, and needs no new matrix:
//
//	z.Mul(theta.T(), a).Add(b) // z = Θᵀa + b
//
// # Setting and accumulating
//
// These methods set the receiver, whatever it held: Mul, Copy, Clear, Scale,
// Combine, CombineSquare, Sub, DivByRoot, Max, Greater, Map, ColSums and ColMaxima.
//
// These update what it holds: Add, AddScaled, AddMul and AddRowSums accumulate
// into it, and Hadamard, Div, Reciprocal and Exp modify it in place.
//
// # Broadcasting
//
// An element-wise operand may have one row, one column, or both. As in NumPy, it
// is then repeated to fill the receiver's shape: adding a 3×1 column to a 3×5
// matrix adds it to all five columns, and a [Scalar] fits any shape.
//
// # Views
//
// A Matrix is a view of its elements, as a slice is. Assigning one copies no
// elements, and neither do [Matrix.T], [Matrix.RowRange] and [Matrix.ColRange].
// [FromBytes] makes a sparse matrix, which is immutable.
//
// Large operations use every core, and give the same bits on any number of
// them. Goroutines may share operands freely while their destinations differ.
// A wrong shape is a mistake in the program, and panics with both shapes.
//
// To see how the product works, read mul.go and dispatch.go, then internal/gemm,
// then the microkernels in internal/kernel.
package matrix

import (
	"fmt"

	"digitnet/matrix/internal/kernel"
	"digitnet/matrix/internal/sparse"
)

// A Matrix is a rectangle of numbers. The zero value is 0×0.
type Matrix struct {
	view   kernel.View
	sparse *sparse.Matrix // replaces view.Data in a matrix from FromBytes
}

// New returns a matrix of zeros.
func New(rows, cols int) Matrix {
	if rows < 0 || cols < 0 || rows > 0 && cols > kernel.MaxElements/rows {
		panic(fmt.Sprintf("matrix: cannot make a %d×%d matrix", rows, cols))
	}
	return Matrix{view: kernel.NewView(rows, cols)}
}

// Rows returns the number of rows.
func (m Matrix) Rows() int { return m.view.Rows }

// Cols returns the number of columns.
func (m Matrix) Cols() int { return m.view.Cols }

// At returns the element in row i and column j, both counted from 0.
func (m Matrix) At(i, j int) float64 {
	m.checkIndex(i, j)
	if m.sparse != nil {
		return m.sparse.At(i, j)
	}
	return m.view.Data[i*m.view.RowStride+j*m.view.ColStride]
}

// Set sets the element in row i and column j.
func (m Matrix) Set(i, j int, value float64) {
	m.checkIndex(i, j)
	m.checkWritable()
	m.view.Data[i*m.view.RowStride+j*m.view.ColStride] = value
}

// T returns a view of the transpose.
func (m Matrix) T() Matrix {
	if m.sparse != nil {
		return wrapSparse(m.sparse.T())
	}
	return Matrix{view: m.view.T()}
}

// RowRange returns a view of rows start to end-1.
func (m Matrix) RowRange(start, end int) Matrix {
	checkRange("row", start, end, m.Rows())
	if m.sparse != nil {
		return wrapSparse(m.sparse.RowRange(start, end))
	}
	return Matrix{view: m.view.RowRange(start, end)}
}

// ColRange returns a view of columns start to end-1.
func (m Matrix) ColRange(start, end int) Matrix {
	checkRange("column", start, end, m.Cols())
	return m.T().RowRange(start, end).T()
}

// SelectCols returns the columns that have the given indices, for reading only:
// it is a view if they are consecutive, and otherwise a copy.
func (m Matrix) SelectCols(indices []int) Matrix {
	isConsecutive := len(indices) > 0
	for j, index := range indices {
		checkRange("column", index, index+1, m.Cols())
		isConsecutive = isConsecutive && index == indices[0]+j
	}
	if isConsecutive {
		return m.ColRange(indices[0], indices[0]+len(indices))
	}
	if m.sparse != nil {
		return wrapSparse(m.sparse.T().SelectRows(indices).T())
	}
	selection := New(len(indices), m.Rows()).T()
	for j, index := range indices {
		selection.ColRange(j, j+1).Copy(m.ColRange(index, index+1))
	}
	return selection
}

// Clone returns a dense, row-major copy that shares nothing with m.
func (m Matrix) Clone() Matrix { return New(m.Rows(), m.Cols()).Copy(m) }

// IsSparse reports whether m stores an index of its non-zero elements, as one from [FromBytes] does.
func (m Matrix) IsSparse() bool { return m.sparse != nil }

// StorageSize returns about how many bytes the elements of m take.
func (m Matrix) StorageSize() int {
	if m.sparse != nil {
		return m.sparse.StorageSize()
	}
	return 8 * m.Rows() * m.Cols()
}

func wrapSparse(s *sparse.Matrix) Matrix {
	return Matrix{view: kernel.View{Rows: s.Rows, Cols: s.Cols}, sparse: s}
}

// toDense returns the elements of m, with the zeros written out if it is sparse.
func (m *Matrix) toDense() kernel.View {
	if m.sparse != nil {
		return m.sparse.ToDense()
	}
	return m.view
}

type shape struct{ rows, cols int }

func (s shape) String() string { return fmt.Sprintf("%d×%d", s.rows, s.cols) }

func (m *Matrix) shape() shape { return shape{m.view.Rows, m.view.Cols} }

func (m *Matrix) checkIndex(i, j int) {
	if uint(i) >= uint(m.view.Rows) || uint(j) >= uint(m.view.Cols) {
		panic(indexError{i, j, m.shape()})
	}
}

// An indexError is formatted only when printed, so that checkIndex can be inlined.
type indexError struct {
	i, j  int
	shape shape
}

func (e indexError) Error() string {
	return fmt.Sprintf("matrix: index (%d, %d) out of bounds for %v", e.i, e.j, e.shape)
}

func checkRange(axis string, start, end, count int) {
	if start < 0 || start > end || end > count {
		panic(fmt.Sprintf("matrix: %s range [%d:%d] out of bounds for %d %[1]ss", axis, start, end, count))
	}
}

func (m *Matrix) checkWritable() {
	if m.sparse != nil {
		panic("matrix: a matrix made by FromBytes is read-only: Clone it")
	}
}

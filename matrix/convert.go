package matrix

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"digitnet/matrix/internal/sparse"
)

// Scalar returns the 1×1 matrix that holds value.
func Scalar(value float64) Matrix { return FromRows([]float64{value}) }

// FromRows returns a matrix that holds a copy of the rows.
func FromRows(rows ...[]float64) Matrix {
	if len(rows) == 0 {
		return Matrix{}
	}
	m := New(len(rows), len(rows[0]))
	for i, row := range rows {
		if len(row) != m.Cols() {
			panic(fmt.Sprintf("matrix: row %d has %d elements, but row 0 has %d", i, len(row), m.Cols()))
		}
		copy(m.view.Row(i), row)
	}
	return m
}

// FromSlice returns a matrix that holds a copy of elements, which are in row-major order.
func FromSlice(rows, cols int, elements []float64) Matrix {
	m := New(rows, cols)
	if len(elements) != rows*cols {
		panic(fmt.Sprintf("matrix: %d elements do not fill %v", len(elements), m.shape()))
	}
	for i := range rows {
		copy(m.view.Row(i), elements[i*cols:])
	}
	return m
}

// FromBytes returns an immutable matrix whose column j holds the bytes of
// columns[j], each divided by divisor. It keeps the bytes, which must not change.
//
// Four in five pixels of a handwritten digit are 0, so it is a sparse matrix, in
// block compressed sparse row (BCSR) form. As in any sparse product, a zero that
// [Matrix.Mul] skips does not turn an Inf in the other operand into a NaN.
func FromBytes(columns [][]byte, divisor float64) Matrix {
	if len(columns) == 0 {
		return Matrix{}
	}
	for j, column := range columns {
		if len(column) != len(columns[0]) {
			panic(fmt.Sprintf("matrix: column %d has %d bytes, but column 0 has %d", j, len(column), len(columns[0])))
		}
	}
	values := new([256]float64)
	for b := 1; b < len(values); b++ {
		values[b] = float64(b) / divisor
	}
	return wrapSparse(sparse.FromRows(slices.Clone(columns), len(columns[0]), values).T())
}

// ToSlice returns a copy of the elements, in row-major order.
func (m Matrix) ToSlice() []float64 {
	view := toRowMajor(m.toDense())
	elements := make([]float64, 0, view.Rows*view.Cols)
	for i := range view.Rows {
		elements = append(elements, view.Row(i)...)
	}
	return elements
}

// EqualApprox reports whether m and a have the same shape, and each pair of
// elements differs by at most tolerance: absolutely up to a magnitude of 1, and
// relatively above. NaN equals nothing, and an infinity only itself.
func (m Matrix) EqualApprox(a Matrix, tolerance float64) bool {
	if m.shape() != a.shape() {
		return false
	}
	others := a.ToSlice()
	for i, x := range m.ToSlice() {
		y := others[i]
		relativeError := math.Abs(x-y) / max(1, math.Abs(x), math.Abs(y))
		if x != y && !(relativeError <= tolerance) {
			return false
		}
	}
	return true
}

// String formats the matrix one row to a line, with four decimals.
func (m Matrix) String() string { return fmt.Sprintf("%7.4f", m) }

// Format prints one row to a line, and applies a verb such as %.8f or %10.3e to
// every element. Without a width or a precision, %v is [Matrix.String].
func (m Matrix) Format(state fmt.State, verb rune) {
	format := fmt.FormatString(state, verb)
	if verb == 's' || format == "%v" || format == "%+v" {
		format = "%7.4f"
	}
	lines := make([]string, m.Rows())
	for i := range lines {
		lines[i] = fmt.Sprintf(format, m.RowRange(i, i+1).ToSlice())
	}
	fmt.Fprint(state, strings.Join(lines, "\n"))
}

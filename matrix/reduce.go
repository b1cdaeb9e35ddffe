package matrix

import (
	"fmt"
	"math"

	"digitnet/matrix/internal/kernel"
)

// The operations in this file reduce many elements to one, in a fixed order.

// Sum returns the sum of the elements.
func (m Matrix) Sum() float64 { return m.Dot(one) }

// Dot returns the sum of m ⊙ a. It broadcasts a.
func (m Matrix) Dot(a Matrix) float64 {
	x := m.toDense()
	y := a.toDense()
	broadcast(&y, x.Rows, x.Cols)
	if x.ColStride > 1 {
		x = x.T()
		y = y.T()
	}
	var sum [1]float64
	addRowDots(kernel.View{Data: sum[:]}, x, y)
	return sum[0]
}

// SumLog keeps its running product between these, far from underflow and overflow.
const minProduct, maxProduct = 1e-150, 1e150

// SumLog returns the sum of the logarithms of the elements.
func (m Matrix) SumLog() float64 {
	// log x + log y = log xy, and multiplying is far cheaper than a logarithm.
	view := toRowMajor(m.toDense())
	sum := 0.0
	product := 1.0
	for i := range view.Rows {
		var rest []float64
		product, rest = multiplyByFours(product, view.Row(i))
		for _, x := range rest {
			next := product * x
			if minProduct < next && next < maxProduct {
				product = next
			} else {
				sum += math.Log(product) + math.Log(x)
				product = 1
			}
		}
	}
	return sum + math.Log(product)
}

// multiplyByFours multiplies product by four elements of row at a time, while they are
// from 0 to under 2, as probabilities are. It returns the new product and the other elements.
func multiplyByFours(product float64, row []float64) (float64, []float64) {
	const signOrAtLeastTwo = 0b11 << 62
	j := 0
	for ; j+4 <= len(row); j += 4 {
		x := row[j : j+4 : j+4]
		bits := math.Float64bits(x[0]) | math.Float64bits(x[1]) | math.Float64bits(x[2]) | math.Float64bits(x[3])
		next := product * ((x[0] * x[1]) * (x[2] * x[3]))
		if bits&signOrAtLeastTwo != 0 || next <= minProduct || next >= maxProduct {
			break
		}
		product = next
	}
	return product, row[j:]
}

// AddRowSums adds the sum of each row of a to the column m, and returns m.
func (m Matrix) AddRowSums(a Matrix) Matrix {
	m.checkReduction(&a, shape{a.Rows(), 1})
	ones := one.view
	broadcast(&ones, a.Rows(), a.Cols())
	addRowDots(m.view, a.toDense(), ones)
	return m
}

// ColSums sets the row m to the sum of each column of a, and returns m.
func (m Matrix) ColSums(a Matrix) Matrix { return m.reduceRows(kernel.Combine, &zero, a) }

// ColMaxima sets the row m to the largest element of each column of a, and returns m.
func (m Matrix) ColMaxima(a Matrix) Matrix { return m.reduceRows(kernel.Max, &negativeInfinity, a) }

// SubColMaxima sets m to a, with each column's largest element subtracted from that column.
func (m Matrix) SubColMaxima(a Matrix) Matrix {
	buffers := kernel.GetBuffers()
	defer buffers.Release()
	row := Matrix{view: buffers.A.GetView(1, a.Cols())}
	return m.Sub(a, row.ColMaxima(a))
}

// DivByColSums divides each column of m by its sum, and returns m.
func (m Matrix) DivByColSums() Matrix {
	buffers := kernel.GetBuffers()
	defer buffers.Release()
	row := Matrix{view: buffers.A.GetView(1, m.Cols())}
	return m.Div(row.ColSums(m))
}

var negativeInfinity = Scalar(math.Inf(-1))

// reduceRows sets m to identity, and then to op(m, row) for each row of a.
func (m Matrix) reduceRows(op kernel.Op, identity *Matrix, a Matrix) Matrix {
	m.checkReduction(&a, shape{1, a.Cols()})
	if m.view.ColStride != 1 {
		return m.Copy(New(1, m.Cols()).reduceRows(op, identity, a))
	}
	accumulator := m.Copy(*identity).view
	if !a.view.IsEmpty() {
		broadcast(&accumulator, a.Rows(), a.Cols())
		accumulator.ColStride = 1
		e := kernel.Elementwise{Op: op, Dst: accumulator, X: accumulator, Y: toRowMajor(a.toDense()), Alpha: 1, Beta: 1}
		e.Run()
	}
	return m
}

func (m *Matrix) checkReduction(a *Matrix, expected shape) {
	m.checkWritable()
	if m.shape() != expected {
		panic(fmt.Sprintf("matrix: cannot reduce %v into %v", a.shape(), m.shape()))
	}
	if m.view.Overlaps(&a.view) {
		panic("matrix: the destination of a reduction overlaps its operand")
	}
}

// addRowDots adds the sum of each row of x ⊙ y to the column dst.
func addRowDots(dst, x, y kernel.View) {
	if x.IsEmpty() {
		return
	}
	x = toRowMajor(x)
	y = toRowMajor(y)
	kernel.AddRowDots(&dst, &x, &y)
}

package gemm

import "digitnet/matrix/internal/kernel"

// When a or b is a vector, each element of the other is used once, and memory sets
// the pace. BLAS calls that product GEMV. This file reads the matrix along its rows.

// minRowLength is the narrowest c that is computed by multiplyByRow.
const minRowLength = 128

// multiplyByRow adds to the row c a linear combination of b's rows.
func (g *gemm) multiplyByRow(c, a, b kernel.View) {
	groupedCount := b.Rows / kernel.GEMVGroupSize * kernel.GEMVGroupSize
	if groupedCount > 0 {
		kernel.AddScaledRows(&c, &a, new(b.RowRange(0, groupedCount)))
	}
	for k := groupedCount; k < b.Rows; k++ {
		axpy := kernel.Elementwise{Op: kernel.Combine, Dst: c, X: b.RowRange(k, k+1), Y: c, Alpha: a.Data[k*a.ColStride], Beta: 1}
		axpy.Run()
	}
}

// multiplyByColumn adds a dot product to each element of the column c.
func (g *gemm) multiplyByColumn(c, a, b kernel.View, buffers *kernel.Buffers) {
	x := buffers.B.ToRowMajor(b.T())
	x.RowStride = 0
	length := a.Cols / (kernel.GEMVGroupSize * kernel.CacheLine) * kernel.CacheLine
	if g.c.Rows < kernel.GEMVGroupSize && length >= 64 { // fill the group with the quarters of each row
		getQuarters := func(row kernel.View) kernel.View {
			return kernel.View{Data: row.Data, Rows: kernel.GEMVGroupSize, Cols: length, RowStride: length, ColStride: 1}
		}
		xQuarters := getQuarters(x)
		for i := range c.Rows {
			sum := kernel.View{Data: c.RowRange(i, i+1).Data}
			aQuarters := getQuarters(a.RowRange(i, i+1))
			kernel.AddRowDots(&sum, &aQuarters, &xQuarters)
		}
		a = a.ColRange(kernel.GEMVGroupSize*length, a.Cols)
		x = x.ColRange(kernel.GEMVGroupSize*length, x.Cols)
	}
	if a.Cols > 0 {
		kernel.AddRowDots(&c, &a, &x)
	}
}

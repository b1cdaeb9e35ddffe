package gemm

import "digitnet/matrix/internal/kernel"

// When c is only a few columns wide, vectors along its rows are mostly empty.
// This file runs them along the sums instead.

// The widest c that is computed so, and how many terms are taken at a time.
const maxDotCols, dotKC = 32, 1024

// multiplyByDots adds to c the dot products of a's rows with b's columns.
func (g *gemm) multiplyByDots(c, a, b kernel.View, buffers *kernel.Buffers) {
	// Each element of c gets a vector of sums: lane l has terms l, l+lanes and so on.
	lanes := kernel.Active.Lanes
	sums := buffers.A.GetView(c.Rows, c.Cols*lanes)
	vectorDepth := a.Cols / lanes * lanes
	for k := 0; k < vectorDepth; k += g.kc {
		end := min(k+g.kc, vectorDepth)
		kernel.Dots(sums, a.ColRange(k, end), buffers.B.ToRowMajor(b.RowRange(k, end).T()), k > 0)
	}
	ones := kernel.View{Data: oneWithPadding[:]}
	for j := range c.Cols {
		column := c.ColRange(j, j+1)
		vectors := sums.ColRange(j*lanes, (j+1)*lanes)
		kernel.AddRowDots(&column, &vectors, &ones)
	}
	if vectorDepth < a.Cols {
		kernel.GEMM(c, a.ColRange(vectorDepth, a.Cols), buffers.B.ToRowMajor(b.RowRange(vectorDepth, a.Cols)), true)
	}
}

var oneWithPadding = [1 + kernel.Padding]float64{1}

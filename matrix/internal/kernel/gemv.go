package kernel

// GEMVGroupSize is how many rows of a matrix AddScaledRows and AddRowDots take at a time.
const GEMVGroupSize = 4

// addScaledRowsGo adds x·b to c, where x and c are rows. The rows of b and c must
// be contiguous, and b.Rows must be a positive multiple of GEMVGroupSize.
func addScaledRowsGo(c, x, b *View) {
	sums := c.Row(0)
	for k := 0; k < b.Rows; k += GEMVGroupSize {
		getX := func(i int) float64 { return x.Data[(k+i)*x.ColStride] }
		x0, x1, x2, x3 := getX(0), getX(1), getX(2), getX(3)
		b0, b1, b2, b3 := b.Row(k), b.Row(k+1), b.Row(k+2), b.Row(k+3)
		for j := range sums {
			sums[j] += x0*b0[j] + x1*b1[j] + x2*b2[j] + x3*b3[j]
		}
	}
}

// addRowDotsGo adds to element i of the column dst the dot product of row i
// of x with row i of y.
func addRowDotsGo(dst, x, y *View) {
	for i := range x.Rows {
		sum := 0.0
		for j := range x.Cols {
			sum += x.Data[i*x.RowStride+j*x.ColStride] * y.Data[i*y.RowStride+j*y.ColStride]
		}
		dst.Data[i*dst.RowStride] += sum
	}
}

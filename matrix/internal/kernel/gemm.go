package kernel

// A micropanel is up to NR columns of c = a·b. The microkernel computes it MR
// rows at a time. Such a microtile stays in registers while its sums run over the
// whole depth, so each element loaded from a or b is used several times, and
// arithmetic sets the pace instead of memory.
type micropanel struct {
	c, a, b                []float64 // each begins at the micropanel's first element
	rows, cols, depth      int
	cRowStride             int
	aRowStride, aColStride int
	bRowStride, bColStride int // bColStride is 0, except in Dots
	accumulate             bool
	prefetch               prefetchHint
}

// A prefetchHint names elements that a later microtile will need: at term k, the
// one that lies offset+k*stride after the microtile's first element of a. Any
// address will do, since a prefetch cannot fault.
type prefetchHint struct{ offset, stride int }

// GEMM sets c to a·b, or adds a·b to c: it is BLIS's macrokernel.
// Any strides will do for a. The rows of c must be contiguous, and so must those
// of b within each micropanel: b.ColStride only says where a micropanel begins.
func GEMM(c, a, b View, accumulate bool) {
	mr, nr := Active.MR, Active.NR
	p := micropanel{
		depth:      a.Cols,
		cRowStride: c.RowStride,
		aRowStride: a.RowStride,
		aColStride: a.ColStride,
		bRowStride: b.RowStride,
		accumulate: accumulate,
	}
	// MR rows of a stay in the L1 cache while they meet every micropanel of b.
	// With one micropanel, a tiny a or few terms, fewer calls matter more.
	const tinySize = 512 // elements
	rowsPerCall := mr
	switch {
	case c.Cols <= nr || a.Rows*a.Cols <= tinySize:
		rowsPerCall = c.Rows
	case a.Cols <= 16:
		rowsPerCall = 2 * mr
	}
	for i := 0; i < c.Rows; i += rowsPerCall {
		p.a = a.Data[i*a.RowStride:]
		p.rows = min(rowsPerCall, c.Rows-i)
		for j, panelIndex := 0, 0; j < c.Cols; j, panelIndex = j+nr, panelIndex+1 {
			p.c = c.Data[i*c.RowStride+j:]
			p.b = b.Data[j*b.ColStride:]
			p.cols = min(nr, c.Cols-j)
			switch {
			case a.ColStride != 1: // a's columns, a little further down
				p.prefetch = prefetchHint{4 * mr, a.ColStride}
			case c.Cols > 4*nr: // the next MR rows of a, one for each micropanel
				p.prefetch = prefetchHint{(mr + min(panelIndex, mr)) * a.RowStride, 1}
			default: // all of the next MR rows of a
				p.prefetch = prefetchHint{mr * a.RowStride, mr}
			}
			p.run()
		}
	}
}

// Dots finds the dot product of each row of a with each row of bT, all but the
// last step: it leaves a vector of partial sums for each in a row of sums.
// The rows must be contiguous, and a whole number of vectors long.
//
// It needs Active.HasDotKernel. Plain Go has a single lane, so its twin is GEMM.
func Dots(sums, a, bT View, accumulate bool) {
	lanes, nr := Active.Lanes, Active.NR
	mr := BalanceBlockSize(sums.Rows, Active.MR, 1) // a last microtile of one row would wait for each FMA
	p := micropanel{
		depth:      a.Cols / lanes,
		cRowStride: sums.RowStride,
		aRowStride: a.RowStride,
		aColStride: lanes,
		bRowStride: lanes,
		bColStride: bT.RowStride,
		accumulate: accumulate,
	}
	for i := 0; i < sums.Rows; i += mr {
		p.a = a.Data[i*a.RowStride:]
		p.rows = min(mr, sums.Rows-i)
		for j := 0; j < sums.Cols; j += nr {
			p.c = sums.Data[i*sums.RowStride+j:]
			p.b = bT.Data[j/lanes*bT.RowStride:]
			p.cols = min(nr, sums.Cols-j)
			p.run()
		}
	}
}

func (p *micropanel) runGo() {
	for i := 0; i < p.rows; i += 2 {
		p.multiplyTwoRows(i, min(i+1, p.rows-1))
	}
}

// multiplyTwoRows computes rows i0 and i1, which may be the same row. Scalar
// registers are too few to hold a microtile of c, so they hold 2×4 elements of a
// while it walks along the rows.
func (p *micropanel) multiplyTwoRows(i0, i1 int) {
	c0 := p.c[i0*p.cRowStride:][:p.cols]
	c1 := p.c[i1*p.cRowStride:][:p.cols]
	if !p.accumulate {
		clear(c0)
		clear(c1)
	}
	getA := func(i, k int) float64 { return p.a[i*p.aRowStride+k*p.aColStride] }
	getRowOfB := func(k int) []float64 { return p.b[k*p.bRowStride:][:len(c0)] }
	k := 0
	for ; k+4 <= p.depth; k += 4 {
		b0, b1, b2, b3 := getRowOfB(k), getRowOfB(k+1), getRowOfB(k+2), getRowOfB(k+3)
		x0, x1, x2, x3 := getA(i0, k), getA(i0, k+1), getA(i0, k+2), getA(i0, k+3)
		y0, y1, y2, y3 := getA(i1, k), getA(i1, k+1), getA(i1, k+2), getA(i1, k+3)
		for j := range c0 {
			sum0 := c0[j] + x0*b0[j] + x1*b1[j] + x2*b2[j] + x3*b3[j]
			sum1 := c1[j] + y0*b0[j] + y1*b1[j] + y2*b2[j] + y3*b3[j]
			c0[j] = sum0
			c1[j] = sum1
		}
	}
	for ; k < p.depth; k++ {
		x, y := getA(i0, k), getA(i1, k)
		for j, b := range getRowOfB(k) {
			sum0 := c0[j] + x*b
			sum1 := c1[j] + y*b
			c0[j] = sum0
			c1[j] = sum1
		}
	}
}

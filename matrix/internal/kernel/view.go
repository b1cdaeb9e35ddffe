package kernel

import "math"

// A View is a strided matrix: element (i, j) is Data[i*RowStride+j*ColStride].
// A stride of 0 broadcasts a row or a column.
type View struct {
	Data                 []float64 // runs to the end of the storage, padding included
	Rows, Cols           int
	RowStride, ColStride int
}

// Padding is how many elements must follow the last one of a View in its Data.
// Kernels load whole vectors, even at the end of a row. They never store past
// it, and what they load there does not reach the result.
const Padding = 8

// MaxElements keeps storage sizes from overflowing an int.
const MaxElements = math.MaxInt / 16

// CacheLine is the number of float64s in a cache line.
const CacheLine = 8

// ChooseRowStride returns the leading dimension for rows of cols elements. Rows
// are aligned for vectors. Long rows begin on cache lines, but never a multiple
// of four lines apart, or the elements of a column would map to few cache sets.
func ChooseRowStride(cols int) int {
	lineCount := CeilDiv(cols, CacheLine)
	switch {
	case cols <= CacheLine/2:
		return max(cols, 1)
	case cols < 4*CacheLine: // more of them fit in the L1 cache
		return RoundUp(cols, max(Active.Lanes, CacheLine/2))
	case lineCount > 4 && lineCount%4 == 0:
		lineCount++
	}
	return lineCount * CacheLine
}

// NewView returns a row-major view of zeros.
func NewView(rows, cols int) View { return new(Buffer).GetView(rows, cols) }

// A Buffer is storage that is reused for one view after another.
type Buffer []float64

// GetView returns a row-major view of whatever the buffer held before.
func (b *Buffer) GetView(rows, cols int) View {
	stride := ChooseRowStride(cols)
	size := rows*stride + Padding
	if len(*b) < size {
		*b = make(Buffer, size)
		adviseHugePages(*b)
	}
	return View{Data: (*b)[:size], Rows: rows, Cols: cols, RowStride: stride, ColStride: 1}
}

// GetViewLike is GetView in the shape of v. It is column-major if v is.
func (b *Buffer) GetViewLike(v View) View {
	if v.ColStride != 1 {
		return b.GetView(v.Cols, v.Rows).T()
	}
	return b.GetView(v.Rows, v.Cols)
}

// ToRowMajor returns v if its rows are contiguous, and otherwise a copy in b.
func (b *Buffer) ToRowMajor(v View) View {
	if v.ColStride == 1 {
		return v
	}
	return CopyView(b.GetView(v.Rows, v.Cols), v)
}

// CopyView copies src to dst, which has the same shape, and returns dst.
func CopyView(dst, src View) View {
	e := Elementwise{Op: Copy, Dst: dst, X: src}
	e.Orient()
	switch {
	case dst.IsEmpty():
	case e.X.ColStride > 1:
		transpose(&e.Dst, &e.X)
	default:
		e.Y = View{Data: src.Data}
		e.Run()
	}
	return dst
}

// Clear sets the elements of v to 0.
func (v *View) Clear() { CopyView(*v, View{Data: zeros[:]}) }

var zeros [1 + Padding]float64

// IsEmpty reports whether v has no elements.
func (v *View) IsEmpty() bool { return v.Rows == 0 || v.Cols == 0 }

// Row returns row i, which must be contiguous.
func (v *View) Row(i int) []float64 {
	if v.Cols == 0 {
		return nil
	}
	return v.Data[i*v.RowStride:][:v.Cols]
}

// T returns the transpose.
func (v View) T() View {
	return View{Data: v.Data, Rows: v.Cols, Cols: v.Rows, RowStride: v.ColStride, ColStride: v.RowStride}
}

// RowRange returns rows start to end-1.
func (v View) RowRange(start, end int) View {
	v.Rows = end - start
	if !v.IsEmpty() {
		v.Data = v.Data[start*v.RowStride:]
	}
	return v
}

// ColRange returns columns start to end-1.
func (v View) ColRange(start, end int) View {
	v.Cols = end - start
	if !v.IsEmpty() {
		v.Data = v.Data[start*v.ColStride:]
	}
	return v
}

// GetBlock returns the part of v that block covers.
func (v View) GetBlock(block Block) View {
	return v.RowRange(block.Top, block.Bottom).ColRange(block.Left, block.Right)
}

// sharesStorage reports whether two views were taken from one matrix.
func (v *View) sharesStorage(other *View) bool {
	return len(v.Data) > 0 && len(other.Data) > 0 && &v.Data[len(v.Data)-1] == &other.Data[len(other.Data)-1]
}

// IsSame reports whether two views have the same elements at the same indices.
func (v *View) IsSame(other *View) bool {
	sameLayout := v.Rows == other.Rows && v.Cols == other.Cols && v.RowStride == other.RowStride
	return sameLayout && len(v.Data) == len(other.Data) && v.sharesStorage(other)
}

// Overlaps reports whether two views share an element.
func (v *View) Overlaps(other *View) bool {
	if !v.sharesStorage(other) || v.IsEmpty() || other.IsEmpty() {
		return false
	}
	a := v.getBounds()
	b := other.getBounds()
	return a.top <= b.bottom && b.top <= a.bottom && a.left <= b.right && b.left <= a.right
}

type bounds struct{ top, left, bottom, right int }

// getBounds returns where v lies in its storage, counted back from the end.
func (v *View) getBounds() bounds {
	stride := max(v.RowStride, v.ColStride)
	first := len(v.Data) - Padding - 1
	last := first - (v.Rows-1)*v.RowStride - (v.Cols-1)*v.ColStride
	return bounds{top: last / stride, left: last % stride, bottom: first / stride, right: first % stride}
}

package kernel

import "math"

// An Op makes one number of two, x and y.
type Op int

const (
	Copy            Op = iota // x
	Combine                   // αx + βy
	CombineSquare             // αx + βy²
	Mul                       // x·y
	Div                       // x/y
	Max                       // the larger, or NaN if either is
	Greater                   // 1 if x > y, else 0
	DivByRoot                 // x / (√(αy) + β)
	Exp                       // eˣ; the vector kernels flush results under 1e-307 to 0
	DivByOnePlusExp           // x / (1 + eᵝʸ)
)

// An Elementwise is an Op on every element of a view that is not empty.
// The rows of Dst must be contiguous. X and Y may also have a ColStride of 0.
type Elementwise struct {
	Op          Op
	Dst, X, Y   View
	Alpha, Beta float64
}

// Orient transposes the views if the columns of Dst are contiguous, rather than its rows.
func (e *Elementwise) Orient() {
	if e.Dst.ColStride != 1 || e.Dst.Cols == 1 && e.Dst.RowStride == 1 {
		e.Dst = e.Dst.T()
		e.X = e.X.T()
		e.Y = e.Y.T()
	}
}

func (e *Elementwise) runGo() {
	alpha := e.Alpha
	beta := e.Beta
	switch e.Op {
	case Copy:
		e.applyFunc(func(x, _ float64) float64 { return x })
	case Combine:
		e.applyFunc(func(x, y float64) float64 { return alpha*x + beta*y })
	case CombineSquare:
		e.applyFunc(func(x, y float64) float64 { return alpha*x + beta*y*y })
	case Mul:
		e.applyFunc(func(x, y float64) float64 { return x * y })
	case Div:
		e.applyFunc(func(x, y float64) float64 { return x / y })
	case Max:
		e.applyFunc(func(x, y float64) float64 { return max(x, y) })
	case Greater:
		e.applyFunc(func(x, y float64) float64 {
			if x > y {
				return 1
			}
			return 0
		})
	case DivByRoot:
		e.applyFunc(func(x, y float64) float64 { return x / (math.Sqrt(alpha*y) + beta) })
	case Exp:
		e.applyFunc(func(x, _ float64) float64 { return math.Exp(x) })
	case DivByOnePlusExp:
		e.applyFunc(func(x, y float64) float64 { return x / (1 + math.Exp(beta*y)) })
	}
}

func (e *Elementwise) applyFunc(f func(x, y float64) float64) {
	for i := range e.Dst.Rows {
		x := e.X.Data[i*e.X.RowStride:]
		y := e.Y.Data[i*e.Y.RowStride:]
		dst := e.Dst.Row(i)
		for j := range dst {
			dst[j] = f(x[j*e.X.ColStride], y[j*e.Y.ColStride])
		}
	}
}

// transposeGo copies src to dst, whose rows are contiguous while those of src are not.
func transposeGo(dst, src *View) {
	for i := range dst.Rows {
		row := dst.Row(i)
		for j := range row {
			row[j] = src.Data[i*src.RowStride+j*src.ColStride]
		}
	}
}

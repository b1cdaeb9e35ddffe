package matrix

import (
	"fmt"

	"digitnet/matrix/internal/kernel"
	"digitnet/matrix/parallel"
)

// The operations in this file work element by element, broadcast their operands,
// and return m. An operand may be m itself, or overlap it.

var zero, one = Scalar(0), Scalar(1)

// Clear sets m to 0.
func (m Matrix) Clear() Matrix { return m.apply(kernel.Copy, 0, &zero, 0, &zero) }

// Copy sets m to a.
func (m Matrix) Copy(a Matrix) Matrix { return m.apply(kernel.Copy, 0, &a, 0, &zero) }

// Combine sets m to αa + βb.
func (m Matrix) Combine(alpha float64, a Matrix, beta float64, b Matrix) Matrix {
	return m.apply(kernel.Combine, alpha, &a, beta, &b)
}

// Scale sets m to αa.
func (m Matrix) Scale(alpha float64, a Matrix) Matrix {
	return m.apply(kernel.Combine, alpha, &a, 0, &zero)
}

// Sub sets m to a − b.
func (m Matrix) Sub(a, b Matrix) Matrix { return m.apply(kernel.Combine, 1, &a, -1, &b) }

// CombineSquare sets m to αa + βb².
func (m Matrix) CombineSquare(alpha float64, a Matrix, beta float64, b Matrix) Matrix {
	return m.apply(kernel.CombineSquare, alpha, &a, beta, &b)
}

// DivByRoot sets m to a / (√(αb) + β).
func (m Matrix) DivByRoot(a Matrix, alpha float64, b Matrix, beta float64) Matrix {
	return m.apply(kernel.DivByRoot, alpha, &a, beta, &b)
}

// DivByOnePlusExp sets m to a / (1 + eᵝᵇ). It takes one pass over the elements,
// where Scale, Exp, Add and Div take four.
func (m Matrix) DivByOnePlusExp(a Matrix, beta float64, b Matrix) Matrix {
	return m.apply(kernel.DivByOnePlusExp, 0, &a, beta, &b)
}

// Max sets m to the larger of a and b, or to NaN where either is NaN.
func (m Matrix) Max(a, b Matrix) Matrix { return m.apply(kernel.Max, 0, &a, 0, &b) }

// Greater sets m to 1 where a > b, and to 0 elsewhere.
func (m Matrix) Greater(a, b Matrix) Matrix { return m.apply(kernel.Greater, 0, &a, 0, &b) }

// Add adds a to m.
func (m Matrix) Add(a Matrix) Matrix { return m.apply(kernel.Combine, 1, &m, 1, &a) }

// AddScaled adds αa to m.
func (m Matrix) AddScaled(alpha float64, a Matrix) Matrix {
	return m.apply(kernel.Combine, 1, &m, alpha, &a)
}

// Hadamard multiplies m by a, element by element: m ⊙ a.
func (m Matrix) Hadamard(a Matrix) Matrix { return m.apply(kernel.Mul, 0, &m, 0, &a) }

// Div divides m by a.
func (m Matrix) Div(a Matrix) Matrix { return m.apply(kernel.Div, 0, &m, 0, &a) }

// Reciprocal replaces m with 1/m.
func (m Matrix) Reciprocal() Matrix { return m.apply(kernel.Div, 0, &one, 0, &m) }

// Exp replaces m with eᵐ. A result under 1e-307 may become 0.
func (m Matrix) Exp() Matrix { return m.apply(kernel.Exp, 0, &m, 0, &zero) }

// Map sets m to f(a), row by row. It serves any function, but without vector instructions.
func (m Matrix) Map(f func(float64) float64, a Matrix) Matrix {
	view := m.Copy(a).view
	for i := range view.Rows {
		for j := range view.Cols {
			element := &view.Data[i*view.RowStride+j*view.ColStride]
			*element = f(*element)
		}
	}
	return m
}

// apply lays the operands out as the kernels need them, and runs one.
func (m *Matrix) apply(op kernel.Op, alpha float64, x *Matrix, beta float64, y *Matrix) Matrix {
	m.checkWritable()
	var e kernel.Elementwise
	e.Op = op
	e.Alpha = alpha
	e.Beta = beta
	e.Dst = m.view
	m.prepareOperand(&e.X, x)
	m.prepareOperand(&e.Y, y)
	if e.Dst.IsEmpty() {
		return *m
	}
	e.Orient()
	if e.X.ColStride > 1 && op == kernel.Copy {
		kernel.CopyView(e.Dst, e.X)
		return *m
	}
	if e.X.ColStride > 1 || e.Y.ColStride > 1 {
		e.X = toRowMajor(e.X)
		e.Y = toRowMajor(e.Y)
	}
	if e.Dst.Rows*e.Dst.Cols < 2*elementsPerTask || parallel.Workers() == 1 {
		e.Run()
		return *m
	}
	job := elementwiseJob{Elementwise: e, rowsPerTask: kernel.CeilDiv(elementsPerTask, e.Dst.Cols)}
	parallel.For(kernel.CeilDiv(e.Dst.Rows, job.rowsPerTask), job)
	return *m
}

// prepareOperand sets view to a in m's shape, such that it is safe to read while m is written.
func (m *Matrix) prepareOperand(view *kernel.View, a *Matrix) {
	*view = a.toDense()
	if !m.view.IsSame(view) && m.view.Overlaps(view) {
		*view = a.Clone().view
	}
	broadcast(view, m.view.Rows, m.view.Cols)
}

// broadcast gives view a shape, by a stride of 0 along any axis of length 1.
func broadcast(view *kernel.View, rows, cols int) {
	if view.Rows != rows && view.Rows != 1 || view.Cols != cols && view.Cols != 1 {
		panic(fmt.Sprintf("matrix: cannot broadcast %d×%d to %d×%d", view.Rows, view.Cols, rows, cols))
	}
	if view.Rows == 1 {
		view.RowStride = 0
	}
	if view.Cols == 1 {
		view.ColStride = 0
	}
	view.Rows = rows
	view.Cols = cols
}

// toRowMajor returns view, or a copy of it if its rows are not contiguous.
func toRowMajor(view kernel.View) kernel.View {
	if view.ColStride <= 1 {
		return view
	}
	return kernel.CopyView(kernel.NewView(view.Rows, view.Cols), view)
}

// elementsPerTask is the least work that repays handing it to another core.
const elementsPerTask = 1 << 13

// An elementwiseJob is an operation whose tasks are ranges of rows.
type elementwiseJob struct {
	kernel.Elementwise
	rowsPerTask int
}

// Do applies the operation to one range of rows.
func (e elementwiseJob) Do(task int) {
	start := task * e.rowsPerTask
	end := min(start+e.rowsPerTask, e.Dst.Rows)
	e.Dst = e.Dst.RowRange(start, end)
	e.X = e.X.RowRange(start, end)
	e.Y = e.Y.RowRange(start, end)
	e.Run()
}

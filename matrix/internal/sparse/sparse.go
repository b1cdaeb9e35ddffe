// Package sparse indexes matrices of bytes in block compressed sparse row (BCSR)
// form, and multiplies them by dense matrices (SpMM). dynamic.go does the same for
// a dense matrix that is mostly 0.
package sparse

import "digitnet/matrix/internal/kernel"

// A Matrix is an immutable matrix of bytes, with an index of its non-zero elements.
type Matrix struct {
	Rows, Cols   int
	bytes        [][]byte // the rows or, if isTransposed, the columns
	isTransposed bool
	values       *[256]float64 // the number that each byte stands for
	transpose    *Matrix

	tiles   kernel.Partition
	indices []kernel.BCSR // by tile
}

// FromRows returns the matrix whose element (i, j) is values[rows[i][j]], and
// where values[0] is 0. It keeps rows, which must not change.
func FromRows(rows [][]byte, cols int, values *[256]float64) *Matrix {
	m := &Matrix{Rows: len(rows), Cols: cols, bytes: rows, values: values}
	m.transpose = &Matrix{Rows: cols, Cols: len(rows), bytes: rows, values: values, isTransposed: true, transpose: m}
	scratch := scratchPool.Get().(*scratch)
	defer scratchPool.Put(scratch)
	scratch.prefetch(rows)
	m.buildIndices(scratch)
	m.transpose.buildIndices(scratch)
	return m
}

// T returns the transpose.
func (m *Matrix) T() *Matrix { return m.transpose }

// At returns element (i, j).
func (m *Matrix) At(i, j int) float64 { return m.values[m.getByte(i, j)] }

func (m *Matrix) getByte(i, j int) byte {
	if m.isTransposed {
		return m.bytes[j][i]
	}
	return m.bytes[i][j]
}

// SelectRows returns the rows that have the given indices.
func (m *Matrix) SelectRows(indices []int) *Matrix {
	rows := make([][]byte, len(indices))
	for n, i := range indices {
		if !m.isTransposed {
			rows[n] = m.bytes[i]
			continue
		}
		rows[n] = make([]byte, m.Cols)
		for j := range m.Cols {
			rows[n][j] = m.getByte(i, j)
		}
	}
	return FromRows(rows, m.Cols, m.values)
}

// RowRange returns rows start to end-1.
func (m *Matrix) RowRange(start, end int) *Matrix {
	if end-start == m.Rows {
		return m
	}
	indices := make([]int, end-start)
	for n := range indices {
		indices[n] = start + n
	}
	return m.SelectRows(indices)
}

// ToDense returns a copy with the zeros written out.
func (m *Matrix) ToDense() kernel.View {
	if m.isTransposed {
		return m.transpose.ToDense().T()
	}
	dense := kernel.NewView(m.Rows, m.Cols)
	for i, bytes := range m.bytes {
		row := dense.Row(i)
		for j, b := range bytes {
			row[j] = m.values[b]
		}
	}
	return dense
}

// StorageSize returns about how many bytes the indices of m and of its transpose take.
func (m *Matrix) StorageSize() int {
	size := 0
	for _, side := range []*Matrix{m, m.transpose} {
		for _, index := range side.indices {
			size += 4*len(index.Entries) + 6*len(index.Pairs)
		}
	}
	return size
}

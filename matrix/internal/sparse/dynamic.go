package sparse

import (
	"math"
	"slices"
	"sync"

	"digitnet/matrix/internal/kernel"
	"digitnet/matrix/parallel"
)

// This file exploits dynamic sparsity: the zeros that turn up in a dense matrix,
// as in ReLU's activations. It builds an index for one product only.

// ShouldIndex reports whether MultiplyDense is faster for a·b than a dense product.
func ShouldIndex(a, b *kernel.View) bool {
	const minRows, minCols = 96, 64
	return a.Rows >= minRows && min(a.Cols, b.Cols) >= minCols && isMostlyZero(a)
}

// isMostlyZero reports whether about two thirds of v are 0, by a fixed sample.
func isMostlyZero(v *kernel.View) bool {
	const sampleSize = 128
	const rowStep, colStep = 0xc13fa9a9, 0x91e10da5 // a low-discrepancy sequence, in 2³²nds
	nonZeroCount := 0
	for n := uint32(1); n <= sampleSize && nonZeroCount <= sampleSize/3; n++ {
		i := int(uint64(n*rowStep) * uint64(v.Rows) >> 32)
		j := int(uint64(n*colStep) * uint64(v.Cols) >> 32)
		if v.Data[i*v.RowStride+j*v.ColStride] != 0 {
			nonZeroCount++
		}
	}
	return nonZeroCount <= sampleSize/3
}

// A pair has two values for each column of a tile, and a byte must index them.
const maxDenseTileRows, maxDenseTileCols = 256, 128

var indexPool = sync.Pool{New: func() any { return new(kernel.BCSR) }}

// MultiplyDense sets c to a·b, or adds a·b to c, and skips the zeros of a.
// None of the three may be empty.
func MultiplyDense(c, a, b kernel.View, accumulate bool) {
	const minTileRows, maxBlockCols = 32, 1024
	rowLimit := min(max(minTileRows, kernel.CeilDiv(c.Rows, parallel.Workers())), maxDenseTileRows)
	blocks := kernel.Partition{
		Rows:      c.Rows,
		Cols:      c.Cols,
		BlockRows: kernel.BalanceBlockSize(c.Rows, rowLimit, 2),
		BlockCols: kernel.BalanceBlockSize(c.Cols, maxBlockCols, kernel.CacheLine),
	}
	parallel.For(blocks.CountBlocks(), parallel.Func(func(task int) {
		block := blocks.GetBlock(task)
		kernel.Accumulate(c.GetBlock(block), accumulate, func(c kernel.View, buffer *kernel.Buffer) {
			addDenseProduct(c, a.RowRange(block.Top, block.Bottom), b.ColRange(block.Left, block.Right), buffer)
		})
	}))
}

// addDenseProduct adds a·b to c, one tile of a at a time.
func addDenseProduct(c, a, b kernel.View, buffer *kernel.Buffer) {
	index := indexPool.Get().(*kernel.BCSR)
	defer indexPool.Put(index)
	tileCols := kernel.BalanceBlockSize(a.Cols, maxDenseTileCols, 1)
	panelWidth := choosePanelWidth(c.Cols)
	for k := 0; k < a.Cols; k += tileCols {
		end := min(k+tileCols, a.Cols)
		buildDenseIndex(index, a.ColRange(k, end))
		for left := 0; left < c.Cols; left += panelWidth {
			right := min(left+panelWidth, c.Cols)
			kernel.SpMM(c.ColRange(left, right), *index, buffer.ToRowMajor(b.RowRange(k, end).ColRange(left, right)))
		}
	}
}

// buildDenseIndex overwrites index with that of tile. It pairs neighboring rows.
func buildDenseIndex(index *kernel.BCSR, tile kernel.View) {
	size := kernel.CeilDiv(tile.Rows, 2)*tile.Cols + maxDenseTileCols
	index.Pairs = index.Pairs[:0]
	index.Entries = slices.Grow(index.Entries[:0], size)[:size]
	index.Values = slices.Grow(index.Values[:0], 2*size)[:2*size]
	index.ValueStride = 2
	start := 0
	for upper := 0; upper < tile.Rows; upper += 2 {
		lower := min(upper+1, tile.Rows-1)
		entries := (*[maxDenseTileCols]uint32)(index.Entries[start:])
		values := (*[maxDenseTileCols * 2]float64)(index.Values[2*start:])
		count := listDenseEntries(entries, values, tile.RowRange(upper, lower+1))
		if count > 0 {
			index.Pairs = append(index.Pairs, kernel.RowPair{Upper: uint16(upper), Lower: uint16(lower), EntryCount: uint16(count)})
			start += count
		}
	}
}

// listDenseEntries is kernel.ListEntries for one or two rows of numbers, which it copies to values.
func listDenseEntries(entries *[maxDenseTileCols]uint32, values *[maxDenseTileCols * 2]float64, rows kernel.View) int {
	upper := rows.Data[:(rows.Cols-1)*rows.ColStride+1]
	lower := rows.Data[(rows.Rows-1)*rows.RowStride:][:len(upper)]
	count := listNonZeroColumns(entries, upper, lower, rows.ColStride)
	for i, j := range entries[:count] {
		entries[i] = j<<16 | uint32(2*i+1)<<8 | uint32(2*i)
		values[2*i] = upper[int(j)*rows.ColStride]
		values[2*i+1] = lower[int(j)*rows.ColStride]
	}
	for i := 0; rows.Rows == 1 && i < count; i++ {
		values[2*i+1] = 0
	}
	return count
}

// listNonZeroColumns writes the columns in which either row is not 0, and returns
// their number. Like kernel.ListEntries, it is branchless. Inlined, it would run out of registers.
//
//go:noinline
func listNonZeroColumns(columns *[maxDenseTileCols]uint32, upper, lower []float64, stride int) int {
	lower = lower[:len(upper)]
	var count uint64
	var j uint32
	for offset := uint(0); offset < uint(len(upper)); offset += uint(stride) {
		columns[count%maxDenseTileCols] = j
		magnitudeBits := (math.Float64bits(upper[offset]) | math.Float64bits(lower[offset])) << 1
		count += (magnitudeBits | -magnitudeBits) >> 63
		j++
	}
	return int(count)
}

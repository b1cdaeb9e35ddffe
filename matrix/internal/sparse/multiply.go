package sparse

import (
	"digitnet/matrix/internal/kernel"
	"digitnet/matrix/parallel"
)

// An spmm is one multiplication, as a parallel job. Each task computes a block
// of c that is as wide as the kernel's registers.
type spmm struct {
	c, b               kernel.View
	a                  *Matrix
	accumulate         bool
	blocks             kernel.Partition // of c
	firstTile, endTile int              // which of each row of a's tiles to sum
}

// minSplitCols is the narrowest b for which runSplitK pays.
const minSplitCols = 64

// Multiply sets c to a·b, or adds a·b to c. None of the three may be empty.
func Multiply(c kernel.View, a *Matrix, b kernel.View, accumulate bool) {
	s := spmm{c: c, a: a, b: b, accumulate: accumulate, endTile: a.countTilesPerRow()}
	s.blocks = kernel.Partition{Rows: c.Rows, Cols: c.Cols, BlockRows: a.tiles.BlockRows, BlockCols: choosePanelWidth(c.Cols)}
	if c.Cols >= minSplitCols && b.Rows > 4*c.Rows && s.endTile > 1 {
		s.runSplitK()
		return
	}
	parallel.For(s.blocks.CountBlocks(), s)
}

// choosePanelWidth returns how many of c's columns the kernel computes at a time.
// Only the last panel may end in a partial vector.
func choosePanelWidth(cols int) int {
	isa := kernel.Active
	if cols <= isa.SpMMCols {
		return cols
	}
	return kernel.BalanceBlockSize(cols, isa.SpMMCols/isa.Lanes*isa.Lanes, isa.Lanes)
}

// runSplitK sums over each half of b's rows separately, and then adds the two
// results. It is for a b that is much larger than c, as weights are in a small
// batch. A core then reads only the rows of b that it also updates.
func (s spmm) runSplitK() {
	buffers := kernel.GetBuffers()
	defer buffers.Release()
	first := s
	first.endTile /= 2
	second := s
	second.firstTile = first.endTile
	second.accumulate = false
	second.c = buffers.C.GetViewLike(s.c)

	blockCount := s.blocks.CountBlocks()
	parallel.For(2*blockCount, parallel.Func(func(task int) {
		if task < blockCount {
			first.Do(task)
		} else {
			second.Do(task - blockCount)
		}
	}))
	parallel.For(blockCount, parallel.Func(func(task int) {
		block := s.blocks.GetBlock(task)
		c := first.c.GetBlock(block)
		sum := kernel.Elementwise{Op: kernel.Combine, Dst: c, X: c, Y: second.c.GetBlock(block), Alpha: 1, Beta: 1}
		sum.Orient()
		sum.Run()
	}))
}

// Do computes one block of c, from one row of a's tiles.
func (s spmm) Do(task int) {
	block := s.blocks.GetBlock(task)
	b := s.b.ColRange(block.Left, block.Right)
	c := s.c.GetBlock(block)
	offset := block.Top / s.blocks.BlockRows * s.a.countTilesPerRow()

	kernel.Accumulate(c, s.accumulate, func(c kernel.View, buffer *kernel.Buffer) {
		for n := offset + s.firstTile; n < offset+s.endTile; n++ {
			tile := s.a.tiles.GetBlock(n)
			kernel.SpMM(c, s.a.indices[n], buffer.ToRowMajor(b.RowRange(tile.Left, tile.Right)))
		}
	})
}

func (m *Matrix) countTilesPerRow() int { return kernel.CeilDiv(m.Cols, m.tiles.BlockCols) }

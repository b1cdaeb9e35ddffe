// Package gemm is the general matrix multiplication, c = a·b or c += a·b, for
// dense operands. It follows the structure of BLIS (Van Zee and van de Geijn, 2015):
//
//   - plan.go chooses how to orient the product, and the sizes of its blocks.
//   - This file partitions c into blocks, one to a task, and loops over the depth.
//   - pack.go copies operands into the order that the microkernel reads them in.
//   - dots.go and gemv.go serve a c that is narrow, or a vector.
//   - Package kernel computes MR×NR elements of c at a time, in registers.
//
// One goroutine computes all of a block, so nothing needs a lock. The partition
// changes no element's sum, so the bits are the same on any number of cores.
package gemm

import (
	"digitnet/matrix/internal/kernel"
	"digitnet/matrix/parallel"
)

// A gemm is one multiplication, as a parallel job.
type gemm struct {
	c, a, b    kernel.View
	accumulate bool
	method     method
	blocks     kernel.Partition // of c: BLIS calls a block's rows mc, and its columns nc
	kc         int              // the depth of one pass over a block
}

// A method is a way to compute a block of c.
type method int

const (
	byMicrotiles method = iota
	byDots              // if c has a few columns
	byColumn            // if c is a column
	byRow               // if c is a row
)

// Multiply sets c to a·b, or adds a·b to c. None of the three may be empty.
func Multiply(c, a, b kernel.View, accumulate bool) {
	g := gemm{c: c, a: a, b: b, accumulate: accumulate}
	g.chooseOrientation()
	g.chooseBlockSizes()
	g.partitionOutput()
	parallel.For(g.blocks.CountBlocks(), g)
}

// Do computes one block of c.
func (g gemm) Do(task int) {
	block := g.blocks.GetBlock(task)
	a := g.a.RowRange(block.Top, block.Bottom)
	b := g.b.ColRange(block.Left, block.Right)
	c := g.c.GetBlock(block)

	buffers := kernel.GetBuffers()
	defer buffers.Release()
	buffers.WriteRowMajor(c, g.accumulate, func(c kernel.View) {
		if !g.accumulate && g.method != byMicrotiles { // the other methods only add to c
			c.Clear()
		}
		switch g.method {
		case byMicrotiles:
			g.multiplyByMicrotiles(c, a, b, buffers)
		case byDots:
			g.multiplyByDots(c, a, b, buffers)
		case byColumn:
			g.multiplyByColumn(c, a, b, buffers)
		case byRow:
			g.multiplyByRow(c, a, b)
		}
	})
}

// multiplyByMicrotiles sums over the columns of a and the rows of b, kc at a time.
func (g *gemm) multiplyByMicrotiles(c, a, b kernel.View, buffers *kernel.Buffers) {
	for k := 0; k < a.Cols; k += g.kc {
		end := min(k+g.kc, a.Cols)
		aBlock := a.ColRange(k, end)
		bBlock := b.RowRange(k, end)
		if c.Cols > 4*kernel.Active.NR { // a is read so often that a copy pays
			aBlock = buffers.A.ToRowMajor(aBlock)
		}
		if c.Rows >= minRowsToPack || c.Rows > fewRows && b.ColStride != 1 {
			bBlock = packPanels(&buffers.B, bBlock)
		} else {
			bBlock = buffers.B.ToRowMajor(bBlock)
		}
		kernel.GEMM(c, aBlock, bBlock, g.accumulate || k > 0)
	}
}

package gemm

import (
	"math"

	"digitnet/matrix/internal/kernel"
	"digitnet/matrix/parallel"
)

const (
	// A kc×nc block of b stays in the cache while up to this many rows of a pass over it.
	maxMC = 1024

	// When a has only a few rows, b is not reused enough to repay a wait for it.
	// Its blocks are then wide and shallow, which memory delivers fastest.
	shallowKC, shallowNC = 128, 2048

	// A b of more elements than this outgrows the L3 cache. Its blocks are shallower
	// still, as the hardware prefetcher follows only so many rows at once.
	maxCachedSize, streamingKC = 3 << 20, 8

	// Up to this many rows of a, the product waits for b rather than for a.
	fewRows = 48

	// From this many rows of a, packing b pays.
	minRowsToPack = 192
)

// chooseOrientation chooses between c = a·b and the equal cᵀ = bᵀ·aᵀ, and the
// method. It goes by shapes and strides alone.
func (g *gemm) chooseOrientation() {
	transposed := gemm{c: g.c.T(), a: g.b.T(), b: g.a.T(), accumulate: g.accumulate}
	cost := g.chooseMethod()
	if transposed.chooseMethod() < cost {
		*g = transposed
	}
}

// chooseMethod sets g.method, and returns the estimated cost in vector
// multiplications. Microtiles run their vectors along the rows of b and c. Dot
// products run them along the rows of a and the columns of b.
func (g *gemm) chooseMethod() float64 {
	isa := kernel.Active
	m, k, n := float64(g.c.Rows), float64(g.a.Cols), float64(g.c.Cols)
	getCopyCost := func(stride int) float64 { return 1.5 * float64(min(stride-1, 1)) } // for one element

	vectorCount := kernel.CeilDiv(g.c.Cols, isa.Lanes)
	termCost := float64(vectorCount)
	if vectorCount%(isa.NR/isa.Lanes) == 1 { // a last micropanel of one vector waits for its loads of a
		termCost += 0.5
	}
	microtileCost := m*k*max(2, termCost) + k*n*getCopyCost(g.b.ColStride)
	dotCost := math.Inf(1)
	switch {
	case g.a.ColStride != 1:
	case n == 1:
		dotCost = m * float64(kernel.CeilDiv(g.a.Cols, isa.Lanes)+1)
	case isa.HasDotKernel && n <= maxDotCols && k >= 64:
		const loadFactor, reductionCost = 1.4, 10 // both operands are whole vectors
		dotCost = m*n*(loadFactor*k/float64(isa.Lanes)+reductionCost) + k*n*getCopyCost(g.b.RowStride)
	}
	switch {
	case dotCost < microtileCost && n == 1:
		g.method = byColumn
	case dotCost < microtileCost:
		g.method = byDots
	case m == 1 && n >= minRowLength && g.b.ColStride == 1:
		g.method = byRow
	}
	return min(microtileCost, dotCost) + m*n*getCopyCost(g.c.ColStride)
}

// chooseBlockSizes fits mc, nc and kc to the caches.
func (g *gemm) chooseBlockSizes() {
	isa := kernel.Active
	mc, nc, kc := maxMC, isa.NC, isa.KC
	switch {
	case g.method == byDots:
		kc = dotKC
	case g.method == byColumn: // no part of a is read twice
		mc = g.c.Rows
	case g.method == byRow:
		nc = 2 * shallowNC
	case g.c.Cols <= isa.NR && g.a.ColStride == 1: // b is small, so read each row of a in one pass
		kc *= 4
	case g.c.Cols > isa.NR && g.c.Rows <= fewRows:
		nc, kc = shallowNC, shallowKC
		if g.c.Rows <= 4*isa.MR && g.b.ColStride == 1 && g.b.Rows*g.b.Cols > maxCachedSize {
			kc = streamingKC
		}
	case g.a.Cols < kc: // a shallow block of b can be wider
		nc = nc * (kc / g.a.Cols)
	}
	g.blocks = kernel.Partition{
		Rows:      g.c.Rows,
		Cols:      g.c.Cols,
		BlockRows: kernel.BalanceBlockSize(g.c.Rows, mc, isa.MR),
		BlockCols: kernel.BalanceBlockSize(g.c.Cols, nc, isa.NR),
	}
	g.kc = kernel.BalanceBlockSize(g.a.Cols, kc, 8)
}

// partitionOutput halves the blocks until every core has a few. It stops early
// when a block would be less work than handing it to another core.
func (g *gemm) partitionOutput() {
	const minTaskCost = 1 << 18 // multiplications
	isa := kernel.Active
	p := &g.blocks
	taskCount := 4 * (parallel.Workers() - 1)
	depth := max(g.a.Cols, 16) // storing a microtile costs as much as some terms
	switch g.method {
	case byRow: // long rows are read faster
		taskCount = parallel.Workers()
		depth = g.a.Cols
	case byColumn:
		depth = g.a.Cols
	}
	for max(p.BlockRows, isa.MR)*max(p.BlockCols, 8) > minTaskCost/depth && p.CountBlocks() < taskCount {
		switch {
		case p.BlockRows > isa.MR && (p.BlockRows > p.BlockCols || p.BlockCols <= isa.NR):
			p.BlockRows = kernel.RoundUp(p.BlockRows/2, isa.MR)
		case p.BlockCols > isa.NR:
			p.BlockCols = kernel.RoundUp(p.BlockCols/2, isa.NR)
		default:
			return
		}
	}
}

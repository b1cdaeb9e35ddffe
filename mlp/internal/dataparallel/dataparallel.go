// Package dataparallel spreads a training step over the cores.
//
// A large batch is shared among 16 workers, each with its own workspace and its
// own gradient accumulators, which are then added in order. A small batch gets
// one worker, and package matrix spreads each operation over the cores instead.
// The number of workers depends on sizes alone, so every sum has the same order,
// and the same bits, on any number of cores.
package dataparallel

import (
	"cmp"
	"context"
	"math"

	"digitnet/matrix"
	"digitnet/matrix/parallel"
	"digitnet/mlp/internal/loader"
)

// CountWorkers returns how many workers share exampleCount examples, if each
// needs sizePerExample elements for an example, and fixedSize elements besides.
func CountWorkers(exampleCount int, sizePerExample, fixedSize float64) int {
	const maxWorkers = 16
	const maxElements = 1 << 27 // for all workers together
	if exampleCount < loader.PrefetchSize {
		return 1
	}
	affordable := int(maxElements / (fixedSize + loader.MaxShardSize*sizePerExample))
	return max(1, min(maxWorkers, affordable))
}

// A Workspace is one worker's memory.
type Workspace interface {
	Resize(exampleCount int)
}

// A Pool is the workers of a training run, with the parameters that they train.
type Pool[W Workspace] struct {
	workspaces []W
	costs      []float64 // by worker
	errs       []error   // by worker
	blocks     []Block
	stepCount  int
}

// A Block is a few rows of a parameter matrix: so few that they stay in the
// CPU's cache through every line of the update.
type Block struct {
	Theta    matrix.Matrix
	Gradient matrix.Matrix // summed over the workers
	V, S     matrix.Matrix // the optimizer's state, in the shape of Theta
	Lambda   float64       // the strength of Theta's L2 penalty

	accumulators []matrix.Matrix // of the workers after the first, whose own is Gradient
}

// NewPool returns a pool with a worker for each workspace.
func NewPool[W Workspace](workspaces []W) *Pool[W] {
	return &Pool[W]{
		workspaces: workspaces,
		costs:      make([]float64, len(workspaces)),
		errs:       make([]error, len(workspaces)),
	}
}

// AddParameter registers theta, whose derivative each worker sums in getAccumulator(workspace).
func (p *Pool[W]) AddParameter(theta matrix.Matrix, lambda float64, getAccumulator func(W) matrix.Matrix) {
	const blockSize = 2048 // elements
	rowCount := max(1, blockSize/theta.Cols())
	V := matrix.New(theta.Rows(), theta.Cols())
	S := matrix.New(theta.Rows(), theta.Cols())
	for start := 0; start < theta.Rows(); start += rowCount {
		end := min(start+rowCount, theta.Rows())
		var accumulators []matrix.Matrix
		for _, w := range p.workspaces {
			accumulators = append(accumulators, getAccumulator(w).RowRange(start, end))
		}
		p.blocks = append(p.blocks, Block{
			Theta:        theta.RowRange(start, end),
			Gradient:     accumulators[0],
			V:            V.RowRange(start, end),
			S:            S.RowRange(start, end),
			Lambda:       lambda,
			accumulators: accumulators[1:],
		})
	}
}

// AccumulateGradients calls backpropagate on every shard of a batch, and returns
// the sum of its results. After an error, the pool must not be used again.
func (p *Pool[W]) AccumulateGradients(ctx context.Context, batch loader.Batch, backpropagate func(w W, X matrix.Matrix, classes []int) float64) (float64, error) {
	parallel.For(len(p.workspaces), parallel.Func(func(worker int) {
		w := p.workspaces[worker]
		p.costs[worker] = 0
		start := len(batch.Shards) * worker / len(p.workspaces)
		end := len(batch.Shards) * (worker + 1) / len(p.workspaces)
		for s := start; s < end && ctx.Err() == nil; s++ {
			X, classes, err := batch.Shards[s].Load()
			if err != nil {
				p.errs[worker] = err
				return
			}
			w.Resize(X.Cols())
			p.costs[worker] += backpropagate(w, X, classes)
		}
	}))
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	sum := 0.0
	for _, cost := range p.costs {
		sum += cost
	}
	return sum, cmp.Or(p.errs...)
}

// ApplyGradients adds the workers' accumulators, calls update on every block,
// and clears the accumulators for the next batch.
func (p *Pool[W]) ApplyGradients(update func(*Block)) {
	const flushInterval = 1000 // steps
	p.stepCount++
	parallel.For(len(p.blocks), parallel.Func(func(i int) {
		b := &p.blocks[i]
		for _, accumulator := range b.accumulators {
			b.Gradient.Add(accumulator)
			accumulator.Clear()
		}
		update(b)
		b.Gradient.Clear()
		if p.stepCount%flushInterval == 0 {
			b.Theta.Map(flushToZero, b.Theta)
			b.V.Map(flushToZero, b.V)
			b.S.Map(flushToZero, b.S)
		}
	}))
}

// flushToZero ends the decay of a value that gets no gradient, before it becomes
// a subnormal number, which some CPUs are very slow with.
func flushToZero(x float64) float64 {
	if math.Abs(x) < 1e-100 {
		return 0
	}
	return x
}

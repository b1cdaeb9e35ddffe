// Package loader shuffles a dataset, cuts it into batches, and cuts those into
// shards. It prefetches the shards of small batches on every core, and caches
// the shards that are the same in every epoch.
package loader

import (
	"iter"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"digitnet/matrix"
	"digitnet/matrix/parallel"
)

// MaxShardSize is how many examples go through the layers together: few enough
// to stay in the CPU's cache from the forward pass to the backward one.
const MaxShardSize = 256

// PrefetchSize is how many examples are loaded together, from several batches.
// The shards of a batch of this size or more are loaded by the workers.
const PrefetchSize = 2048

// A Dataset supplies the inputs of examples, one to a column.
type Dataset interface {
	Len() int
	Batch(indices []int, epoch int) matrix.Matrix
	IsAugmented() bool
}

// A Config says how to load a dataset.
type Config struct {
	InputCount int    // the rows that the dataset's matrices must have
	Classes    []int  // of each example, or nil
	BatchSize  int    // 0 is the whole dataset, unshuffled
	Seed       uint64 // fixes the shuffling
	Cache      bool   // keep the shards that will be needed again
}

// A Loader yields the batches of a dataset, epoch after epoch.
type Loader struct {
	Config
	dataset    Dataset
	order      []int
	shuffler   *rand.Rand
	allShards  []*Shard
	cacheBytes atomic.Int64 // that the cache may still take
}

// A Batch is the examples of one step.
type Batch struct {
	Shards     []*Shard
	Size       int     // the number of examples
	Number     int     // counts the run's batches, from 1
	EpochsDone float64 // before this batch, with a fraction
}

// New returns a loader for a dataset that is not empty.
func New(dataset Dataset, config Config) *Loader {
	const maxCacheBytes = 900 << 20 // holds a million handwritten digits
	if config.BatchSize == 0 || config.BatchSize > dataset.Len() {
		config.BatchSize = dataset.Len()
	}
	l := &Loader{
		Config:   config,
		dataset:  dataset,
		order:    make([]int, dataset.Len()),
		shuffler: rand.New(rand.NewPCG(config.Seed, 1)),
	}
	for i := range l.order {
		l.order[i] = i
	}
	if config.Cache && l.isRepeating() {
		l.cacheBytes.Store(maxCacheBytes)
	}
	return l
}

// isRepeating reports whether every epoch has the same shards.
func (l *Loader) isRepeating() bool {
	return l.BatchSize == len(l.order) && !l.dataset.IsAugmented()
}

// ShardSize returns the number of examples in the largest shard.
func (l *Loader) ShardSize() int { return min(l.BatchSize, MaxShardSize) }

// AllShards returns the shards of the whole dataset. BatchSize must cover it.
func (l *Loader) AllShards() []*Shard {
	if l.allShards == nil {
		l.allShards = l.newShards(l.order, 0)
	}
	return l.allShards
}

// Batches yields the batches of an epoch. Epochs count from 0, and must come in order.
func (l *Loader) Batches(epoch int) iter.Seq[Batch] {
	return func(yield func(Batch) bool) {
		if l.isRepeating() {
			if epoch == 0 {
				l.sortFullBatch()
			}
			yield(Batch{Shards: l.AllShards(), Size: l.BatchSize, Number: epoch + 1, EpochsDone: float64(epoch)})
			return
		}
		if l.BatchSize < len(l.order) {
			l.shuffler.Shuffle(len(l.order), func(i, j int) { l.order[i], l.order[j] = l.order[j], l.order[i] })
		}
		batchCount := (len(l.order) + l.BatchSize - 1) / l.BatchSize
		index := 0
		for group := range slices.Chunk(l.order, max(1, PrefetchSize/l.BatchSize)*l.BatchSize) {
			for _, batch := range l.prefetch(group, epoch) {
				batch.Number = epoch*batchCount + index + 1
				batch.EpochsDone = float64(epoch) + float64(index)/float64(batchCount)
				index++
				if !yield(batch) {
					return
				}
			}
		}
	}
}

// prefetch cuts some examples into batches and, if those are small, loads their shards.
func (l *Loader) prefetch(indices []int, epoch int) []Batch {
	var batches []Batch
	var shards []*Shard
	for chunk := range slices.Chunk(indices, l.BatchSize) {
		if l.BatchSize < len(l.order) {
			chunk = slices.Clone(chunk)
			l.sortByClass(chunk)
		}
		batch := Batch{Shards: l.newShards(chunk, epoch), Size: len(chunk)}
		batches = append(batches, batch)
		shards = append(shards, batch.Shards...)
	}
	if l.BatchSize < PrefetchSize {
		parallel.For(len(shards), parallel.Func(func(i int) { shards[i].contents = shards[i].read() }))
	}
	return batches
}

// sortByClass speeds up a sparse product. That takes two examples at a time, and
// those of one class share more zeros.
func (l *Loader) sortByClass(indices []int) {
	if l.Classes != nil {
		slices.SortFunc(indices, func(i, j int) int { return l.Classes[i] - l.Classes[j] })
	}
}

// sortFullBatch sorts the examples by class, in groups, so that each worker still
// gets every class. It leaves a dense dataset in order, as its shards would become copies.
func (l *Loader) sortFullBatch() {
	if l.Classes == nil || !l.dataset.Batch([]int{0}, 0).IsSparse() {
		return
	}
	for group := range slices.Chunk(l.order, PrefetchSize) {
		l.sortByClass(group)
	}
}

func (l *Loader) newShards(indices []int, epoch int) []*Shard {
	var shards []*Shard
	for chunk := range slices.Chunk(indices, MaxShardSize) {
		shards = append(shards, &Shard{Indices: chunk, epoch: epoch, loader: l})
	}
	return shards
}

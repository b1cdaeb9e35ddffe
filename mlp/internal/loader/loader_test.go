package loader

import (
	"slices"
	"sync/atomic"
	"testing"

	"digitnet/matrix"
)

// indexDataset's example i is the column (i, epoch).
type indexDataset struct {
	length    int
	augmented bool
	sparse    bool // for up to 256 examples
	readCount atomic.Int64
}

func (d *indexDataset) Len() int          { return d.length }
func (d *indexDataset) IsAugmented() bool { return d.augmented }

func (d *indexDataset) Batch(indices []int, epoch int) matrix.Matrix {
	d.readCount.Add(int64(len(indices)))
	if d.sparse {
		var columns [][]byte
		for _, i := range indices {
			columns = append(columns, []byte{byte(i), byte(epoch)})
		}
		return matrix.FromBytes(columns, 1)
	}
	X := matrix.New(2, len(indices))
	for column, i := range indices {
		X.Set(0, column, float64(i))
		X.Set(1, column, float64(epoch))
	}
	return X
}

// readEpoch returns the examples of an epoch in the order that they were loaded.
func readEpoch(t *testing.T, l *Loader, epoch int) []int {
	t.Helper()
	var order []int
	for batch := range l.Batches(epoch) {
		for _, shard := range batch.Shards {
			X, _, err := shard.Load()
			if err != nil {
				t.Fatal(err)
			}
			if l.dataset.IsAugmented() && X.At(1, 0) != float64(epoch) {
				t.Fatalf("a shard of epoch %d was read for epoch %v", epoch, X.At(1, 0))
			}
			for column := range X.Cols() {
				order = append(order, int(X.At(0, column)))
			}
		}
	}
	return order
}

func TestEachEpochHasEachExampleOnce(t *testing.T) {
	const length = 2100
	cases := []struct {
		name      string
		batchSize int
		shuffled  bool
	}{
		{"full batch", 0, false},
		{"small batches", 7, true},
		{"several shards", 300, true},
		{"not prefetched", PrefetchSize, true},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			l := New(&indexDataset{length: length, augmented: true}, Config{InputCount: 2, BatchSize: c.batchSize, Cache: true})
			first := readEpoch(t, l, 0)
			second := readEpoch(t, l, 1)
			if slices.Equal(first, second) == c.shuffled {
				t.Errorf("the epochs begin %v and %v, expected shuffled = %v", first[:5], second[:5], c.shuffled)
			}
			slices.Sort(second)
			if len(second) != length || len(slices.Compact(second)) != length {
				t.Errorf("the epoch has %d examples or repeats one, expected %d distinct", len(second), length)
			}
		})
	}
}

func TestCacheKeepsShardsUpToItsBudget(t *testing.T) {
	const shardBytes = 2 * MaxShardSize * 8
	dataset := &indexDataset{length: 5 * MaxShardSize}
	l := New(dataset, Config{InputCount: 2, Cache: true})
	l.cacheBytes.Store(3*shardBytes + 1)
	readEpoch(t, l, 0)
	readEpoch(t, l, 1)
	const expected = (5 + 2) * MaxShardSize
	if dataset.readCount.Load() != expected {
		t.Errorf("two epochs read %d examples, expected %d", dataset.readCount.Load(), expected)
	}
}

// newClasses gives example i the class i modulo 3.
func newClasses(length int) []int {
	classes := make([]int, length)
	for i := range classes {
		classes[i] = i % 3
	}
	return classes
}

func TestMiniBatchesAreSortedByClass(t *testing.T) {
	const length, batchSize = 100, 25
	classes := newClasses(length)
	l := New(&indexDataset{length: length}, Config{InputCount: 2, BatchSize: batchSize, Classes: classes})
	for batch := range slices.Chunk(readEpoch(t, l, 0), batchSize) {
		isSorted := slices.IsSortedFunc(batch, func(i, j int) int { return classes[i] - classes[j] })
		if !isSorted {
			t.Errorf("a batch has the examples %v, expected them in the order of their index modulo 3", batch)
		}
	}
}

func TestAFullBatchIsSortedByClassOnlyIfSparse(t *testing.T) {
	const length = 100
	classes := newClasses(length)
	for _, isSparse := range []bool{false, true} {
		l := New(&indexDataset{length: length, sparse: isSparse}, Config{InputCount: 2, Classes: classes, Cache: true})
		first := readEpoch(t, l, 0)
		isSorted := slices.IsSortedFunc(first, func(i, j int) int { return classes[i] - classes[j] })
		if isSorted != isSparse {
			t.Errorf("with sparse = %v, the order is %v, expected sorted by class = %[1]v", isSparse, first)
		}
		second := readEpoch(t, l, 1)
		if !slices.Equal(first, second) {
			t.Errorf("with sparse = %v, the second epoch's order is %v, expected %v", isSparse, second, first)
		}
	}
}

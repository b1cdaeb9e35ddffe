package loader

import (
	"fmt"

	"digitnet/matrix"
)

// A Shard is a part of a batch, for one worker at a time.
type Shard struct {
	Indices []int // of its examples in the dataset

	epoch    int
	loader   *Loader
	contents *contents // if prefetched or cached
}

type contents struct {
	X       matrix.Matrix
	classes []int
	err     error
}

// Load returns the shard's inputs, one example to a column, and their classes.
func (s *Shard) Load() (X matrix.Matrix, classes []int, err error) {
	c := s.contents
	if c == nil {
		c = s.read()
		if s.loader.cacheBytes.Add(-int64(c.X.StorageSize())) > 0 {
			s.contents = c
		}
	}
	return c.X, c.classes, c.err
}

func (s *Shard) read() *contents {
	l := s.loader
	c := &contents{X: l.dataset.Batch(s.Indices, s.epoch)}
	if c.X.Rows() != l.InputCount || c.X.Cols() != len(s.Indices) {
		c.err = fmt.Errorf("the network takes %d inputs, but a batch of %d examples is %d×%d",
			l.InputCount, len(s.Indices), c.X.Rows(), c.X.Cols())
	}
	if l.Classes != nil {
		c.classes = make([]int, len(s.Indices))
		for column, i := range s.Indices {
			c.classes[column] = l.Classes[i]
		}
	}
	return c
}

package kernel

import "sync"

// Buffers hold one task's temporary copies of a, b and c.
type Buffers struct{ A, B, C Buffer }

var buffersPool = sync.Pool{New: func() any { return new(Buffers) }}

// GetBuffers returns buffers that an earlier task released, or new ones.
func GetBuffers() *Buffers { return buffersPool.Get().(*Buffers) }

// Release makes b available to another task.
func (b *Buffers) Release() { buffersPool.Put(b) }

// WriteRowMajor lets write compute c in contiguous rows, as the kernels need. If
// c has none, write gets a temporary view, which holds c's elements if keep is true.
func (b *Buffers) WriteRowMajor(c View, keep bool, write func(c View)) {
	if c.ColStride == 1 || c.Cols == 1 {
		write(c)
		return
	}
	temporary := b.C.GetView(c.Rows, c.Cols)
	if keep {
		CopyView(temporary, c)
	}
	write(temporary)
	CopyView(c, temporary)
}

// Accumulate is WriteRowMajor for a function that only adds to c, so it clears c
// first unless keep is true. The buffer is for add's own temporary copies.
func Accumulate(c View, keep bool, add func(c View, buffer *Buffer)) {
	buffers := GetBuffers()
	defer buffers.Release()
	buffers.WriteRowMajor(c, keep, func(c View) {
		if !keep {
			c.Clear()
		}
		add(c, &buffers.B)
	})
}

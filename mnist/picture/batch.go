package picture

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// MemoryBudget is the number of bytes that the pictures being decoded by one
// call of [ReadFiles] may take together. A picture that needs more is decoded alone.
const MemoryBudget = 1 << 30

// A Result is the outcome of [ReadFile] for one path.
type Result struct {
	Page Page
	Err  error
}

// ReadFiles reads files concurrently within [MemoryBudget], and returns one
// result for each path, in order.
func ReadFiles(paths []string, preparation Preparation) []Result {
	results := make([]Result, len(paths))
	budget := newMemorySemaphore(MemoryBudget)
	var claimedCount atomic.Int64
	var workers sync.WaitGroup
	for range min(len(paths), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for {
				index := int(claimedCount.Add(1)) - 1
				if index >= len(paths) {
					return
				}
				page, err := readFileWithinBudget(paths[index], preparation, budget)
				results[index] = Result{Page: page, Err: err}
			}
		})
	}
	workers.Wait()
	return results
}

// A memorySemaphore is a weighted semaphore that counts bytes.
type memorySemaphore struct {
	capacity int64
	used     int64
	released *sync.Cond
}

func newMemorySemaphore(capacity int64) *memorySemaphore {
	return &memorySemaphore{capacity: capacity, released: sync.NewCond(new(sync.Mutex))}
}

// acquire blocks until size bytes are free or no bytes are in use.
func (s *memorySemaphore) acquire(size int64) {
	s.released.L.Lock()
	defer s.released.L.Unlock()
	for s.used > 0 && s.used+size > s.capacity {
		s.released.Wait()
	}
	s.used += size
}

// release returns size bytes. After a large picture it collects garbage first,
// because the heap would otherwise grow to twice the capacity.
func (s *memorySemaphore) release(size int64) {
	const largeFraction = 8
	if size > s.capacity/largeFraction {
		runtime.GC()
	}
	s.released.L.Lock()
	defer s.released.L.Unlock()
	s.used -= size
	s.released.Broadcast()
}

package kernel

import (
	"syscall"
	"unsafe"
)

// adviseHugePages asks Linux to back a large allocation with huge pages, which
// saves most of the TLB misses of walking down its columns.
func adviseHugePages(data []float64) {
	const hugePageSize = 2 << 20
	if len(data) >= 2*hugePageSize/8 {
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(&data[0])), 8*len(data))
		syscall.Madvise(bytes, syscall.MADV_HUGEPAGE) // a refusal costs only speed
	}
}

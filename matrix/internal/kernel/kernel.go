// Package kernel holds the innermost loops of package matrix, and the strided
// view that they work on.
//
// Each kernel is written in plain Go, which says what it does and serves any
// CPU, and again in assembly for the CPUs that have vector instructions. Build
// with -tags purego to leave the assembly out.
//
// Callers check shapes. The kernels trust them.
package kernel

// An ISA is an instruction set, with the block sizes that suit its registers.
type ISA struct {
	Name         string
	Lanes        int // float64s in a vector
	MR, NR       int // the rows and columns of c that the GEMM microkernel keeps in registers
	KC, NC       int // the rows and columns of a block of b, which stays in the L2 or L3 cache
	SpMMCols     int // the columns of c that the SpMM kernel keeps in registers
	HasDotKernel bool
}

var portable = &ISA{Name: "Go", Lanes: 1, MR: 2, NR: 64, KC: 256, NC: 256, SpMMCols: 4}

// Supported lists the instruction sets that this machine can run, fastest first.
var Supported = append(detectVectorISAs(), portable)

// Active is the instruction set in use. Only tests change it.
var Active = Supported[0]

// CeilDiv returns n/d, rounded up.
func CeilDiv(n, d int) int { return (n + d - 1) / d }

// RoundUp returns the least multiple of d that is at least n.
func RoundUp(n, d int) int { return CeilDiv(n, d) * d }

//go:build !purego

#include "textflag.h"
#include "go_asm.h"

#define LANES 8
#define AVX512

#define V0 Z0
#define V1 Z1
#define V2 Z2
#define V3 Z3
#define V4 Z4
#define V5 Z5
#define V6 Z6
#define V7 Z7
#define V8 Z8
#define V9 Z9
#define V10 Z10
#define V11 Z11
#define V12 Z12
#define V13 Z13
#define V14 Z14
#define V15 Z15

// SET_MASK selects the lanes that a row of n elements fills in its last vector.
// It overwrites AX and CX.
#define SET_MASK(n) MOVQ n, CX; NEGQ CX; ANDQ $7, CX; MOVL $0xff, AX; SHRL CX, AX; KMOVW AX, K1

// STORE_PARTIAL stores the last vector of a row of n elements.
#define STORE_PARTIAL(v, offset, base, n) VMOVUPD v, K1, (offset)base

#define ZERO_UNMASKED(v) VMOVAPD.Z v, K1, v
#define SELECT_IF_GREATER(x, y, value, to) VCMPPD $0x1e, y, x, K2; VMOVAPD.Z value, K2, to

// FMA_CONSTANT sets sum to sum·x + constant, which is in memory.
#define FMA_CONSTANT(constant, x, sum) VFMADD213PD.BCST constant, x, sum

// PREFETCH_B prefetches b four rows ahead, as a panel outgrows the L1 cache.
#define PREFETCH_B PREFETCHT0 (BX)(R12*4); PREFETCHT0 128(BX)(R12*4)

// PREFETCH_ROWS prefetches the two rows of c that SpMM adds to next.
#define PREFETCH_ROWS(panel) panel(PREFETCH_PAIR, PREFETCH_PAIR)

// PREFETCH_ENTRIES prefetches the SpMM index, which is read once, from memory.
#define PREFETCH_ENTRIES PREFETCHT0 1024(R9)(R10*4)

#include "vector_amd64.h"
#include "gemm_amd64.h"
#include "spmm_amd64.h"
#include "elementwise_amd64.h"
#include "gemv_amd64.h"
#include "reduce_amd64.h"

// AVX2 has too few registers for these.
TEXT gemm3<>(SB), NOSPLIT, $0; MICROKERNEL(WIDTH3)
TEXT gemm4<>(SB), NOSPLIT, $0; MICROKERNEL(WIDTH4)

TEXT ·gemmAVX512(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), SI
	JMP  gemm<>(SB)

TEXT ·spmmAVX512(SB), NOSPLIT, $0-8
	MOVQ s+0(FP), SI
	JMP  spmm<>(SB)

TEXT ·elementwiseAVX512(SB), NOSPLIT, $0-8
	MOVQ e+0(FP), SI
	JMP  elementwise<>(SB)

TEXT ·addRowDotsAVX512(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), R13
	MOVQ x+8(FP), R14
	MOVQ y+16(FP), R15
	JMP  addRowDots<>(SB)

TEXT ·addScaledRowsAVX512(SB), NOSPLIT, $0-24
	MOVQ c+0(FP), R13
	MOVQ x+8(FP), R14
	MOVQ b+16(FP), R15
	JMP  addScaledRows<>(SB)

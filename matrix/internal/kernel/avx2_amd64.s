//go:build !purego

#include "textflag.h"
#include "go_asm.h"

#define LANES 4

#define V0 Y0
#define V1 Y1
#define V2 Y2
#define V3 Y3
#define V4 Y4
#define V5 Y5
#define V6 Y6
#define V7 Y7
#define V8 Y8
#define V9 Y9
#define V10 Y10
#define V11 Y11
#define V12 Y12
#define V13 Y13
#define V14 Y14
#define V15 Y15

DATA masks<>+0(SB)/8, $-1
DATA masks<>+8(SB)/8, $-1
DATA masks<>+16(SB)/8, $-1
DATA masks<>+24(SB)/8, $-1
GLOBL masks<>(SB), RODATA, $64

// SET_MASK selects the lanes that a row of n elements fills in its last vector.
// It overwrites AX and CX.
#define SET_MASK(n) MOVQ n, CX; NEGQ CX; ANDQ $3, CX; LEAQ masks<>(SB), AX; VMOVUPD (AX)(CX*8), Y15

// STORE_PARTIAL stores the last vector of a row of n elements. It branches,
// because VMASKMOVPD is microcoded on AMD CPUs. It overwrites the mask.
#define STORE_PARTIAL(v, offset, base, n) \
	TESTB $3, n; JNE 3(PC); VMOVUPD v, (offset)base; JMP 10(PC); \
	VMOVAPD v, Y15; VMOVSD X15, (offset)base; \
	TESTB $2, n; JEQ 6(PC); VMOVUPD X15, (offset)base; \
	TESTB $1, n; JEQ 3(PC); VEXTRACTF128 $1, Y15, X15; VMOVSD X15, (offset+16)base

#define ZERO_UNMASKED(v) VANDPD Y15, v, v
#define SELECT_IF_GREATER(x, y, value, to) VCMPPD $0x1e, y, x, to; VANDPD value, to, to

// FMA_CONSTANT sets sum to sum·x + constant, which is in memory.
#define FMA_CONSTANT(constant, x, sum) VFMADD213PD constant, x, sum

// PREFETCH_B prefetches b eight rows ahead.
#define PREFETCH_B PREFETCHT0 (BX)(R12*8)

// At this width, the hardware prefetcher keeps up with the SpMM index, and with a row of c once it has begun.
#define PREFETCH_ROWS(panel) PANEL1(PREFETCH_PAIR, PREFETCH_PAIR)
#define PREFETCH_ENTRIES

#include "vector_amd64.h"
#include "gemm_amd64.h"
#include "spmm_amd64.h"
#include "elementwise_amd64.h"
#include "gemv_amd64.h"
#include "reduce_amd64.h"

// If the last vector is half empty, the lower row's sums go in its empty half.
// That saves an FMA and a register, so 25 columns take one pass.
#define FMA_HALF(offset, upper, lower) \
	VPBLENDD $0xf0, V14, V13, V13; VBROADCASTF128 (offset)(BX)(DX*1), V15; VFMADD231PD V15, V13, upper

// The upper row is stored last, in case it is also the lower one, whose sums are then 0.
#define ADD_HALF_TO_C(offset, upper, lower) \
	VEXTRACTF128 $1, Y12, X13; VADDPD (offset)(R15), X13, X13; VADDPD (offset)(DI), X12, X12; \
	VMOVSD X13, (offset)(R15); VMOVSD X12, (offset)(DI); \
	TESTB $1, spmmPanel_cols(SI); JNE 3(PC); VMOVHPD X13, (offset+8)(R15); VMOVHPD X12, (offset+8)(DI)

TEXT spmm5<>(SB), NOSPLIT, $0;     SPMM(PANEL5, PANEL5, NO_PANEL, NOTHING, FMA_PAIR, ADD_LAST_TO_C)
TEXT spmm6<>(SB), NOSPLIT, $0;     SPMM(PANEL6, PANEL6, NO_PANEL, NOTHING, FMA_PAIR, ADD_LAST_TO_C)
TEXT spmm7Half<>(SB), NOSPLIT, $0; SPMM(PANEL7, PANEL7, NO_PANEL, NOTHING, FMA_HALF, ADD_HALF_TO_C)

TEXT ·gemmAVX2(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), SI
	JMP  gemm<>(SB)

TEXT ·spmmAVX2(SB), NOSPLIT, $0-8
	MOVQ s+0(FP), SI
	JMP  spmm<>(SB)

TEXT ·elementwiseAVX2(SB), NOSPLIT, $0-8
	MOVQ e+0(FP), SI
	JMP  elementwise<>(SB)

TEXT ·addRowDotsAVX2(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), R13
	MOVQ x+8(FP), R14
	MOVQ y+16(FP), R15
	JMP  addRowDots<>(SB)

TEXT ·addScaledRowsAVX2(SB), NOSPLIT, $0-24
	MOVQ c+0(FP), R13
	MOVQ x+8(FP), R14
	MOVQ b+16(FP), R15
	JMP  addScaledRows<>(SB)

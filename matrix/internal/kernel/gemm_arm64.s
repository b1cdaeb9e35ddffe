//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// The GEMM and SpMM kernels for NEON. A row of accumulators is four vectors of two elements.
// Operands are in Go's order: the destination comes last.

// LOAD_STRIDE loads a stride in elements as a stride in bytes.
#define LOAD_STRIDE(from, to) MOVD from, to; LSL $3, to

#define ZERO(s0, s1, s2, s3) \
	VEOR s0.B16, s0.B16, s0.B16; VEOR s1.B16, s1.B16, s1.B16; \
	VEOR s2.B16, s2.B16, s2.B16; VEOR s3.B16, s3.B16, s3.B16

// LOAD reads eight numbers, and FMA adds x times them to a row of sums.
#define LOAD(from) VLD1 (from), [V24.D2, V25.D2, V26.D2, V27.D2]
#define FMA(x, s0, s1, s2, s3) \
	VFMLA V24.D2, x.D2, s0.D2; VFMLA V25.D2, x.D2, s1.D2; \
	VFMLA V26.D2, x.D2, s2.D2; VFMLA V27.D2, x.D2, s3.D2

// STORE stores the first n of eight sums at c. If R3 is not 0, it first adds
// what is there, by an FMA with 1. A short row goes out a number at a time.
#define STORE(c, n, s0, s1, s2, s3) \
	CBZ    R3, 6(PC); \
	LOAD(c); \
	FMA(V31, s0, s1, s2, s3); \
	CMP    $8, n; \
	BLT    3(PC); \
	VST1   [s0.D2, s1.D2, s2.D2, s3.D2], (c); \
	B      8(PC); \
	MOVD   $sums-64(SP), R19; \
	VST1   [s0.D2, s1.D2, s2.D2, s3.D2], (R19); \
	MOVD   n, R20; \
	SUB    $1, R20; \
	MOVD   (R19)(R20<<3), R21; \
	MOVD   R21, (c)(R20<<3); \
	CBNZ   R20, -3(PC)

#define LOAD_ONES MOVD $0x3ff0000000000000, R19; VDUP R19, V31.D2

// EACH_ROW applies an operation to each row of a microtile, with the pointer to its a.
#define EACH_ROW(op) \
	op(R10, V0, V1, V2, V3); op(R11, V4, V5, V6, V7); op(R12, V8, V9, V10, V11); \
	op(R13, V12, V13, V14, V15); op(R14, V16, V17, V18, V19); op(R15, V20, V21, V22, V23)

// Past the last row of a partial microtile, the pointer stays on that row.
#define START_ROW(a, s0, s1, s2, s3)  ZERO(s0, s1, s2, s3); MOVD R19, a; ADD R20, R19; CMP R21, R19; CSEL HI, R21, R19, R19
#define FMA_ROW(a, s0, s1, s2, s3)    VLD1R (a), [V28.D2]; ADD R7, a; FMA(V28, s0, s1, s2, s3)
#define STORE_ROW(a, s0, s1, s2, s3) STORE(R2, R5, s0, s1, s2, s3); ADD R9, R2; SUB $1, R4; CBZ R4, done

// See micropanel.runGo.
TEXT ·gemmNEON(SB), NOSPLIT, $64-8
	MOVD  p+0(FP), R0
	MOVD  micropanel_c(R0), R2
	MOVBU micropanel_accumulate(R0), R3
	MOVD  micropanel_rows(R0), R4
	MOVD  micropanel_cols(R0), R5
	LOAD_STRIDE(micropanel_aColStride(R0), R7)
	LOAD_STRIDE(micropanel_bRowStride(R0), R8)
	LOAD_STRIDE(micropanel_cRowStride(R0), R9)
	MOVD  micropanel_a(R0), R22

microtile:
	MOVD  micropanel_b(R0), R1
	MOVD  micropanel_depth(R0), R6
	LOAD_STRIDE(micropanel_aRowStride(R0), R20)
	MOVD  R22, R19
	SUB   $1, R4, R21
	MADD  R20, R19, R21, R21 // the last row of a
	EACH_ROW(START_ROW)
	MOVD  R19, R22 // the next microtile's first row

term:
	LOAD(R1)
	ADD  R8, R1
	EACH_ROW(FMA_ROW)
	SUB  $1, R6
	CBNZ R6, term

	LOAD_ONES
	EACH_ROW(STORE_ROW)
	B    microtile

done:
	RET

// SELECT_VALUE broadcasts the number that one byte of the entry in R15 stands for.
#define SELECT_VALUE(bit, to) UBFX $bit, R15, $8, R7; ADD R7<<3, R12, R7; VLD1R (R7), [to.D2]

// ADD_TO_ROW adds a row of the panel to the row of c that a field of the pair names.
#define ADD_TO_ROW(field, next, s0, s1, s2, s3, s4, s5, s6, s7) \
	MOVHU field(R10), R7; \
	MADD  R9, R2, R7, R7; \
	STORE(R7, R5, s0, s1, s2, s3); \
	CMP   $0, R6; \
	BLE   next; \
	ADD   $64, R7; \
	STORE(R7, R6, s4, s5, s6, s7); \
next:

// See spmmPanel.runGo. A panel is one or two rows of accumulators wide.
TEXT ·spmmNEON(SB), NOSPLIT, $64-8
	MOVD  s+0(FP), R0
	MOVD  spmmPanel_b(R0), R1
	MOVD  spmmPanel_c(R0), R2
	MOVD  $1, R3 // STORE accumulates
	MOVD  (spmmPanel_a+BCSR_Pairs+8)(R0), R4 // the pairs left
	MOVD  spmmPanel_cols(R0), R5
	SUB   $8, R5, R6 // the columns of the second half
	MOVD  (spmmPanel_a+BCSR_Pairs)(R0), R10
	MOVD  (spmmPanel_a+BCSR_Entries)(R0), R11
	MOVD  (spmmPanel_a+BCSR_Values)(R0), R12
	LOAD_STRIDE((spmmPanel_a+BCSR_ValueStride)(R0), R14)
	LOAD_STRIDE(spmmPanel_bRowStride(R0), R8)
	LOAD_STRIDE(spmmPanel_cRowStride(R0), R9)
	LOAD_ONES

rowPair:
	ZERO(V0, V1, V2, V3)
	ZERO(V4, V5, V6, V7)
	ZERO(V8, V9, V10, V11)
	ZERO(V12, V13, V14, V15)
	MOVHU RowPair_EntryCount(R10), R13

entry:
	CBZ   R13, store
	MOVWU.P 4(R11), R15
	SUB   $1, R13
	SELECT_VALUE(0, V28)
	SELECT_VALUE(8, V29)
	LSR   $16, R15
	MADD  R8, R1, R15, R15
	LOAD(R15)
	FMA(V28, V0, V1, V2, V3)
	FMA(V29, V8, V9, V10, V11)
	CMP   $0, R6
	BLE   entry
	ADD   $64, R15
	LOAD(R15)
	FMA(V28, V4, V5, V6, V7)
	FMA(V29, V12, V13, V14, V15)
	B     entry

store:
	ADD_TO_ROW(RowPair_Upper, upperAdded, V0, V1, V2, V3, V4, V5, V6, V7)
	ADD_TO_ROW(RowPair_Lower, lowerAdded, V8, V9, V10, V11, V12, V13, V14, V15)
	MOVHU RowPair_EntryCount(R10), R13
	MADD R14, R12, R13, R12
	ADD  $RowPair__size, R10
	SUB  $1, R4
	CBNZ R4, rowPair
	RET

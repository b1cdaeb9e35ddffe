//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// The element-wise kernels for NEON. See Elementwise.runGo. They take eight
// elements, in four vectors, at a time. The destination operand comes last.
//
//	R1, R2, R3     the rows of dst, x and y   V0-V3   elements of x
//	R4, R5, R6     their row strides          V4-V7   elements of y
//	R7, R8         column strides of x and y  V8-V11  the results
//	R9, R10        rows left, columns         V12-V15 temporaries
//	R11, R12, R13  pointers into the rows     V16-    constants
//	R14            columns left

#define LOAD_STRIDE(from, to) MOVD from, to; LSL $3, to

// BEGIN loads the registers from the views at R1, R2 and R3, for a rectangle of the given view's shape.
#define BEGIN(shape) \
	MOVD View_Rows(shape), R9; \
	MOVD View_Cols(shape), R10; \
	LOAD_STRIDE(View_RowStride(R1), R4); \
	LOAD_STRIDE(View_RowStride(R2), R5); \
	LOAD_STRIDE(View_RowStride(R3), R6); \
	MOVD View_ColStride(R2), R7; \
	MOVD View_ColStride(R3), R8; \
	MOVD View_Data(R1), R1; \
	MOVD View_Data(R2), R2; \
	MOVD View_Data(R3), R3

// An operand is loaded eight elements at a time, or broadcast once for the row.
#define BROADCAST(row, v0, v1, v2, v3) VLD1R (row), [v0.D2]; VMOV v0.B16, v1.B16; VMOV v0.B16, v2.B16; VMOV v0.B16, v3.B16
#define BEGIN_ROW \
	BROADCAST(R2, V0, V1, V2, V3); \
	BROADCAST(R3, V4, V5, V6, V7); \
	MOVD R1, R11; \
	MOVD R2, R12; \
	MOVD R3, R13; \
	MOVD R10, R14
#define LOAD_XY \
	CBZ R7, 2(PC); VLD1.P 64(R12), [V0.D2, V1.D2, V2.D2, V3.D2]; \
	CBZ R8, 2(PC); VLD1.P 64(R13), [V4.D2, V5.D2, V6.D2, V7.D2]
#define END_ROW(row) ADD R4, R1; ADD R5, R2; ADD R6, R3; SUB $1, R9; CBNZ R9, row; RET

// EACH_VECTOR applies op(x, y, result, temporary) to the four vectors.
#define EACH_VECTOR(op) op(V0, V4, V8, V12); op(V1, V5, V9, V13); op(V2, V6, V10, V14); op(V3, V7, V11, V15)

// SPILL puts the results in the stack frame at R15, for a row's last elements.
#define SPILL MOVD $results-64(SP), R15; VST1 [V8.D2, V9.D2, V10.D2, V11.D2], (R15)

#define LOOP(op, row, vectors, tail, next) \
row: \
	BEGIN_ROW; \
vectors: \
	LOAD_XY; \
	EACH_VECTOR(op); \
	CMP    $8, R14; \
	BLT    tail; \
	VST1.P [V8.D2, V9.D2, V10.D2, V11.D2], 64(R11); \
	SUB    $8, R14; \
	CBNZ   R14, vectors; \
	B      next; \
tail: \
	SPILL; \
	MOVD.P 8(R15), R19; \
	MOVD.P R19, 8(R11); \
	SUB    $1, R14; \
	CBNZ   R14, -3(PC); \
next: \
	END_ROW(row)

#define COPY(x, y, result, t)    VMOV x.B16, result.B16
#define COMBINE(x, y, result, t) VFMUL V17.D2, y.D2, result.D2; VFMLA V16.D2, x.D2, result.D2
#define MULTIPLY(x, y, result, t) VFMUL y.D2, x.D2, result.D2
#define DIVIDE(x, y, result, t)  VFDIV y.D2, x.D2, result.D2
#define MAX(x, y, result, t)     VFMAX y.D2, x.D2, result.D2
#define GREATER(x, y, result, t) VFCMGT y.D2, x.D2, result.D2; VAND V18.B16, result.B16, result.B16
#define COMBINE_SQUARE(x, y, result, t) VFMUL V17.D2, y.D2, t.D2; VFMUL y.D2, t.D2, result.D2; VFMLA V16.D2, x.D2, result.D2
#define DIV_BY_ROOT(x, y, result, t) \
	VFMUL V16.D2, y.D2, t.D2; VFSQRT t.D2, t.D2; VFADD V17.D2, t.D2, t.D2; VFDIV t.D2, x.D2, result.D2

// The exponentials: see exp.go. V19-V24 hold expConstants, and V25-V31 expCoefficients.
#define COEFFICIENT(to)          VLD1R (R15), [to.D2]; ADD $32, R15
#define HORNER(coefficient, sum) VMOV coefficient.B16, V16.B16; VFMLA V14.D2, sum.D2, V16.D2; VMOV V16.B16, sum.B16

// EXP_TERMS sets even to E, V15 to O and V13 to 2ᵏ⁻¹. V12 is r, and V14 is k and then r².
#define EXP_TERMS(x, even) \
	VFMAX V19.D2, x.D2, V12.D2; VFMIN V20.D2, V12.D2, V12.D2; \
	VMOV V22.B16, V13.B16; VFMLA V21.D2, V12.D2, V13.D2; VFSUB V22.D2, V13.D2, V14.D2; VSHL $52, V13.D2, V13.D2; \
	VFMLS V23.D2, V14.D2, V12.D2; VFMLS V24.D2, V14.D2, V12.D2; VFMUL V12.D2, V12.D2, V14.D2; \
	VMOV V30.B16, V15.B16; HORNER(V28, V15); HORNER(V26, V15); VFMUL V12.D2, V15.D2, V15.D2; \
	VMOV V31.B16, even.B16; HORNER(V29, even); HORNER(V27, even); HORNER(V25, even)

#define EXP(x, y, result, t) \
	EXP_TERMS(x, result); VFSUB V15.D2, result.D2, result.D2; VFADD V15.D2, V15.D2, V15.D2; \
	VFDIV result.D2, V15.D2, result.D2; VFADD V18.D2, result.D2, result.D2; \
	VFADD result.D2, result.D2, result.D2; VFMUL V13.D2, result.D2, result.D2
#define DIV_BY_ONE_PLUS_EXP(x, y, result, t) \
	VFMUL V17.D2, y.D2, V12.D2; EXP_TERMS(V12, result); VFADD V13.D2, V13.D2, V13.D2; \
	VFADD V15.D2, result.D2, V12.D2; VFSUB V15.D2, result.D2, V14.D2; VFMUL x.D2, V14.D2, result.D2; \
	VFMLA V13.D2, V12.D2, V14.D2; VFDIV V14.D2, result.D2, result.D2

#define CASE(op, label) CMP $op, R15; BEQ label

TEXT ·elementwiseNEON(SB), NOSPLIT, $64-8
	MOVD  e+0(FP), R0
	ADD   $Elementwise_Dst, R0, R1
	ADD   $Elementwise_X, R0, R2
	ADD   $Elementwise_Y, R0, R3
	BEGIN(R1)
	ADD   $Elementwise_Alpha, R0, R15
	VLD1R (R15), [V16.D2]
	ADD   $Elementwise_Beta, R0, R15
	VLD1R (R15), [V17.D2]
	MOVD  $0x3ff0000000000000, R15 // 1.0
	VDUP  R15, V18.D2
	MOVD  $·expConstants(SB), R15
	VLD4R.P 32(R15), [V19.D2, V20.D2, V21.D2, V22.D2]
	VLD2R (R15), [V23.D2, V24.D2]
	MOVD  $·expCoefficients(SB), R15
	COEFFICIENT(V25); COEFFICIENT(V26); COEFFICIENT(V27); COEFFICIENT(V28)
	COEFFICIENT(V29); COEFFICIENT(V30); COEFFICIENT(V31)

	MOVD Elementwise_Op(R0), R15
	CASE(const_Combine, combine)
	CASE(const_Mul, mul)
	CASE(const_Div, div)
	CASE(const_Max, max)
	CASE(const_Greater, greater)
	CASE(const_CombineSquare, square)
	CASE(const_DivByRoot, root)
	CASE(const_Exp, exp)
	CASE(const_DivByOnePlusExp, logistic)
	LOOP(COPY, copy, copyVectors, copyTail, copyNext)
	LOOP(COMBINE, combine, combineVectors, combineTail, combineNext)
	LOOP(MULTIPLY, mul, mulVectors, mulTail, mulNext)
	LOOP(DIVIDE, div, divVectors, divTail, divNext)
	LOOP(MAX, max, maxVectors, maxTail, maxNext)
	LOOP(GREATER, greater, greaterVectors, greaterTail, greaterNext)
	LOOP(COMBINE_SQUARE, square, squareVectors, squareTail, squareNext)
	LOOP(DIV_BY_ROOT, root, rootVectors, rootTail, rootNext)
	LOOP(EXP, exp, expVectors, expTail, expNext)
	LOOP(DIV_BY_ONE_PLUS_EXP, logistic, logisticVectors, logisticTail, logisticNext)

#define ZERO(x, y, result, sum)       VEOR sum.B16, sum.B16, sum.B16
#define ACCUMULATE(x, y, result, sum) VFMLA y.D2, x.D2, sum.D2

// See addRowDotsGo. V12-V15 are accumulators, and F16 sums a row's last elements.
TEXT ·addRowDotsNEON(SB), NOSPLIT, $64-24
	MOVD dst+0(FP), R1
	MOVD x+8(FP), R2
	MOVD y+16(FP), R3
	BEGIN(R2)

row:
	BEGIN_ROW
	EACH_VECTOR(ZERO)
	FMOVD (R1), F16

vectors:
	LOAD_XY
	CMP  $8, R14
	BLT  tail
	EACH_VECTOR(ACCUMULATE)
	SUB  $8, R14
	CBNZ R14, vectors
	B    reduce

tail:
	EACH_VECTOR(MULTIPLY)
	SPILL
	FMOVD.P 8(R15), F17
	FADDD   F17, F16
	SUB     $1, R14
	CBNZ    R14, -3(PC)

reduce:
	VFADD  V13.D2, V12.D2, V12.D2
	VFADD  V15.D2, V14.D2, V14.D2
	VFADD  V14.D2, V12.D2, V12.D2
	VFADDP V12.D2, V12.D2, V12.D2
	FADDD  F12, F16
	FMOVD  F16, (R1)
	END_ROW(row)

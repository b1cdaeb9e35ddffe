// The element-wise kernels, for both vector widths. See Elementwise.runGo.
//
//	R13, R14, R15  the views dst, x and y   DI, AX, BX  their current rows
//	R11, R12       row strides of x and y   V0, V1      elements of x and of y
//	R8, R9         their column strides     V2          the result
//	R10            offset of the last vector V4, V5     alpha and beta
//	DX             offset in the row        CX          rows left

// BEGIN loads the registers, for a rectangle of the given view's shape.
#define BEGIN(shape) \
	SET_MASK(View_Cols(shape)); \
	MOVQ View_Rows(shape), CX; \
	LOAD_STRIDE(View_Cols(shape), R10); \
	DECQ R10; \
	ANDQ $-BYTES, R10; \
	MOVQ View_Data(R13), DI; \
	MOVQ View_Data(R14), AX; \
	MOVQ View_Data(R15), BX; \
	MOVQ View_ColStride(R14), R8; \
	MOVQ View_ColStride(R15), R9; \
	LOAD_STRIDE(View_RowStride(R13), R13); \
	LOAD_STRIDE(View_RowStride(R14), R11); \
	LOAD_STRIDE(View_RowStride(R15), R12)

// An operand is loaded vector by vector, or broadcast once for the row.
#define BEGIN_ROW VBROADCASTSD (AX), V0; VBROADCASTSD (BX), V1; XORL DX, DX
#define LOAD_X(offset)  VMOVUPD (offset)(AX)(DX*1), V0
#define LOAD_Y(offset)  VMOVUPD (offset)(BX)(DX*1), V1
#define LOAD_XY(offset) LOAD_X(offset); LOAD_Y(offset)
#define LOAD_NONE(offset)

#define APPLY(op, load, offset) load(offset); op; VMOVUPD V2, (offset)(DI)(DX*1)

#define END_ROW(row) \
	ADDQ R13, DI; \
	ADDQ R11, AX; \
	ADDQ R12, BX; \
	DECQ CX; \
	JNE  row; \
	VZEROUPPER; \
	RET

// LOOP takes a row four vectors at a time, and then one at a time.
#define LOOP(op, load, row, four, one, last) \
row: \
	BEGIN_ROW; \
	TESTQ R8, R8; \
	JEQ   one; \
	PCALIGN $32; \
four: \
	APPLY(op, load, 0); APPLY(op, load, BYTES); APPLY(op, load, 2*BYTES); APPLY(op, load, 3*BYTES); \
	ADDQ $(4*BYTES), DX; \
	CMPQ DX, R8; \
	JNE  four; \
one: \
	CMPQ DX, R10; \
	JEQ  last; \
	APPLY(op, load, 0); \
	ADDQ $BYTES, DX; \
	JMP  one; \
last: \
	load(0); \
	op; \
	STORE_PARTIAL(V2, 0, (DI)(DX*1), (Elementwise_Dst+View_Cols)(SI)); \
	END_ROW(row)

// FOR_EACH chooses the loop that loads only the operands that are not broadcast.
// It leaves in R8 the offset at which the groups of four vectors end.
#define FOR_EACH(op) \
	LEAQ (R8)(R9*2), DX; \
	MOVQ R10, R8; \
	ANDQ $-(4*BYTES), R8; \
	CMPQ DX, $1; \
	JLT  neither; \
	JEQ  onlyX; \
	CMPQ DX, $2; \
	JEQ  onlyY; \
	LOOP(op, LOAD_XY, both, fourXY, oneXY, lastXY); \
	LOOP(op, LOAD_X, onlyX, fourX, oneX, lastX); \
	LOOP(op, LOAD_Y, onlyY, fourY, oneY, lastY); \
	LOOP(op, LOAD_NONE, neither, fourNone, oneNone, lastNone)

#define COPY           VMOVAPD V0, V2
#define COMBINE        VMULPD V5, V1, V2; VFMADD231PD V4, V0, V2
#define COMBINE_SQUARE VMULPD V5, V1, V2; VMULPD V1, V2, V2; VFMADD231PD V4, V0, V2
#define MUL            VMULPD V1, V0, V2
#define DIV            VDIVPD V1, V0, V2
#define DIV_BY_ROOT    VMULPD V4, V1, V2; VSQRTPD V2, V2; VADDPD V5, V2, V2; VDIVPD V2, V0, V2
#define GREATER        SELECT_IF_GREATER(V0, V1, V4, V2)

// VMAXPD passes on a NaN in one operand only. A NaN ORed with anything is NaN.
#define MAX VMAXPD V1, V0, V2; VMAXPD V0, V1, V3; VORPD V3, V2, V2

DATA one<>(SB)/8, $1.0
GLOBL one<>(SB), RODATA, $8

TEXT copy<>(SB), NOSPLIT, $0; FOR_EACH(COPY)
TEXT mul<>(SB), NOSPLIT, $0; FOR_EACH(MUL)
TEXT div<>(SB), NOSPLIT, $0; FOR_EACH(DIV)
TEXT max<>(SB), NOSPLIT, $0; FOR_EACH(MAX)
TEXT combine<>(SB), NOSPLIT, $0; FOR_EACH(COMBINE)
TEXT combineSquare<>(SB), NOSPLIT, $0; FOR_EACH(COMBINE_SQUARE)
TEXT divByRoot<>(SB), NOSPLIT, $0; FOR_EACH(DIV_BY_ROOT)

TEXT greater<>(SB), NOSPLIT, $0
	VBROADCASTSD one<>(SB), V4
	FOR_EACH(GREATER)

// The exponentials: see exp.go. V9-V14 hold expConstants.
#define LOAD_EXP_CONSTANTS \
	VBROADCASTSD ·expConstants+0(SB), V9;   VBROADCASTSD ·expConstants+8(SB), V10; \
	VBROADCASTSD ·expConstants+16(SB), V11; VBROADCASTSD ·expConstants+24(SB), V12; \
	VBROADCASTSD ·expConstants+32(SB), V13; VBROADCASTSD ·expConstants+40(SB), V14

#define COEFFICIENT(n, to) VBROADCASTSD ·expCoefficients+(32*n)(SB), to
#define HORNER(n, sum)     FMA_CONSTANT(·expCoefficients+(32*n)(SB), V8, sum)

// EXP_TERMS sets V2 to E, V3 to O and V7 to 2ᵏ⁻¹. V6 is r, and V8 is k and then r².
#define EXP_TERMS(x) \
	VMAXPD x, V9, V6; VMINPD V6, V10, V6; \
	VMOVAPD V12, V7; VFMADD231PD V11, V6, V7; VSUBPD V12, V7, V8; VPSLLQ $52, V7, V7; \
	VFNMADD231PD V13, V8, V6; VFNMADD231PD V14, V8, V6; VMULPD V6, V6, V8; \
	COEFFICIENT(5, V3); HORNER(3, V3); HORNER(1, V3); VMULPD V6, V3, V3; \
	COEFFICIENT(6, V2); HORNER(4, V2); HORNER(2, V2); HORNER(0, V2)

#define EXP \
	EXP_TERMS(V0); VSUBPD V3, V2, V2; VADDPD V3, V3, V3; VDIVPD V2, V3, V2; \
	VADDPD V4, V2, V2; VADDPD V2, V2, V2; VMULPD V7, V2, V2
#define DIV_BY_ONE_PLUS_EXP \
	VMULPD V5, V1, V6; EXP_TERMS(V6); VADDPD V7, V7, V7; \
	VADDPD V3, V2, V6; VSUBPD V3, V2, V2; VFMADD213PD V2, V7, V6; \
	VMULPD V0, V2, V2; VDIVPD V6, V2, V2

TEXT exp<>(SB), NOSPLIT, $0; LOAD_EXP_CONSTANTS; VBROADCASTSD one<>(SB), V4; FOR_EACH(EXP)
TEXT divByOnePlusExp<>(SB), NOSPLIT, $0; LOAD_EXP_CONSTANTS; FOR_EACH(DIV_BY_ONE_PLUS_EXP)

#define CASE(op, function) CMPQ Elementwise_Op(SI), $op; JNE 2(PC); JMP function(SB)

TEXT elementwise<>(SB), NOSPLIT, $0
	LEAQ Elementwise_Dst(SI), R13
	LEAQ Elementwise_X(SI), R14
	LEAQ Elementwise_Y(SI), R15
	BEGIN(R13)
	VBROADCASTSD Elementwise_Alpha(SI), V4
	VBROADCASTSD Elementwise_Beta(SI), V5
	CASE(const_Combine, combine<>)
	CASE(const_Mul, mul<>)
	CASE(const_Div, div<>)
	CASE(const_Max, max<>)
	CASE(const_Greater, greater<>)
	CASE(const_CombineSquare, combineSquare<>)
	CASE(const_DivByRoot, divByRoot<>)
	CASE(const_Exp, exp<>)
	CASE(const_DivByOnePlusExp, divByOnePlusExp<>)
	JMP copy<>(SB)

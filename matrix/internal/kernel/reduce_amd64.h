// The row-wise dot product, for both vector widths. See addRowDotsGo. It takes
// four rows at a time, with the registers of elementwise_amd64.h and these:
//
//	R8, R9  3 row strides of x and of y     V4-V7   a broadcast y, for each row
//	SI      the rows in this group, 4 or 1  V8-V11  the accumulators

#define EACH_OF_4_ROWS(op) \
	op((AX), (BX), V4, V8); \
	op((AX)(R11*1), (BX)(R12*1), V5, V9); \
	op((AX)(R11*2), (BX)(R12*2), V6, V10); \
	op((AX)(R8*1), (BX)(R9*1), V7, V11)

#define BEGIN_DOT(x, y, yRegister, sum)   VBROADCASTSD y, yRegister; VXORPD sum, sum, sum
#define DOT_VECTOR(x, y, yRegister, sum)  VMOVUPD y, V1; VFMADD231PD x, V1, sum
#define DOT_SCALAR(x, y, yRegister, sum)  VFMADD231PD x, yRegister, sum
#define LOAD_LAST_Y(x, y, yRegister, sum) VMOVUPD y, yRegister
#define DOT_LAST(x, y, yRegister, sum)    VMULPD x, yRegister, V1; ZERO_UNMASKED(V1); VADDPD V1, sum, sum
#define PREFETCH_X(x, y, yRegister, sum)  PREFETCHT0 512 x

#define ADD_TO_DST(sum) VADDSD (DI), sum, X0; VMOVSD X0, (DI); ADDQ R13, DI

TEXT addRowDots<>(SB), NOSPLIT, $0
	BEGIN(R14)
	MOVQ $4, SI

group:
	CMPQ CX, SI
	JGE  begin

	// The last rows go one by one, with strides of 0, so that their sums have the same order.
	MOVQ $1, SI
	XORL R11, R11
	XORL R12, R12

begin:
	LEAQ  (R11)(R11*2), R8
	LEAQ  (R12)(R12*2), R9
	EACH_OF_4_ROWS(BEGIN_DOT)
	MOVQ  R10, DX
	CMPQ  View_ColStride(R15), $0
	JEQ   broadcast
	TESTQ DX, DX
	JEQ   loadLast

vectors:
	EACH_OF_4_ROWS(PREFETCH_X)
	EACH_OF_4_ROWS(DOT_VECTOR)
	ADDQ $BYTES, AX
	ADDQ $BYTES, BX
	SUBQ $BYTES, DX
	JNE  vectors

loadLast:
	EACH_OF_4_ROWS(LOAD_LAST_Y)
	SUBQ R10, BX
	JMP  last

scalars:
	EACH_OF_4_ROWS(DOT_SCALAR)
	ADDQ $BYTES, AX
	SUBQ $BYTES, DX

broadcast:
	TESTQ DX, DX
	JNE   scalars

last:
	EACH_OF_4_ROWS(DOT_LAST)
	SUBQ R10, AX

	// Add the lanes of each accumulator: X8 gets rows 0 and 1, and X10 rows 2 and 3.
	VUNPCKHPD V9, V8, V0
	VUNPCKLPD V9, V8, V8
	VUNPCKHPD V11, V10, V1
	VUNPCKLPD V11, V10, V10
	VADDPD    V0, V8, V8
	VADDPD    V1, V10, V10

#ifdef AVX512
	VEXTRACTF64X4 $1, Z8, Y0
	VEXTRACTF64X4 $1, Z10, Y1
	VADDPD        Y0, Y8, Y8
	VADDPD        Y1, Y10, Y10

#endif
	VEXTRACTF128 $1, Y8, X0
	VEXTRACTF128 $1, Y10, X1
	VADDPD       X0, X8, X8
	VADDPD       X1, X10, X10

	ADD_TO_DST(X8)
	CMPQ      SI, $1
	JEQ       next
	VPERMILPD $1, X8, X9
	VPERMILPD $1, X10, X11
	ADD_TO_DST(X9)
	ADD_TO_DST(X10)
	ADD_TO_DST(X11)

next:
	LEAQ  (SI*8), DX
	IMULQ View_RowStride(R14), DX
	ADDQ  DX, AX
	LEAQ  (SI*8), DX
	IMULQ View_RowStride(R15), DX
	ADDQ  DX, BX
	SUBQ  SI, CX
	JNE   group
	VZEROUPPER
	RET

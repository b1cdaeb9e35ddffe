//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// LOAD_TRANSPOSED loads four elements from SI and from the next three multiples
// of the stride R10 (R11 is three strides). Y4 gets the first of each, Y5 the second, and so on.
#define LOAD_TRANSPOSED \
	VMOVUPD     (SI), X0; \
	VMOVUPD     (SI)(R10*1), X1; \
	VMOVUPD     16(SI), X2; \
	VMOVUPD     16(SI)(R10*1), X3; \
	VINSERTF128 $1, (SI)(R10*2), Y0, Y0; \
	VINSERTF128 $1, (SI)(R11*1), Y1, Y1; \
	VINSERTF128 $1, 16(SI)(R10*2), Y2, Y2; \
	VINSERTF128 $1, 16(SI)(R11*1), Y3, Y3; \
	VUNPCKLPD   Y1, Y0, Y4; \
	VUNPCKHPD   Y1, Y0, Y5; \
	VUNPCKLPD   Y3, Y2, Y6; \
	VUNPCKHPD   Y3, Y2, Y7

// ADVANCE moves an index on by 4, and goes to the label unless it has passed the
// last block. That block overlaps the one before it, so no edge is left over.
#define ADVANCE(i, last, label) \
	CMPQ    i, last; \
	JGE     5(PC); \
	ADDQ    $4, i; \
	CMPQ    i, last; \
	CMOVQGT last, i; \
	JMP     label

// See transposeGo. It moves blocks of 4×4, so dst needs at least 4 columns, and
// the columns of src must be contiguous.
TEXT ·transposeAVX2(SB), NOSPLIT, $0-16
	MOVQ dst+0(FP), R14
	MOVQ src+8(FP), R15
	MOVQ View_RowStride(R14), R8
	MOVQ View_ColStride(R15), R10
	SHLQ $3, R8
	SHLQ $3, R10
	LEAQ (R8)(R8*2), R9
	LEAQ (R10)(R10*2), R11
	MOVQ View_Rows(R14), R12
	MOVQ View_Cols(R14), R13
	SUBQ $4, R12
	SUBQ $4, R13
	XORL BX, BX // j

columns:
	XORL  AX, AX // i
	MOVQ  BX, CX
	IMULQ R10, CX
	ADDQ  View_Data(R15), CX
	MOVQ  View_Data(R14), DX
	LEAQ  (DX)(BX*8), DX

block:
	LEAQ  (CX)(AX*8), SI
	MOVQ  AX, DI
	IMULQ R8, DI
	ADDQ  DX, DI
	LOAD_TRANSPOSED

	// R12 is the number of rows minus 4.
	CMPQ    R12, $-1
	JLT     underThreeRows
	JEQ     threeRows
	VMOVUPD Y7, (DI)(R9*1)

threeRows:
	VMOVUPD Y6, (DI)(R8*2)

twoRows:
	VMOVUPD Y5, (DI)(R8*1)

oneRow:
	VMOVUPD Y4, (DI)
	ADVANCE(AX, R12, block)
	ADVANCE(BX, R13, columns)
	VZEROUPPER
	RET

underThreeRows:
	CMPQ R12, $-2
	JEQ  twoRows
	JMP  oneRow

// See addRowDotsGo. This is for rows of up to 4 elements, one y for all of them,
// and a contiguous dst. Transposing puts four rows' sums in one vector.
TEXT ·addShortRowDotsAVX2(SB), NOSPLIT, $0-24
	MOVQ         dst+0(FP), DI
	MOVQ         x+8(FP), SI
	MOVQ         y+16(FP), BX
	MOVQ         View_Rows(SI), CX
	MOVQ         View_Cols(SI), DX
	MOVQ         View_RowStride(SI), R8
	SHLQ         $3, R8
	MOVQ         R8, R10
	LEAQ         (R10)(R10*2), R11
	MOVQ         View_Data(DI), DI
	MOVQ         View_Data(SI), SI
	MOVQ         View_Data(BX), BX
	VBROADCASTSD (BX), Y8
	VBROADCASTSD 8(BX), Y9
	VBROADCASTSD 16(BX), Y10
	VBROADCASTSD 24(BX), Y11

rows:
	CMPQ CX, $4
	JGE  multiply
	XORL R10, R10 // the last rows go one by one, with strides of 0
	XORL R11, R11

multiply:
	LOAD_TRANSPOSED
	VMULPD      Y8, Y4, Y4
	CMPQ        DX, $2
	JLT         store
	VFMADD231PD Y9, Y5, Y4
	JEQ         store
	VFMADD231PD Y10, Y6, Y4
	CMPQ        DX, $4
	JLT         store
	VFMADD231PD Y11, Y7, Y4

store:
	CMPQ    CX, $4
	JLT     storeOne
	VADDPD  (DI), Y4, Y4
	VMOVUPD Y4, (DI)
	ADDQ    $32, DI
	LEAQ    (SI)(R8*4), SI
	SUBQ    $4, CX
	JNE     rows
	JMP     done

storeOne:
	VADDSD (DI), X4, X4
	VMOVSD X4, (DI)
	ADDQ   $8, DI
	ADDQ   R8, SI
	DECQ   CX
	JNE    rows

done:
	VZEROUPPER
	RET

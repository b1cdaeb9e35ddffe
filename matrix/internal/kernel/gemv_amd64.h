// A row times a matrix, for both vector widths. See addScaledRowsGo. It reads four
// rows of b at a time, each from end to end, which the hardware prefetcher can follow.
//
//	R13, R14, R15  the views c, x and b    DI, AX, BX  c, and the next of x and of b
//	R11, R12       strides of x and of b   V4-V7       four elements of x
//	R9             3 row strides of b      SI          BX plus DX
//	R10            offset of the last vector, and DX of this one      CX  rows left

#define LOAD_FACTOR(to) VBROADCASTSD (AX), to; ADDQ R11, AX
#define ADD_FOUR_ROWS \
	LEAQ        (BX)(DX*1), SI; \
	VMOVUPD     (DI)(DX*1), V0; \
	VFMADD231PD (SI), V4, V0; \
	VFMADD231PD (SI)(R12*1), V5, V0; \
	VFMADD231PD (SI)(R12*2), V6, V0; \
	VFMADD231PD (SI)(R9*1), V7, V0

TEXT addScaledRows<>(SB), NOSPLIT, $0
	SET_MASK(View_Cols(R15))
	MOVQ View_Rows(R15), CX
	LOAD_STRIDE(View_Cols(R15), R10)
	DECQ R10
	ANDQ $-BYTES, R10
	MOVQ View_Data(R13), DI
	MOVQ View_Data(R14), AX
	MOVQ View_Data(R15), BX
	LOAD_STRIDE(View_ColStride(R14), R11)
	LOAD_STRIDE(View_RowStride(R15), R12)
	LEAQ (R12)(R12*2), R9

group:
	LOAD_FACTOR(V4); LOAD_FACTOR(V5); LOAD_FACTOR(V6); LOAD_FACTOR(V7)
	XORL DX, DX
	PCALIGN $32

vector:
	ADD_FOUR_ROWS
	CMPQ    DX, R10
	JEQ     last
	VMOVUPD V0, (DI)(DX*1)
	ADDQ    $BYTES, DX
	JMP     vector

last:
	STORE_PARTIAL(V0, 0, (DI)(DX*1), View_Cols(R15))
	LEAQ (BX)(R12*4), BX
	SUBQ $4, CX
	JNE  group
	VZEROUPPER
	RET

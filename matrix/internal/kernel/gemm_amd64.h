// The GEMM microkernel, for both vector widths. See micropanel.runGo. MR is 6,
// and NR is up to two vectors for AVX2, and up to four for AVX-512.
//
//	SI   the micropanel   AX  a   R8, R9, R10  1, 3 and 5 row strides of a
//	CX   terms left       BX  b   R11, R12     a's column stride, b's row stride
//	R15  rows left        DI  c   R14          c's row stride
//	DX, R13  what to prefetch, and its stride

// WIDTHn applies an operation to the n vectors of a row. The last has an
// operation of its own, since it may be partly filled. An operation takes the
// vector's offset in the row, the register for that part of b, and the accumulator.
#define WIDTH1(op, last, s0, s1, s2, s3) last(0, V12, s0)
#define WIDTH2(op, last, s0, s1, s2, s3) op(0, V12, s0); last(BYTES, V13, s1)
#define WIDTH3(op, last, s0, s1, s2, s3) WIDTH2(op, op, s0, s1, s2, s3); last(2*BYTES, Z28, s2)
#define WIDTH4(op, last, s0, s1, s2, s3) WIDTH3(op, op, s0, s1, s2, s3); last(3*BYTES, Z29, s3)

// Operations on one vector of accumulators, at an offset in the row of c at DX.
#define ZERO(offset, b, sum)       VXORPD sum, sum, sum
#define PREFETCH_C(offset, b, sum) PREFETCHT0 (offset)(DX)
#define ADD_C(offset, b, sum)      VADDPD (offset)(DX), sum, sum
#define STORE(offset, b, sum)      VMOVUPD sum, (offset)(DX)

#define LOAD_B(offset, b, sum)      VMOVUPD (offset)(BX), b
#define LOAD_COLUMN(offset, b, sum) VMOVUPD (DX), b; ADDQ R13, DX
#define FMA(offset, b, sum)         VFMADD231PD b, V14, sum
#define STORE_LAST(offset, b, sum)  STORE_PARTIAL(sum, offset, (DX), micropanel_cols(SI))

// EACH_ROW applies an operation to the MR rows of accumulators. Between rows
// comes a test: PARTIAL leaves for the label after the last row of c, and FULL is no test.
#define EACH_ROW(op, width, test, label) \
	op(width, (AX), V0, V1, Z16, Z17);         test(1, label); \
	op(width, (AX)(R8*1), V2, V3, Z18, Z19);   test(2, label); \
	op(width, (AX)(R8*2), V4, V5, Z20, Z21);   test(3, label); \
	op(width, (AX)(R9*1), V6, V7, Z22, Z23);   test(4, label); \
	op(width, (AX)(R8*4), V8, V9, Z24, Z25);   test(5, label); \
	op(width, (AX)(R10*1), V10, V11, Z26, Z27)
#define PARTIAL(n, label) CMPQ R15, $n; JEQ label
#define FULL(n, label)

#define ZERO_ROW(width, a, s0, s1, s2, s3)  width(ZERO, ZERO, s0, s1, s2, s3); width(PREFETCH_C, PREFETCH_C, s0, s1, s2, s3); ADDQ R14, DX
#define FMA_ROW(width, a, s0, s1, s2, s3)   VBROADCASTSD a, V14; width(FMA, FMA, s0, s1, s2, s3)
#define DOT_ROW(width, a, s0, s1, s2, s3)   VMOVUPD a, V14; width(FMA, FMA, s0, s1, s2, s3)
#define ADD_ROW(width, a, s0, s1, s2, s3)   width(ADD_C, ADD_C, s0, s1, s2, s3); ADDQ R14, DX
#define STORE_ROW(width, a, s0, s1, s2, s3) width(STORE, STORE_LAST, s0, s1, s2, s3); ADDQ R14, DX

// A rank-1 update adds a column of a times a row of b. What a later microtile
// needs is prefetched into L2, as L1 is busy.
#define RANK1_UPDATE(width, test, next) \
	width(LOAD_B, LOAD_B, V0, V0, V0, V0); PREFETCH_B; PREFETCHT1 (DX); EACH_ROW(FMA_ROW, width, test, next)

// For Dots, a term is a vector from each row of a times one from each column of
// b, and DX and R13 walk those columns.
#define DOT_UPDATE(width, test, next) \
	MOVQ BX, DX; width(LOAD_COLUMN, LOAD_COLUMN, V0, V0, V0, V0); EACH_ROW(DOT_ROW, width, test, next)

#define K_LOOP(update, width, test, loop, next) \
	PCALIGN $32; \
loop: \
	update(width, test, next); \
next: \
	ADDQ R11, AX; \
	ADDQ R12, BX; \
	ADDQ R13, DX; \
	DECQ CX; \
	JNE  loop; \
	JMP  accumulate

#define MICROKERNEL(width) \
microtile: \
	MOVQ DI, DX; \
	EACH_ROW(ZERO_ROW, width, FULL, none); \
	MOVQ micropanel_b(SI), BX; \
	MOVQ micropanel_depth(SI), CX; \
	MOVQ (micropanel_prefetch+prefetchHint_offset)(SI), DX; \
	LEAQ (AX)(DX*8), DX; \
	CMPQ micropanel_bColStride(SI), $0; \
	JNE  dots; \
	CMPQ R15, $6; \
	JLT  partial; \
	K_LOOP(RANK1_UPDATE, width, FULL, fullLoop, fullNext); \
partial: \
	K_LOOP(RANK1_UPDATE, width, PARTIAL, partialLoop, partialNext); \
dots: \
	LOAD_STRIDE(micropanel_bColStride(SI), R13); \
	K_LOOP(DOT_UPDATE, width, PARTIAL, dotLoop, dotNext); \
accumulate: \
	CMPB micropanel_accumulate(SI), $0; \
	JEQ  store; \
	MOVQ DI, DX; \
	EACH_ROW(ADD_ROW, width, PARTIAL, store); \
store: \
	MOVQ DI, DX; \
	EACH_ROW(STORE_ROW, width, PARTIAL, done); \
	MOVQ DX, DI; \
	MOVQ micropanel_depth(SI), CX; \
	IMULQ R11, CX; \
	SUBQ CX, AX; \
	LEAQ (AX)(R9*2), AX; \
	SUBQ $6, R15; \
	JNE  microtile; \
done: \
	VZEROUPPER; \
	RET

TEXT gemm1<>(SB), NOSPLIT, $0; MICROKERNEL(WIDTH1)
TEXT gemm2<>(SB), NOSPLIT, $0; MICROKERNEL(WIDTH2)

TEXT gemm<>(SB), NOSPLIT, $0
	SET_MASK(micropanel_cols(SI))
	MOVQ micropanel_a(SI), AX
	MOVQ micropanel_c(SI), DI
	MOVQ micropanel_rows(SI), R15
	LOAD_STRIDE(micropanel_aRowStride(SI), R8)
	LEAQ (R8)(R8*2), R9
	LEAQ (R8)(R8*4), R10
	LOAD_STRIDE(micropanel_aColStride(SI), R11)
	LOAD_STRIDE(micropanel_bRowStride(SI), R12)
	LOAD_STRIDE((micropanel_prefetch+prefetchHint_stride)(SI), R13)
	LOAD_STRIDE(micropanel_cRowStride(SI), R14)
	JUMP_IF_FITS(1*LANES, micropanel_cols(SI), gemm1<>)
#ifdef AVX512
	JUMP_IF_FITS(2*LANES, micropanel_cols(SI), gemm2<>)
	JUMP_IF_FITS(3*LANES, micropanel_cols(SI), gemm3<>)
	JMP gemm4<>(SB)
#else
	JMP gemm2<>(SB)
#endif

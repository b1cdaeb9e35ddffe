// The SpMM kernel, for both vector widths. See spmmPanel.runGo.
//
//	SI   the panel    R8  the pair            R11  the end of the pairs   R12, R14  row strides of b and c
//	BX   b            R9  its entries' end    R13  Values                 V13, V14  the entry's two elements
//	DI   c's upper row, and R15 its lower     R10  minus the entries left

// PANELn applies an operation to the n vectors of a pair of rows, as WIDTHn does
// to one. An operation takes the offset, and the upper and the lower accumulator.
#define PANEL1(op, last) last(0, V0, V1)
#define PANEL2(op, last) PANEL1(op, op); last(1*BYTES, V2, V3)
#define PANEL3(op, last) PANEL2(op, op); last(2*BYTES, V4, V5)
#define PANEL4(op, last) PANEL3(op, op); last(3*BYTES, V6, V7)
#define PANEL5(op, last) PANEL4(op, op); last(4*BYTES, V8, V9)
#define PANEL6(op, last) PANEL5(op, op); last(5*BYTES, V10, V11)
#define PANEL7(op, last) PANEL6(op, op); last(6*BYTES, V12, V13)

// In a narrow panel, every other entry goes to a second set of accumulators,
// which hides the latency of an FMA.
#define SECOND1(op, last) last(0, V6, V7)
#define SECOND2(op, last) SECOND1(op, op); last(1*BYTES, V8, V9)
#define SECOND3(op, last) SECOND2(op, op); last(2*BYTES, V10, V11)
#define ADD_SECOND1 VADDPD V6, V0, V0; VADDPD V7, V1, V1
#define ADD_SECOND2 ADD_SECOND1; VADDPD V8, V2, V2; VADDPD V9, V3, V3
#define ADD_SECOND3 ADD_SECOND2; VADDPD V10, V4, V4; VADDPD V11, V5, V5
#define NO_PANEL(op, last)
#define NOTHING

#define FMA_PAIR(offset, upper, lower) VMOVUPD (offset)(BX)(DX*1), V15; VFMADD231PD V15, V13, upper; VFMADD231PD V15, V14, lower
#define ZERO_PAIR(offset, upper, lower)        VXORPD upper, upper, upper; VXORPD lower, lower, lower
#define PREFETCH_PAIR(offset, upper, lower)    PREFETCHT0 (offset)(DI); PREFETCHT0 (offset)(R15)
#define ADD_TO_C(offset, upper, lower) \
	VADDPD (offset)(DI), upper, upper;  VMOVUPD upper, (offset)(DI); \
	VADDPD (offset)(R15), lower, lower; VMOVUPD lower, (offset)(R15)
#define ADD_LAST_TO_C(offset, upper, lower) \
	VADDPD (offset)(DI), upper, upper;  STORE_PARTIAL(upper, offset, (DI), spmmPanel_cols(SI)); \
	VADDPD (offset)(R15), lower, lower; STORE_PARTIAL(lower, offset, (R15), spmmPanel_cols(SI))

// DECODE sets AX and CX to an entry's bytes, and DX to the offset of its row of b.
#define DECODE(entry) MOVL entry, DX; MOVBLZX DL, AX; MOVBLZX DH, CX; SHRL $16, DX; IMULQ R12, DX

// ENTRY applies fma, and sets the zero flag if that was the pair's last entry. It decodes
// one entry ahead, which shortens the stall when the loop's exit is mispredicted.
#define ENTRY(fma) \
	VBROADCASTSD (R13)(AX*8), V13; \
	VBROADCASTSD (R13)(CX*8), V14; \
	fma; \
	DECODE(4(R9)(R10*4)); \
	INCQ R10

#define LOAD_ROW_ADDRESS(row, to) MOVWLZX row(R8), to; IMULQ R14, to; ADDQ spmmPanel_c(SI), to

// The last vector of the panel is summed by fmaLast, and added to c by addLast.
#define SPMM(panel, second, zeroSecond, addSecond, fmaLast, addLast) \
rowPair: \
	MOVWLZX RowPair_EntryCount(R8), R10; \
	LEAQ (R9)(R10*4), R9; \
	NEGQ R10; \
	LOAD_ROW_ADDRESS(RowPair_Upper, DI); \
	LOAD_ROW_ADDRESS(RowPair_Lower, R15); \
	panel(ZERO_PAIR, ZERO_PAIR); \
	zeroSecond(ZERO_PAIR, ZERO_PAIR); \
	PREFETCH_ROWS(panel); \
	PCALIGN $64; \
entries: \
	PREFETCH_ENTRIES; \
	ENTRY(panel(FMA_PAIR, fmaLast)); \
	JEQ  summed; \
	ENTRY(second(FMA_PAIR, fmaLast)); \
	JNE  entries; \
summed: \
	addSecond; \
	panel(ADD_TO_C, addLast); \
	MOVWLZX RowPair_EntryCount(R8), R10; \
	IMULQ (spmmPanel_a+BCSR_ValueStride)(SI), R10; \
	LEAQ (R13)(R10*8), R13; \
	ADDQ $RowPair__size, R8; \
	CMPQ R8, R11; \
	JNE  rowPair; \
	VZEROUPPER; \
	RET

TEXT spmm1<>(SB), NOSPLIT, $0; SPMM(PANEL1, SECOND1, SECOND1, ADD_SECOND1, FMA_PAIR, ADD_LAST_TO_C)
TEXT spmm2<>(SB), NOSPLIT, $0; SPMM(PANEL2, SECOND2, SECOND2, ADD_SECOND2, FMA_PAIR, ADD_LAST_TO_C)
TEXT spmm3<>(SB), NOSPLIT, $0; SPMM(PANEL3, SECOND3, SECOND3, ADD_SECOND3, FMA_PAIR, ADD_LAST_TO_C)
TEXT spmm4<>(SB), NOSPLIT, $0; SPMM(PANEL4, PANEL4, NO_PANEL, NOTHING, FMA_PAIR, ADD_LAST_TO_C)

TEXT spmm<>(SB), NOSPLIT, $0
	SET_MASK(spmmPanel_cols(SI))
	MOVQ spmmPanel_b(SI), BX
	MOVQ (spmmPanel_a+BCSR_Pairs)(SI), R8
	IMUL3Q $RowPair__size, (spmmPanel_a+BCSR_Pairs+8)(SI), R11
	ADDQ R8, R11
	MOVQ (spmmPanel_a+BCSR_Entries)(SI), R9
	MOVQ (spmmPanel_a+BCSR_Values)(SI), R13
	LOAD_STRIDE(spmmPanel_bRowStride(SI), R12)
	LOAD_STRIDE(spmmPanel_cRowStride(SI), R14)
	DECODE((R9))
	JUMP_IF_FITS(1*LANES, spmmPanel_cols(SI), spmm1<>)
	JUMP_IF_FITS(2*LANES, spmmPanel_cols(SI), spmm2<>)
	JUMP_IF_FITS(3*LANES, spmmPanel_cols(SI), spmm3<>)
#ifdef AVX512
	JMP spmm4<>(SB)
#else
	JUMP_IF_FITS(4*LANES, spmmPanel_cols(SI), spmm4<>)
	JUMP_IF_FITS(5*LANES, spmmPanel_cols(SI), spmm5<>)
	JUMP_IF_FITS(6*LANES, spmmPanel_cols(SI), spmm6<>)
	JMP spmm7Half<>(SB)
#endif

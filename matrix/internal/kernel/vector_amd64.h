// Macros that the kernels of both vector widths share. The file that includes
// this one names the registers V0 to V15, and defines LANES, SET_MASK,
// STORE_PARTIAL, ZERO_UNMASKED, SELECT_IF_GREATER, FMA_CONSTANT, PREFETCH_B,
// PREFETCH_ROWS and PREFETCH_ENTRIES.
// Operands are in Go's order: the destination comes last.

#define BYTES (8*LANES)

// LOAD_STRIDE loads a stride in elements as a stride in bytes.
#define LOAD_STRIDE(from, to) MOVQ from, to; SHLQ $3, to

// JUMP_IF_FITS jumps to a function if cols is at most maxCols.
#define JUMP_IF_FITS(maxCols, cols, function) CMPQ cols, $(maxCols); JGT 2(PC); JMP function(SB)

//go:build !purego

#include "textflag.h"

// Columns 0 to 7, and a step of 8 columns, each in an entry's upper 16 bits.
DATA columns<>+0(SB)/8, $0x0001000000000000
DATA columns<>+8(SB)/8, $0x0003000000020000
DATA columns<>+16(SB)/8, $0x0005000000040000
DATA columns<>+24(SB)/8, $0x0007000000060000
DATA columns<>+32(SB)/4, $0x00080000
GLOBL columns<>(SB), RODATA, $36

// See ListEntries. It makes 8 entries at a time, and moves those that are not 0 to the front.
TEXT ·listEntriesAVX2(SB), NOSPLIT, $0-40
	MOVQ         entries+0(FP), DI
	MOVQ         upper+8(FP), R8
	MOVQ         lower+16(FP), R9
	MOVQ         columnCount+24(FP), R10
	LEAQ         ·compressTable(SB), R11
	VMOVDQU      columns<>(SB), Y4
	VPBROADCASTD columns<>+32(SB), Y5
	VPXOR        Y6, Y6, Y6
	XORL         BX, BX                  // the column
	XORL         CX, CX                  // the number of entries

vector:
	VPMOVZXBD (R8)(BX*1), Y0
	VPMOVZXBD (R9)(BX*1), Y1
	VPSLLD    $8, Y1, Y1
	VPOR      Y1, Y0, Y0
	VPCMPGTD  Y6, Y0, Y1
	VMOVMSKPS Y1, AX
	VPOR      Y4, Y0, Y0
	VPMOVZXBD (R11)(AX*8), Y1
	VPERMD    Y0, Y1, Y0
	VMOVDQU   Y0, (DI)(CX*4)
	POPCNTL   AX, AX
	ADDQ      AX, CX
	VPADDD    Y5, Y4, Y4
	ADDQ      $8, BX
	CMPQ      BX, R10
	JNE       vector

	MOVQ CX, ret+32(FP)
	VZEROUPPER
	RET

package sparse

import "encoding/binary"

// transposeBytes sets rows[i][j] to columns[j][top+i].
func transposeBytes(rows [][maxTileCols]byte, columns [][]byte, top int) {
	for i := 0; i < len(rows); i += 8 {
		strip := rows[i:min(i+8, len(rows))]
		j := 0
		for ; len(strip) == 8 && j+8 <= len(columns); j += 8 {
			transposeBlock((*[8][maxTileCols]byte)(strip), (*[8][]byte)(columns[j:]), top+i, j)
		}
		for ; j < len(columns); j++ {
			for k := range strip {
				strip[k][j] = columns[j][top+i+k]
			}
		}
	}
}

// transposeBlock moves 8×8 bytes as 8 words. It swaps the off-diagonal quarters
// of the block, then those of each quarter, and then single bytes.
func transposeBlock(rows *[8][maxTileCols]byte, columns *[8][]byte, top, left int) {
	load := func(j int) uint64 { return binary.LittleEndian.Uint64(columns[j][top : top+8]) }
	store := func(i int, word uint64) { binary.LittleEndian.PutUint64(rows[i][left:left+8], word) }
	const halves, quarters, eighths = 0x00000000ffffffff, 0x0000ffff0000ffff, 0x00ff00ff00ff00ff

	w0, w4 := swapBits(load(0), load(4), 32, halves)
	w1, w5 := swapBits(load(1), load(5), 32, halves)
	w2, w6 := swapBits(load(2), load(6), 32, halves)
	w3, w7 := swapBits(load(3), load(7), 32, halves)
	w0, w2 = swapBits(w0, w2, 16, quarters)
	w1, w3 = swapBits(w1, w3, 16, quarters)
	w4, w6 = swapBits(w4, w6, 16, quarters)
	w5, w7 = swapBits(w5, w7, 16, quarters)
	w0, w1 = swapBits(w0, w1, 8, eighths)
	w2, w3 = swapBits(w2, w3, 8, eighths)
	w4, w5 = swapBits(w4, w5, 8, eighths)
	w6, w7 = swapBits(w6, w7, 8, eighths)
	store(0, w0)
	store(1, w1)
	store(2, w2)
	store(3, w3)
	store(4, w4)
	store(5, w5)
	store(6, w6)
	store(7, w7)
}

// swapBits exchanges the bits of b under mask with those of a under mask<<shift.
func swapBits(a, b uint64, shift uint, mask uint64) (uint64, uint64) {
	difference := (a>>shift ^ b) & mask
	return a ^ difference<<shift, b ^ difference
}

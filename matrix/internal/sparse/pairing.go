package sparse

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"

	"digitnet/matrix/internal/kernel"
)

// A pair of rows has an entry wherever either is not 0, so similar rows make the
// fewest entries. For handwritten digits, that is a fifth fewer than rows in random order make.

// searchWindow is how many rows are tried as a row's partner.
const searchWindow = 32

// pairRows sets s.pairs by greedy matching: each row in turn takes the unpaired
// row whose signature is nearest in Hamming distance. It leaves out rows of zeros.
func (s *scratch) pairRows() {
	unpaired := s.unpaired[:0]
	signatures := s.signatures[:0]
	for i, row := range s.rows {
		if !bytes.Equal(row, zeroRow[:len(row)]) {
			unpaired = append(unpaired, uint16(i))
			signatures = append(signatures, computeSignature(row))
		}
	}
	s.pairs = s.pairs[:0]
	for len(unpaired) >= 2 {
		nearest := 1 + findNearest(signatures[0], signatures[1:min(1+searchWindow, len(signatures))])
		s.pairs = append(s.pairs, kernel.RowPair{Upper: unpaired[0], Lower: unpaired[nearest]})
		copy(unpaired[2:], unpaired[1:nearest]) // keeps neighboring rows in each other's window
		copy(signatures[2:], signatures[1:nearest])
		unpaired = unpaired[2:]
		signatures = signatures[2:]
	}
	if len(unpaired) == 1 {
		s.pairs = append(s.pairs, kernel.RowPair{Upper: unpaired[0], Lower: unpaired[0]})
	}
}

// A signature has a bit for each byte of a row that is not 0.
type signature struct{ left, right uint64 }

func computeSignature(row []byte) signature {
	half := len(row) / 16 * 8
	return signature{packNonZero(row[:half]), packNonZero(row[half:])}
}

// packNonZero returns a bit for each byte that is not 0. Past 64 bytes, the bits
// are folded by exclusive or, and a partial last word is ignored.
func packNonZero(row []byte) uint64 {
	var packed uint64
	for j := 0; j+8 <= len(row); j += 8 {
		packed = bits.RotateLeft64(packed, 1) ^ markNonZero(binary.LittleEndian.Uint64(row[j:j+8]))
	}
	return packed
}

// markNonZero returns a word with the high bit set in each byte of word that is not 0.
func markNonZero(word uint64) uint64 {
	const lowBits = 0x7f7f7f7f7f7f7f7f
	return (word&lowBits + lowBits | word) &^ lowBits
}

// findNearest returns the index of the first candidate at the least distance from target.
// Inlined, it would run out of registers.
//
//go:noinline
func findNearest(target signature, candidates []signature) int {
	best := math.MaxInt // distance<<16 | index
	for i, candidate := range candidates {
		distance := bits.OnesCount64(target.left^candidate.left) + bits.OnesCount64(target.right^candidate.right)
		best = min(best, distance<<16|i)
	}
	return best & 0xffff
}

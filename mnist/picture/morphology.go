package picture

import (
	"encoding/binary"
	"math"
	"slices"
)

// dilate sets each pixel to the maximum within radius pixels on both axes.
func (r raster) dilate(radius int) raster {
	return r.dilateVertically(radius).transpose().dilateVertically(radius).transpose()
}

// erode sets each pixel to the minimum within radius pixels on both axes.
func (r raster) erode(radius int) raster { return r.invert().dilate(radius).invert() }

// close is dilate followed by erode. The passes are separable, so this order needs only two transpositions.
func (r raster) close(radius int) raster {
	dilated := r.dilateVertically(radius).transpose().dilateVertically(radius)
	return dilated.invert().dilateVertically(radius).transpose().dilateVertically(radius).invert()
}

// dilateVertically is the algorithm of van Herk, Gil and Werman. The rows are cut
// into segments as long as the window, so that every window is a suffix of one
// segment and a prefix of the next. That takes three passes for any radius.
func (r raster) dilateVertically(radius int) raster {
	window := 2*radius + 1
	margin := make([]byte, radius*r.width)
	padded := raster{r.width, r.height + 2*radius, slices.Concat(margin, r.pixels, margin)}
	prefix := make([]byte, r.width)
	for top := 0; top < r.height; top += window {
		for y := top + window - 2; y >= top; y-- {
			maximizeBytes(padded.row(y), padded.row(y+1))
		}
		clear(prefix)
		for y := top + 1; y < min(top+window, r.height); y++ {
			maximizeBytes(prefix, padded.row(y+window-1))
			maximizeBytes(padded.row(y), prefix)
		}
	}
	return raster{r.width, r.height, padded.pixels[:len(r.pixels)]}
}

// maximizeBytes sets destination[i] to max(destination[i], source[i]) for each
// index of source, 8 bytes at a time (SIMD within a register).
func maximizeBytes(destination, source []byte) {
	const highBits = 0x8080808080808080
	destination = destination[:len(source):len(source)]
	source = slices.Clip(source)
	i := 0
	for ; i+8 <= len(source); i += 8 {
		a := binary.LittleEndian.Uint64(destination[i : i+8])
		b := binary.LittleEndian.Uint64(source[i : i+8])
		lowBitsAtLeast := (a | highBits) - (b &^ highBits)
		atLeast := (a&^b | ^(a^b)&lowBitsAtLeast) & highBits // the high bit of each byte where a ≥ b
		mask := (atLeast >> 7) * math.MaxUint8
		binary.LittleEndian.PutUint64(destination[i:i+8], a&mask|b&^mask)
	}
	for ; i < len(source); i++ {
		destination[i] = max(destination[i], source[i])
	}
}

// Package intensity infers the range of a file's pixel values, and quantizes them to bytes.
package intensity

import (
	"math"
	"slices"
)

// A Range holds the pixel values that map to the bytes 0 and 255.
type Range struct{ Low, High float32 }

// Bytes is the range that quantization leaves unchanged.
var Bytes = Range{0, 255}

// Quantize maps value from r to 0..255. It clamps a value outside r.
func (r Range) Quantize(value float32) byte {
	scaled := float64(value-r.Low) * 255 / float64(r.High-r.Low)
	if scaled > 255 {
		return 255
	}
	if scaled > 0 {
		return byte(scaled + 0.5)
	}
	return 0
}

const imagesPerBlock = 512

// A Buffer collects images of equal size before their range is known. It keeps
// one byte per pixel: each block of images is quantized to a provisional range,
// which is nearly always the final one.
type Buffer struct {
	Statistics
	pending []float32 // the pixels that are not yet in a block
	blocks  []block
}

type block struct {
	pixels      []byte
	provisional Range
}

// Append copies one image into b.
func (b *Buffer) Append(image []float32) {
	b.Record(image)
	b.pending = append(b.pending, image...)
	if len(b.pending) == imagesPerBlock*len(image) {
		b.flushBlock()
	}
}

// flushBlock quantizes the pending pixels to a range that holds all values so far.
func (b *Buffer) flushBlock() {
	provisional := b.observed
	if provisional.Low >= 0 && provisional.High <= 1 {
		provisional = Range{0, 1}
	} else if provisional.Low >= 0 && provisional.High <= 255 && !b.hasFractions {
		provisional = Bytes
	}
	pixels := make([]byte, len(b.pending))
	for i, value := range b.pending {
		if value != provisional.Low {
			pixels[i] = provisional.Quantize(value)
		}
	}
	b.blocks = append(b.blocks, block{pixels, provisional})
	b.pending = b.pending[:0]
}

// Finish returns the images, quantized to the final range. It reuses b's memory.
func (b *Buffer) Finish(final Range) [][]byte {
	imageSize := b.pixelCount / int64(len(b.summaries))
	last := block{make([]byte, len(b.pending)), final}
	for i, value := range b.pending {
		last.pixels[i] = final.Quantize(value)
	}
	images := make([][]byte, 0, len(b.summaries))
	for _, block := range append(b.blocks, last) {
		if block.provisional != final {
			Requantize(block.provisional, final, block.pixels)
		}
		images = slices.AppendSeq(images, slices.Chunk(block.pixels, int(imageSize)))
	}
	return images
}

// Requantize converts images in place from one quantization range to another.
func Requantize(from, to Range, images ...[]byte) {
	var lookupTable [math.MaxUint8 + 1]byte
	step := (from.High - from.Low) / 255
	for level := range lookupTable {
		lookupTable[level] = to.Quantize(from.Low + float32(level)*step)
	}
	for _, image := range images {
		for i, level := range image {
			image[i] = lookupTable[level]
		}
	}
}

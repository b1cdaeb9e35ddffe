package picture

import (
	"encoding/binary"

	"digitnet/matrix/parallel"
)

// A rowReader returns row y of an image. The result is valid until the next call.
type rowReader func(y int) []byte

// downsample returns the mean of each factor×factor block.
func (r raster) downsample(factor int) raster {
	return downsampleRows(r.width, r.height, factor, func() rowReader { return r.row })
}

// downsampleRows is downsample for an image that is read row by row. Each task
// calls newReader once.
func downsampleRows(width, height, factor int, newReader func() rowReader) raster {
	const pixelsPerTask, maxTaskCount = 1 << 18, 16
	result := newRaster(divideRoundingUp(width, factor), divideRoundingUp(height, factor))
	taskCount := min(maxTaskCount, 1+width*height/pixelsPerTask)
	parallel.For(taskCount, parallel.Func(func(task int) {
		readRow := newReader()
		lanes := make([]laneSums, width/8)
		columnSums := make([]uint16, width)
		for y := result.height * task / taskCount; y < result.height*(task+1)/taskCount; y++ {
			if factor == 1 {
				copy(result.row(y), readRow(y))
				continue
			}
			rowCount := min(factor, height-y*factor, maxSummedRows)
			sumRows(columnSums, lanes, readRow, y*factor, rowCount)
			averageBlocks(result.row(y), columnSums, factor, rowCount)
		}
	}))
	return result
}

// maxSummedRows keeps a column's sum within 16 bits. A taller block is averaged over its first rows.
const maxSummedRows = 256

// laneSums are the sums of 8 columns, in 16 bits each (SIMD within a register).
type laneSums struct{ even, odd uint64 }

// sumRows sets columnSums to the sum of rowCount rows from top. It overwrites lanes.
func sumRows(columnSums []uint16, lanes []laneSums, readRow rowReader, top, rowCount int) {
	const evenBytes = 0x00ff00ff00ff00ff
	clear(lanes)
	clear(columnSums[8*len(lanes):])
	for y := top; y < top+rowCount; y++ {
		row := readRow(y)
		for i := range lanes {
			word := binary.LittleEndian.Uint64(row[8*i : 8*i+8])
			lanes[i].even += word & evenBytes
			lanes[i].odd += word >> 8 & evenBytes
		}
		for x := 8 * len(lanes); x < len(columnSums); x++ {
			columnSums[x] += uint16(row[x])
		}
	}
	for i, l := range lanes {
		sums := (*[8]uint16)(columnSums[8*i : 8*i+8])
		sums[0] = uint16(l.even)
		sums[1] = uint16(l.odd)
		sums[2] = uint16(l.even >> 16)
		sums[3] = uint16(l.odd >> 16)
		sums[4] = uint16(l.even >> 32)
		sums[5] = uint16(l.odd >> 32)
		sums[6] = uint16(l.even >> 48)
		sums[7] = uint16(l.odd >> 48)
	}
}

// averageBlocks sets each element of means from the next factor elements of
// columnSums, which are sums of rowCount rows.
func averageBlocks(means []byte, columnSums []uint16, factor, rowCount int) {
	for x := range means {
		block := columnSums[x*factor : min((x+1)*factor, len(columnSums))]
		var sum int64
		for _, columnSum := range block {
			sum += int64(columnSum)
		}
		means[x] = byte(float64(sum) / float64(rowCount*len(block))) // faster than an integer division
	}
}

func divideRoundingUp(dividend, divisor int) int { return (dividend + divisor - 1) / divisor }

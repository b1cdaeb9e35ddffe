package picture

import (
	"encoding/binary"
	"image"
	"math"
)

// A raster is a grayscale image in row-major order.
type raster struct {
	width, height int
	pixels        []byte
}

func newRaster(width, height int) raster {
	return raster{width, height, make([]byte, width*height)}
}

func (r raster) row(y int) []byte { return r.pixels[y*r.width:][:r.width] }

func (r raster) longerSide() int { return max(r.width, r.height) }

func (r raster) bounds() image.Rectangle { return image.Rect(0, 0, r.width, r.height) }

func (r raster) crop(region image.Rectangle) raster {
	result := newRaster(region.Dx(), region.Dy())
	for y := range result.height {
		copy(result.row(y), r.row(region.Min.Y + y)[region.Min.X:])
	}
	return result
}

func (r raster) transpose() raster {
	result := newRaster(r.height, r.width)
	y := 0
	for ; y+4 <= r.height; y += 4 { // four rows at a time, for a quarter of the cache misses
		row0, row1, row2, row3 := r.row(y), r.row(y+1), r.row(y+2), r.row(y+3)
		for x := range row0 {
			word := uint32(row0[x]) | uint32(row1[x])<<8 | uint32(row2[x])<<16 | uint32(row3[x])<<24
			binary.LittleEndian.PutUint32(result.pixels[x*r.height+y:], word)
		}
	}
	for ; y < r.height; y++ {
		for x, value := range r.row(y) {
			result.pixels[x*r.height+y] = value
		}
	}
	return result
}

func (r raster) invert() raster {
	result := newRaster(r.width, r.height)
	i := 0
	for ; i+8 <= len(r.pixels); i += 8 {
		binary.LittleEndian.PutUint64(result.pixels[i:i+8], ^binary.LittleEndian.Uint64(r.pixels[i:i+8]))
	}
	for ; i < len(r.pixels); i++ {
		result.pixels[i] = math.MaxUint8 - r.pixels[i]
	}
	return result
}

// resize resamples r with a triangle filter: bilinear interpolation with antialiasing.
func (r raster) resize(width, height int) raster {
	if width == r.width && height == r.height {
		return r
	}
	return r.resizeVertically(height).transpose().resizeVertically(width).transpose()
}

func (r raster) resizeVertically(height int) raster {
	result := newRaster(r.width, height)
	scale := float64(r.height) / float64(height)
	support := max(1, scale)
	sums := make([]float64, r.width)
	for y := range height {
		clear(sums)
		center := (float64(y)+0.5)*scale - 0.5
		totalWeight := 0.0
		for sourceY := max(0, int(center-support)); sourceY < min(r.height, int(center+support)+1); sourceY++ {
			weight := max(0, 1-math.Abs(float64(sourceY)-center)/support)
			totalWeight += weight
			for x, value := range r.row(sourceY) {
				sums[x] += weight * float64(value)
			}
		}
		for x, sum := range sums {
			result.pixels[y*r.width+x] = byte(sum/totalWeight + 0.5)
		}
	}
	return result
}

// computeCentroid returns the center of mass. Pixel (0, 0) has its center at (0.5, 0.5).
func (r raster) computeCentroid() (centerX, centerY float64) {
	var mass, momentX, momentY int64
	for y := range r.height {
		for x, value := range r.row(y) {
			mass += int64(value)
			momentX += int64(value) * int64(x)
			momentY += int64(value) * int64(y)
		}
	}
	return float64(momentX)/float64(mass) + 0.5, float64(momentY)/float64(mass) + 0.5
}

// A histogram is the pixel count for each value.
type histogram [256]int

func (r raster) computeHistogram() *histogram {
	// Interleaved tables avoid a dependency between the increments of equal neighbors.
	var tables [4]histogram
	pixels := r.pixels
	for ; len(pixels) >= 8; pixels = pixels[8:] {
		word := binary.LittleEndian.Uint64(pixels)
		if word == uint64(pixels[0])*0x0101010101010101 { // as in most of a blank page
			tables[len(pixels)/8&3][pixels[0]] += 8
			continue
		}
		for i, value := range pixels[:8] {
			tables[i&3][value]++
		}
	}
	for _, value := range pixels {
		tables[0][value]++
	}
	for _, table := range tables[1:] {
		for value, count := range table {
			tables[0][value] += count
		}
	}
	return &tables[0]
}

// findNthLargest returns the value that at least n pixels reach.
func (h *histogram) findNthLargest(n int) int {
	for value := len(h) - 1; value > 0; value-- {
		n -= h[value]
		if n <= 0 {
			return value
		}
	}
	return 0
}

// at returns the pixel at point, or the nearest one if point is out of bounds.
func (r raster) at(point image.Point) byte {
	return r.pixels[min(max(point.Y, 0), r.height-1)*r.width+min(max(point.X, 0), r.width-1)]
}

// estimateStrokeWidth returns 2·area/perimeter, which is the width of a long stroke.
// r must have a margin of background.
func (r raster) estimateStrokeWidth() float64 {
	var area, perimeter float64
	for i, value := range r.pixels[:len(r.pixels)-r.width] {
		gradientX := int(r.pixels[i+1]) - int(value)
		gradientY := int(r.pixels[i+r.width]) - int(value)
		area += float64(value)
		if gradientX != 0 || gradientY != 0 {
			perimeter += math.Sqrt(float64(gradientX*gradientX + gradientY*gradientY))
		}
	}
	return 2 * area / perimeter
}

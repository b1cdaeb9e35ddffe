package picture

import (
	"math"

	"digitnet/mnist"
)

// MNIST's normalization, in pixels of a 28×28 image.
const (
	digitBoxSide   = 20   // the digit fits a square with this side
	digitCenter    = 14.5 // its center of mass is the center of pixel (14, 14)
	minStrokeWidth = 2.4  // the median in the training set; thinner strokes are dilated
)

const (
	minDilationSize    = 80  // pixels; a smaller character is upsampled before dilation
	squareDilationGain = 1.2 // mean growth of a stroke's width, over that of an axis-aligned one
)

// normalizeCharacter returns c as a 28×28 image with MNIST's contrast, stroke
// width, size and position.
func normalizeCharacter(c *component, foreground raster) []byte {
	character := extractCharacter(c, foreground)
	factor := divideRoundingUp(minDilationSize, int(c.size()))
	character = character.resize(factor*character.width, factor*character.height)

	// Dilating by radius should give (strokeWidth+2·radius)/(size+2·radius) = minStrokeWidth/digitBoxSide.
	size := float64(factor) * c.size()
	growth := (minStrokeWidth*size - digitBoxSide*character.estimateStrokeWidth()) / (digitBoxSide - minStrokeWidth)
	radius := max(0, math.Round(growth/2/squareDilationGain))
	return centerByMass(character.dilate(int(radius)), digitBoxSide/(size+2*radius))
}

// extractCharacter returns c's pixels, with a margin for dilation. It stretches
// the contrast so that the median pixel is 255.
func extractCharacter(c *component, foreground raster) raster {
	region := c.bounds.Inset(-int(c.size())/8 - 1)
	character := newRaster(region.Dx(), region.Dy())
	for _, point := range c.points {
		character.row(point.Y - region.Min.Y)[point.X-region.Min.X] = foreground.at(point)
	}
	median := max(1, character.computeHistogram().findNthLargest(max(1, len(c.points)/2)))
	for i, value := range character.pixels {
		character.pixels[i] = byte(min(math.MaxUint8, math.MaxUint8*int(value)/median))
	}
	return character
}

// centerByMass scales character into a 28×28 image, with its center of mass at digitCenter.
func centerByMass(character raster, scale float64) []byte {
	centerX, centerY := character.computeCentroid()
	supersampling := int(math.Ceil(2 / scale))
	// listSamples returns the source indices below limit that one pixel of the result covers.
	listSamples := func(pixel int, center float64, limit int) []int {
		var indices []int
		for i := pixel * supersampling; i < (pixel+1)*supersampling; i++ {
			index := int(math.Floor(center + ((float64(i)+0.5)/float64(supersampling)-digitCenter)/scale))
			if 0 <= index && index < limit {
				indices = append(indices, index)
			}
		}
		return indices
	}
	var columns [mnist.Side][]int
	for x := range columns {
		columns[x] = listSamples(x, centerX, character.width)
	}

	result := newRaster(mnist.Side, mnist.Side)
	columnSums := make([]int, character.width)
	for y := range mnist.Side {
		clear(columnSums)
		for _, sourceY := range listSamples(y, centerY, character.height) {
			for sourceX, value := range character.row(sourceY) {
				columnSums[sourceX] += int(value)
			}
		}
		for x, samples := range columns {
			sum := 0
			for _, sourceX := range samples {
				sum += columnSums[sourceX]
			}
			result.row(y)[x] = byte(sum / (supersampling * supersampling))
		}
	}
	return result.pixels
}

package picture

import (
	"math"
	"slices"
)

const (
	minContrast      = 16  // foreground level below which nothing is written
	highContrast     = 150 // foreground level that is never noise
	minSignalToNoise = 8   // ratio of the peak foreground level to the background's deviation

	minClosingFraction = 1.0 / 40 // smallest closing radius, relative to the longer side
	noiseBlockSide     = 8        // pixels averaged in each direction to estimate local noise

	maxRidgeRows       = 256   // rows sampled at each pyramid level
	minPyramidSide     = 12    // longer side of the coarsest level at which strokes are detected
	polarityPriorOdds  = 8     // in favor of the extreme that half the pixels have
	extremeTolerance   = 8     // gray levels within which the median counts as that extreme
	tailFraction       = 0.005 // of the pixels, beyond the end of each tail
	minEvidenceAtWidth = 0.25  // of the strongest level's, at a level that has strokes
)

// separateForeground estimates the background of gray and divides it out.
// The result is 0 on the background and up to 255 on strokes. gray must have
// strokes darker than the background, of about strokeWidth pixels.
func separateForeground(gray raster, strokeWidth int) raster {
	// Morphological closing removes strokes and preserves the edges of shadows.
	radius := max(2*strokeWidth, int(minClosingFraction*float64(gray.longerSide())))
	background := gray.close(radius)

	// Illumination is multiplicative, so the gain is 255/background. It fades to 0
	// where the background is darker than any shadow, as a table around a sheet is.
	var gains [256]float64
	shadowLevel := float64(background.computeHistogram().findNthLargest(len(background.pixels)/10)) / 2
	for level := 1.0; level <= math.MaxUint8; level++ {
		gains[int(level)] = math.MaxUint8 / level * math.Pow(min(1, level/shadowLevel), 3)
	}
	foreground := newRaster(gray.width, gray.height)
	for i, level := range background.pixels {
		foreground.pixels[i] = byte(float64(level-gray.pixels[i]) * gains[level])
	}
	if !measureLevels(foreground).hasText {
		clear(foreground.pixels)
		return foreground
	}
	subtractNoise(foreground, radius)
	return foreground
}

// foregroundLevels are the statistics from which thresholds are computed.
type foregroundLevels struct {
	floor   int // the typical level of the background
	peak    int // the level of the strongest strokes
	hasText bool
}

func measureLevels(foreground raster) foregroundLevels {
	counts := foreground.computeHistogram()
	median := counts.findNthLargest(len(foreground.pixels) / 2)
	floor := min(median, highContrast/3) // in a tight crop, the median can be a stroke
	peak := counts.findNthLargest(foreground.longerSide() / 16)
	deviation := floor - counts.findNthLargest(len(foreground.pixels)*3/4)
	requiredContrast := min(max(minContrast, minSignalToNoise*deviation), highContrast)
	return foregroundLevels{floor: floor, peak: peak, hasText: peak-floor >= requiredContrast}
}

// computeThreshold returns the level at fraction of the range from floor to peak.
func (l foregroundLevels) computeThreshold(fraction float64) byte {
	return byte(max(1, l.floor+int(fraction*float64(l.peak-l.floor))))
}

// subtractNoise removes foreground that covers an area wider than radius, such as
// wood texture or sensor noise. The estimate is a morphological opening.
func subtractNoise(foreground raster, radius int) {
	blockRadius := radius/noiseBlockSide + 1
	noise := foreground.downsample(noiseBlockSide).erode(blockRadius).dilate(blockRadius + 1)
	for y := range foreground.height {
		row := foreground.row(y)
		noiseRow := noise.row(y / noiseBlockSide)
		for x, value := range row {
			row[x] = byte(max(0, int(value)-2*int(noiseRow[x/noiseBlockSide])))
		}
	}
}

// detectPolarity reports whether strokes are darker than the background, and
// their approximate width. A stroke is a ridge, which the edge of a shadow is not.
// A ridge responds most when it is 1 or 2 pixels wide, hence the image pyramid.
func detectPolarity(gray raster) (hasDarkStrokes bool, strokeWidth int) {
	var darkEvidence, lightEvidence []float64 // for each pyramid level
	for level := gray; level.longerSide() >= minPyramidSide; level = level.downsample(2) {
		dark, light := measureRidges(level)
		// The weight compensates in part for a level's lower pixel count. Noise
		// has ridges of both polarities, so each cancels part of the other.
		weight := math.Pow(math.Sqrt2, float64(len(darkEvidence)))
		darkEvidence = append(darkEvidence, weight*max(0, dark-light/2))
		lightEvidence = append(lightEvidence, weight*max(0, light-dark/2))
	}
	hasDarkStrokes = computeDarkPriorOdds(gray)*slices.Max(darkEvidence) >= slices.Max(lightEvidence)
	evidence := lightEvidence
	if hasDarkStrokes {
		evidence = darkEvidence
	}
	for levelIndex, response := range evidence {
		if response >= minEvidenceAtWidth*slices.Max(evidence) {
			strokeWidth = 2 << levelIndex
		}
	}
	return hasDarkStrokes, strokeWidth
}

// computeDarkPriorOdds returns the prior odds of dark strokes. The gaps in a bold
// digit are ridges too, but a median at one extreme is most likely the background,
// and a long dark tail in the histogram is most likely the strokes.
func computeDarkPriorOdds(gray raster) float64 {
	counts := gray.computeHistogram()
	median := counts.findNthLargest(len(gray.pixels) / 2)
	if median+extremeTolerance > counts.findNthLargest(1) {
		return polarityPriorOdds
	}
	if median-extremeTolerance < counts.findNthLargest(len(gray.pixels)) {
		return 1.0 / polarityPriorOdds
	}
	tailCount := int(tailFraction * float64(len(gray.pixels)))
	darkTail := median - counts.findNthLargest(len(gray.pixels)-tailCount)
	lightTail := counts.findNthLargest(tailCount+1) - median
	return min(max(1, float64(darkTail)/float64(lightTail+1)), polarityPriorOdds)
}

// measureRidges sums how much darker, and how much lighter, each pixel is than
// both neighbors at distance 2, on each axis. Cubing lets strokes outweigh noise.
func measureRidges(gray raster) (dark, light float64) {
	var darkSum, lightSum int64
	accumulate := func(before, center, after byte) {
		depth := max(0, min(int64(before), int64(after))-int64(center))
		height := max(0, int64(center)-max(int64(before), int64(after)))
		darkSum += depth * depth * depth
		lightSum += height * height * height
	}
	// A stroke spans many rows, so a large picture is sampled.
	rowStride := 1 + gray.height/maxRidgeRows
	for y := 0; y < gray.height; y += rowStride {
		above := gray.row(max(y-2, 0))
		below := gray.row(min(y+2, gray.height-1))
		row := gray.row(y)
		for x, value := range row {
			accumulate(above[x], value, below[x])
			accumulate(row[max(x-2, 0)], value, row[min(x+2, gray.width-1)])
		}
	}
	return float64(rowStride) * float64(darkSum), float64(rowStride) * float64(lightSum)
}

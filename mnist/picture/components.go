package picture

import (
	"image"
	"math"
	"slices"
)

// Hysteresis thresholds, as fractions of the foreground's range. A component has
// a pixel above the high threshold, and extends to neighbors above the low one.
const (
	highThreshold      = 0.5
	lowThreshold       = 0.3
	faintHighThreshold = 0.25
	faintLowThreshold  = 0.15
)

const (
	maxNoiseSpeckCount = 100 // more specks than this, at low contrast, are noise
	maxSpeckArea       = 12  // pixels
	maxSampledPoints   = 300 // of a component, in distance computations

	maxBlobElongation = 2.5  // size over stroke width, for a dot or a blot
	maxBlobThickness  = 0.55 // side of the largest inscribed square over size, for a character
	maxStraightSpread = 0.13 // ratio of the deviations along the principal axes
	minLoopArea       = 0.08 // fraction of the bounding box
)

// A component is a connected component of foreground pixels, or a union of them.
type component struct {
	bounds      image.Rectangle
	points      []image.Point
	strokeWidth float64
	isStraight  bool // it is one line segment
}

func newComponent(points []image.Point) *component {
	c := &component{points: points}
	for _, point := range points {
		c.bounds = c.bounds.Union(image.Rect(point.X, point.Y, point.X+1, point.Y+1))
	}
	c.strokeWidth = c.renderMask().estimateStrokeWidth()
	c.isStraight = measureSpread(points) < maxStraightSpread
	return c
}

func mergeComponents(a, b *component) *component {
	return newComponent(slices.Concat(a.points, b.points))
}

func (c *component) width() float64   { return float64(c.bounds.Dx()) }
func (c *component) height() float64  { return float64(c.bounds.Dy()) }
func (c *component) size() float64    { return max(c.width(), c.height()) }
func (c *component) centerX() float64 { return float64(c.bounds.Min.X+c.bounds.Max.X) / 2 }
func (c *component) centerY() float64 { return float64(c.bounds.Min.Y+c.bounds.Max.Y) / 2 }

// renderMask returns c as a binary image with a 1-pixel margin.
func (c *component) renderMask() raster {
	region := c.bounds.Inset(-1)
	mask := newRaster(region.Dx(), region.Dy())
	for _, point := range c.points {
		mask.row(point.Y - region.Min.Y)[point.X-region.Min.X] = math.MaxUint8
	}
	return mask
}

// isBlob reports whether c is solid, as opposed to made of strokes.
func (c *component) isBlob() bool {
	if c.size() > 2*maxBlobElongation*c.strokeWidth {
		return false
	}
	return c.size() <= maxBlobElongation*c.strokeWidth && !c.isStraight && c.containsSquare(maxBlobThickness*c.size())
}

// containsSquare reports whether a square with the given side fits inside c.
func (c *component) containsSquare(side float64) bool {
	return slices.Max(c.renderMask().erode(int(side/2)).pixels) > 0
}

// hasLoop reports whether c encloses a hole of at least minLoopArea.
func (c *component) hasLoop() bool {
	complement := c.renderMask().invert()
	exterior := floodFill(complement, image.Point{}, 1, make([]bool, len(complement.pixels)))
	holeArea := len(complement.pixels) - len(exterior) - len(c.points)
	return float64(holeArea) >= minLoopArea*c.width()*c.height()
}

// measureMedianLevel returns the median of r over c's pixels.
func (c *component) measureMedianLevel(r raster) float64 {
	return computeMedian(sampleEvenly(c.points, maxSampledPoints), func(point image.Point) float64 { return float64(r.at(point)) })
}

// measureFractionOutside returns the fraction of c's pixels outside region.
func (c *component) measureFractionOutside(region image.Rectangle) float64 {
	count := 0
	for _, point := range c.points {
		if !point.In(region) {
			count++
		}
	}
	return float64(count) / float64(len(c.points))
}

// measureDistance returns the distance between the nearest pixels of c and
// other, or +Inf if it exceeds limit.
func (c *component) measureDistance(other *component, limit float64) float64 {
	if !c.bounds.Inset(-int(limit) - 1).Overlaps(other.bounds) {
		return math.Inf(1)
	}
	minSquared := math.MaxInt
	otherSample := sampleEvenly(other.points, maxSampledPoints)
	for _, point := range sampleEvenly(c.points, maxSampledPoints) {
		for _, otherPoint := range otherSample {
			offset := point.Sub(otherPoint)
			minSquared = min(minSquared, offset.X*offset.X+offset.Y*offset.Y)
		}
	}
	if float64(minSquared) > limit*limit {
		return math.Inf(1)
	}
	return math.Sqrt(float64(minSquared))
}

// measureSpread returns the standard deviation of points along their minor
// principal axis over that along the major one.
func measureSpread(points []image.Point) float64 {
	var sumX, sumY, sumXX, sumYY, sumXY float64
	for _, point := range points {
		x := float64(point.X)
		y := float64(point.Y)
		sumX += x
		sumY += y
		sumXX += x * x
		sumYY += y * y
		sumXY += x * y
	}
	count := float64(len(points))
	varianceX := sumXX - sumX*sumX/count
	varianceY := sumYY - sumY*sumY/count
	covariance := sumXY - sumX*sumY/count
	trace := varianceX + varianceY
	if trace == 0 {
		return 1
	}
	eigenvalueGap := math.Hypot(varianceX-varianceY, 2*covariance)
	return math.Sqrt(max(0, trace-eigenvalueGap) / (trace + eigenvalueGap))
}

// findComponents thresholds foreground and returns its connected components.
func findComponents(foreground raster) []*component {
	levels := measureLevels(foreground)
	if !levels.hasText {
		return nil
	}
	var components []*component
	speckCount := 0
	for _, points := range labelRegions(foreground, levels.computeThreshold(highThreshold), levels.computeThreshold(lowThreshold)) {
		components = append(components, newComponent(points))
		if len(points) <= maxSpeckArea {
			speckCount++
		}
	}
	if levels.peak < highContrast/3 && speckCount > maxNoiseSpeckCount {
		return nil
	}
	return components
}

// findFaintComponents returns the components that are too faint for findComponents.
func findFaintComponents(foreground raster) []*component {
	levels := measureLevels(foreground)
	high := max(levels.computeThreshold(faintHighThreshold), byte(levels.floor+minContrast))
	strong := levels.computeThreshold(highThreshold)
	var components []*component
	for _, points := range labelRegions(foreground, high, levels.computeThreshold(faintLowThreshold)) {
		isStrong := slices.ContainsFunc(points, func(point image.Point) bool { return foreground.at(point) >= strong })
		if !isStrong && len(points) > maxSpeckArea {
			components = append(components, newComponent(points))
		}
	}
	return components
}

// labelRegions returns the 8-connected regions of pixels at or above low that
// include a pixel at or above high.
func labelRegions(r raster, high, low byte) [][]image.Point {
	var regions [][]image.Point
	visited := make([]bool, len(r.pixels))
	for i, value := range r.pixels {
		if value >= high && !visited[i] {
			regions = append(regions, floodFill(r, image.Pt(i%r.width, i/r.width), low, visited))
		}
	}
	return regions
}

// floodFill returns the unvisited pixels at or above threshold that are
// 8-connected to seed, and sets them in visited.
func floodFill(r raster, seed image.Point, threshold byte, visited []bool) []image.Point {
	visited[seed.Y*r.width+seed.X] = true
	queue := []image.Point{seed}
	for next := 0; next < len(queue); next++ {
		point := queue[next]
		for y := max(0, point.Y-1); y <= min(point.Y+1, r.height-1); y++ {
			for x := max(0, point.X-1); x <= min(point.X+1, r.width-1); x++ {
				index := y*r.width + x
				if !visited[index] && r.pixels[index] >= threshold {
					visited[index] = true
					queue = append(queue, image.Pt(x, y))
				}
			}
		}
	}
	return queue
}

// eraseComponents clears components in foreground, with their antialiased edges.
// It returns a mask of the cleared pixels.
func eraseComponents(foreground raster, components []*component) raster {
	const edgeWidth = 2
	mask := newRaster(foreground.width, foreground.height)
	for _, c := range components {
		for _, point := range c.points {
			neighborhood := image.Rectangle{point, point.Add(image.Pt(1, 1))}.Inset(-edgeWidth).Intersect(mask.bounds())
			for y := neighborhood.Min.Y; y < neighborhood.Max.Y; y++ {
				for x := neighborhood.Min.X; x < neighborhood.Max.X; x++ {
					mask.pixels[y*mask.width+x] = math.MaxUint8
					foreground.pixels[y*mask.width+x] = 0
				}
			}
		}
	}
	return mask
}

// isResidue reports whether c adjoins the mask erased, and so is the fainter part of an erased component.
func isResidue(c *component, erased raster) bool {
	return slices.ContainsFunc(c.points, func(point image.Point) bool {
		return slices.ContainsFunc([]image.Point{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}, func(offset image.Point) bool {
			return erased.at(point.Add(offset)) > 0
		})
	})
}

package picture

import (
	"image"
	"math"
	"slices"
)

const (
	minTouchingAspect       = 1.1 // width over height, of two touching characters
	minCertainAspect        = 1.6 // wider than nearly any single character
	minTouchingLength       = 3.7 // total stroke length over height
	minTouchingAspectInLine = 1.0 // of a component that is also wide for its line
	minTouchingLengthInLine = 3.3
	minTouchingWidthRatio   = 1.5 // relative to the line's median width
	typicalCharacterAspect  = 0.8
	minPartHeight           = 0.7  // of each part, relative to the whole
	seamSearchRange         = 0.55 // around the expected cut, in character widths

	// Seam costs, relative to that of one foreground pixel.
	seamCrossingCost = 3    // for entering a stroke, in stroke widths
	seamDiagonalCost = 0.05 // for each diagonal step
	seamOffsetCost   = 0.2  // for each row, at one character width from the expected cut
)

// splitTouching returns the characters in c, a component of line. It cuts a wide
// component where a seam crosses at most two strokes and leaves two parts of full height.
func splitTouching(c *component, line textLine) []*component {
	aspect := c.width() / c.height()
	isWideForLine := line.isReliable() && aspect > minTouchingAspectInLine &&
		c.width() > minTouchingWidthRatio*computeMedian(line.selectCurved(), (*component).width)
	strokeLength := float64(len(c.points)) / c.strokeWidth
	hasTwoCharacters := aspect >= minTouchingAspect && strokeLength >= minTouchingLength*c.height()
	if isWideForLine {
		hasTwoCharacters = strokeLength >= minTouchingLengthInLine*c.height()
	}
	if !hasTwoCharacters {
		return []*component{c}
	}
	characterCount := max(2, math.Round(aspect/typicalCharacterAspect))
	seam, crossingCount := findSeam(c, c.width()/characterCount)
	leftPoints, rightPoints := partition(c.points, func(point image.Point) bool {
		return point.X-c.bounds.Min.X < seam[point.Y-c.bounds.Min.Y]
	})
	if len(leftPoints) == 0 || len(rightPoints) == 0 || crossingCount > 2 {
		return []*component{c}
	}
	left := newComponent(leftPoints)
	right := newComponent(rightPoints)
	if min(left.height(), right.height()) < minPartHeight*c.height() {
		return []*component{c}
	}
	// A seam through a wide 0 crosses two strokes, and leaves no loop.
	if crossingCount == 2 && aspect < minCertainAspect && !left.hasLoop() && !right.hasLoop() {
		return []*component{c}
	}
	return append([]*component{left}, splitTouching(right, line)...)
}

// findSeam returns the column in each row of the cheapest top-to-bottom path
// through c near characterWidth, by dynamic programming, and the number of
// strokes that it crosses.
func findSeam(c *component, characterWidth float64) (seam []int, crossingCount int) {
	mask := c.renderMask()
	isForeground := func(x, y int) bool { return mask.row(y + 1)[x+1] > 0 }
	minX := int((1 - seamSearchRange) * characterWidth)
	maxX := min(int((1+seamSearchRange)*characterWidth), c.bounds.Dx()-1)

	costs := make([]float64, maxX+1)
	predecessors := make([][]int, c.bounds.Dy())
	for y := range predecessors {
		previousCosts := slices.Clone(costs)
		predecessors[y] = make([]int, maxX+1)
		for x := minX; x <= maxX; x++ {
			costs[x] = math.Inf(1)
			for previousX := max(minX, x-1); previousX <= min(x+1, maxX); previousX++ {
				cost := previousCosts[previousX] + seamDiagonalCost*math.Abs(float64(x-previousX))
				if isForeground(x, y) && !isForeground(previousX, y-1) {
					cost += seamCrossingCost * c.strokeWidth
				}
				if cost < costs[x] {
					costs[x] = cost
					predecessors[y][x] = previousX
				}
			}
			costs[x] += seamOffsetCost * math.Abs(float64(x)/characterWidth-1)
			if isForeground(x, y) {
				costs[x]++
			}
		}
	}

	seam = make([]int, len(predecessors))
	x := minX + slices.Index(costs[minX:], slices.Min(costs[minX:]))
	for y := range slices.Backward(seam) {
		seam[y] = x
		x = predecessors[y][x]
		if isForeground(seam[y], y) && !isForeground(x, y-1) {
			crossingCount++
		}
	}
	return seam, crossingCount
}

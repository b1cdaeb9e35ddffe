package picture

import (
	"image"
	"math"
	"slices"
)

// Distances are relative to the height of the text.
const (
	minCharacterPixels     = 8         // the height of the smallest character
	minCharacterFraction   = 1.0 / 100 // the same, relative to the picture's shorter side
	maxCharacterAspect     = 5         // width over height
	maxCharacterElongation = 50        // size over stroke width
	maxDashHeight          = 4         // in stroke widths

	maxHeightRatio    = 2.2 // between the components of a line
	maxCenterOffsetY  = 0.6 // between adjacent components
	maxSkew           = 0.1 // additional offset for each unit of horizontal distance
	maxSkewAllowance  = 0.3
	minReliableLength = 3 // curved components that make a line certain to be text

	// The evidence that a component gives for its line, relative to its height.
	straightEvidence  = 0.2 // also for an outline, which is longer than maxCharacterElongation
	reliableEvidence  = 1.5
	borderEvidence    = 0.3
	maxEvidenceLength = 8 // components counted, so that small print does not outweigh large digits

	minReliableLineHeight = 0.3 // of a reliable line, relative to the main line
	minShortLineHeight    = 0.55
	maxStrokeWidthRatio   = 2.8
)

// A textLine is horizontally aligned components of similar height, from left to right.
type textLine []*component

func (l textLine) height() float64 { return computeMedian(l, (*component).height) }

func (l textLine) selectCurved() textLine {
	return filter(l, func(c *component) bool { return !c.isStraight })
}

// isReliable reports whether l is text whatever else the picture holds.
func (l textLine) isReliable() bool { return len(l.selectCurved()) >= minReliableLength }

// measureStrokeWidth returns the median stroke width, of the curved components if there are any.
func (l textLine) measureStrokeWidth() float64 {
	curved := l.selectCurved()
	if len(curved) == 0 {
		curved = l
	}
	return computeMedian(curved, func(c *component) float64 { return c.strokeWidth })
}

// findNearest returns the component of l that is horizontally nearest to c.
func (l textLine) findNearest(c *component) *component {
	return findMinByKey(l, func(member *component) float64 { return math.Abs(member.centerX() - c.centerX()) })
}

// measureSlope returns the slope from l's first component to its last, or 0 for a short line.
func (l textLine) measureSlope() float64 {
	first := l[0]
	last := l[len(l)-1]
	if last.centerX()-first.centerX() < minReliableLength*l.height() {
		return 0
	}
	return (last.centerY() - first.centerY()) / (last.centerX() - first.centerX())
}

// isCharacterCandidate reports whether c has a character's size and shape, in a picture with the given bounds.
func isCharacterCandidate(c *component, bounds image.Rectangle) bool {
	minHeight := max(minCharacterPixels, minCharacterFraction*float64(min(bounds.Dx(), bounds.Dy())))
	isDash := c.width() > 2*c.height() && (c.isStraight || c.height() < maxDashHeight*c.strokeWidth)
	return c.height() >= minHeight && c.width() <= maxCharacterAspect*c.height() && !isDash && !c.isBlob()
}

// groupLines assigns each component, from left to right, to the line that it continues best.
func groupLines(components []*component) []textLine {
	sortByKey(components, (*component).centerX)
	var lines []textLine
	for _, c := range components {
		bestIndex := -1
		bestCost := 1.0
		for i, line := range lines {
			cost := computeLinkCost(line, c)
			if cost < bestCost {
				bestIndex = i
				bestCost = cost
			}
		}
		if bestIndex < 0 {
			lines = append(lines, textLine{c})
		} else {
			lines[bestIndex] = append(lines[bestIndex], c)
		}
	}
	return lines
}

// computeLinkCost returns a cost that is below 1 if c can continue line.
func computeLinkCost(line textLine, c *component) float64 {
	last := line[len(line)-1]
	previous := line[max(0, len(line)-2)]
	lineHeight := (last.height() + previous.height()) / 2
	height := max(lineHeight, c.height())
	heightRatio := height / min(lineHeight, c.height())
	if heightRatio > maxHeightRatio {
		return math.Inf(1)
	}
	offset := math.Abs(c.centerY() - (3*last.centerY()+previous.centerY())/4)
	tolerance := maxCenterOffsetY*height + min(maxSkew*(c.centerX()-last.centerX()), maxSkewAllowance*height)
	return offset / tolerance
}

// findMainLine returns the line with the most evidence of being text. lines must not be empty.
func findMainLine(lines []textLine, bounds image.Rectangle) textLine {
	return findMinByKey(lines, func(line textLine) float64 {
		evidence := 0.0
		for _, c := range line {
			weight := 1.0
			if c.isStraight || c.size() > maxCharacterElongation*c.strokeWidth {
				weight *= straightEvidence
			}
			if c.countBorderPixels(bounds) > 0 {
				weight *= borderEvidence
			}
			evidence += weight * c.height()
		}
		if line.isReliable() {
			evidence *= reliableEvidence
		}
		return -evidence * min(1, maxEvidenceLength/float64(len(line)))
	})
}

// matchesStrokeWidth reports whether c could be written with the same pen as line.
func matchesStrokeWidth(c *component, line textLine) bool {
	ratio := c.strokeWidth / line.measureStrokeWidth()
	return 1/maxStrokeWidthRatio <= ratio && ratio <= maxStrokeWidthRatio
}

// isTextLine reports whether line is text, in a picture whose main line is mainLine.
func isTextLine(line, mainLine textLine, bounds image.Rectangle) bool {
	heightRatio := line.height() / mainLine.height()
	if line[0] == mainLine[0] || line.isReliable() && heightRatio >= minReliableLineHeight {
		return true
	}
	if heightRatio < minReliableLineHeight || heightRatio > maxHeightRatio {
		return false
	}
	return slices.ContainsFunc(line, func(c *component) bool {
		// A small component, or one on the border, must be in a column with the main line.
		isInColumn := math.Abs(mainLine.findNearest(c).centerX()-c.centerX()) < mainLine.height()/2
		isInterior := c.countBorderPixels(bounds) == 0
		if heightRatio < minShortLineHeight {
			return isInColumn && isInterior && !c.isStraight && matchesStrokeWidth(c, mainLine)
		}
		return (isInColumn || isInterior) && matchesStrokeWidth(c, mainLine)
	})
}

// sortLines orders lines from top to bottom, allowing for the skew of mainLine.
func sortLines(lines []textLine, mainLine textLine) {
	slope := mainLine.measureSlope()
	sortByKey(lines, func(line textLine) float64 {
		return computeMedian(line, func(c *component) float64 { return c.centerY() - slope*c.centerX() })
	})
}

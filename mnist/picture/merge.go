package picture

import (
	"math"
	"slices"
)

// The largest gap between two fragments of one character, relative to their joint height.
const (
	columnGap       = 0.02 // two shapes that could be the digits of a column
	brokenStrokeGap = 0.04 // a stroke that the pen or the threshold interrupted
	adjacentGap     = 0.07 // two full-height strokes, as in a 0 drawn in halves
	armGap          = 0.12 // a stroke of half the height, as in an open 4
	barGap          = 0.25 // a horizontal stroke, as in a 5
)

// Heights are relative to the joint height of two fragments.
const (
	maxSpeckSize      = 1.0 / 8 // relative to the other fragment
	maxBarHeight      = 0.45
	maxArmHeight      = 0.75
	minStackedHeight  = 0.3 // of each of two characters in a column
	maxStackedOverlap = 0.1 // their vertical overlap
	minStackedAspect  = 1.8 // their joint height over their joint width
	maxBarAspect      = 1.5 // joint width over joint height
	maxArmAspect      = 1.25
	maxAdjacentAspect = 1.125
)

// Horizontal overlaps, relative to the narrower fragment's width.
const (
	minAlignedOverlap = 0.5
	minNestedOverlap  = 0.9
)

// The largest height of a merged character.
const (
	maxCharacterGrowth     = 1.4 // relative to a reliable main line
	maxLoneCharacterGrowth = 3.0 // relative to a main line that may itself be a fragment
)

// mergeFragments joins the components that belong to one character, each with
// its nearest neighbor. mainLine is the main line of the unmerged components.
func mergeFragments(components []*component, mainLine textLine) []*component {
	isMultiCharacter := mainLine.isReliable()
	maxHeight := maxLoneCharacterGrowth * computeMedian(mainLine, (*component).size)
	if isMultiCharacter {
		maxHeight = maxCharacterGrowth * mainLine.height()
	}
	for {
		sortByKey(components, func(c *component) float64 { return -c.size() })
		var merged []*component
		for _, fragment := range components {
			nearestIndex := -1
			minDistance := math.Inf(1)
			for i, c := range merged {
				isNear := c.bounds.Inset(-int(c.size())).Overlaps(fragment.bounds)
				if !isNear || float64(c.bounds.Union(fragment.bounds).Dy()) > max(maxHeight, c.height()) {
					continue
				}
				distance := measureFragmentDistance(c, fragment, isMultiCharacter)
				if distance < minDistance {
					nearestIndex = i
					minDistance = distance
				}
			}
			if nearestIndex < 0 {
				merged = append(merged, fragment)
			} else {
				merged[nearestIndex] = mergeComponents(merged[nearestIndex], fragment)
			}
		}
		if len(merged) == len(components) {
			return slices.Clip(merged)
		}
		components = merged
	}
}

// measureFragmentDistance returns the distance from c to a smaller fragment, or
// +Inf if they are not parts of one character.
func measureFragmentDistance(c, fragment *component, isMultiCharacter bool) float64 {
	union := c.bounds.Union(fragment.bounds)
	height := float64(union.Dy())
	aspect := float64(union.Dx()) / height
	overlapX := (c.width() + fragment.width() - float64(union.Dx())) / min(c.width(), fragment.width())
	shorterHeight := min(c.height(), fragment.height()) / height
	isStacked := c.height()+fragment.height() < (1+maxStackedOverlap)*height && shorterHeight > minStackedHeight

	maxGap := 0.0
	switch {
	case isStacked && isMultiCharacter:
		maxGap = armGap
		if fragment.width() > maxBarAspect*fragment.height() {
			maxGap = barGap
		}
	case isStacked && 1/aspect > minStackedAspect:
		maxGap = columnGap
		if fragment.width() > maxBarAspect*fragment.height() || c.isStraight && fragment.isStraight {
			maxGap = brokenStrokeGap
		}
	case fragment.size() < maxSpeckSize*c.size():
		maxGap = brokenStrokeGap
	case overlapX < minAlignedOverlap && (fragment.isBlob() && fragment.centerY() > c.centerY() || isMinusSign(fragment, c, c.height())):
		return math.Inf(1) // punctuation
	case shorterHeight < maxArmHeight && overlapX > minAlignedOverlap:
		maxGap = barGap
	case shorterHeight < maxArmHeight && fragment.hasLoop():
		maxGap = brokenStrokeGap
	case shorterHeight < maxBarHeight && aspect < maxBarAspect:
		maxGap = barGap
	case shorterHeight < maxArmHeight && aspect < maxArmAspect:
		maxGap = armGap
	case aspect < maxAdjacentAspect && (!isMultiCharacter || overlapX > minNestedOverlap):
		maxGap = adjacentGap
	}
	return c.measureDistance(fragment, maxGap*height)
}

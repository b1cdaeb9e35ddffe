package picture

import (
	"fmt"
	"image"
	"math"
	"slices"
)

// Sizes are relative to the height of the text.
const (
	maxThresholdPasses = 3
	minRemainingPeak   = 0.3 // of the first pass's peak, to threshold again
	maxComponentCount  = 20_000
	maxBoldElongation  = 10 // size over stroke width; the ridge test would sample outside the picture

	maxAttachedGap    = 0.3  // between the main line and a larger stroke of the same character
	minSmallDigit     = 0.4  // height of a digit in a line
	minSmallZero      = 0.22 // the same, if it has a loop
	maxNeighborGap    = 2.5  // between the centers of such a digit and its neighbor
	minDoubtfulDigit  = 0.7  // height of a faint digit, or one that resembles an artifact
	minReportedHeight = 0.3  // of an ignored component that gets a warning
	maxReportedHeight = 6
	maxReportedAspect = 1.5
)

// A layout is the state of the analysis of one picture.
type layout struct {
	gray       raster // with dark strokes
	unerased   raster // the foreground before artifacts are erased
	foreground raster
	bounds     image.Rectangle

	lines      []textLine
	mainLine   textLine
	unassigned []*component // in no line: punctuation, specks and clutter
	artifacts  []*component // frames, borders and shading
	clutter    []*component // too large for the text
}

// analyzePage runs the pipeline on a grayscale picture.
func analyzePage(gray raster) (Page, error) {
	factor := divideRoundingUp(minWorkingSide, gray.longerSide())
	gray = gray.resize(factor*gray.width, factor*gray.height)
	hasDarkStrokes, strokeWidth := detectPolarity(gray)
	if !hasDarkStrokes {
		gray = gray.invert()
	}
	foreground := separateForeground(gray, strokeWidth)
	l := layout{foreground: removeRuling(foreground), gray: gray, bounds: gray.bounds()}

	l.unerased = l.foreground.crop(l.bounds)

	components, err := l.findTextComponents()
	if err != nil {
		return Page{}, err
	}
	l.findLines(components)
	if len(l.lines) == 0 {
		return Page{}, ErrNoDigit
	}
	l.attachSmallDigits()
	doubtful := l.attachDoubtfulDigits()
	sortLines(l.lines, l.mainLine)

	var page Page
	for _, line := range l.lines {
		page.Lines = append(page.Lines, l.segmentLine(line))
	}
	page.Warnings = l.describeIgnored(slices.Concat(l.clutter, l.unassigned, doubtful))
	return page, nil
}

func (l *layout) isCandidate(c *component) bool { return isCharacterCandidate(c, l.bounds) }

// findTextComponents returns the components that are not frames, borders or
// clutter. Those can be darker than the text, so it erases them and thresholds
// again. It sets l.mainLine.
func (l *layout) findTextComponents() ([]*component, error) {
	var erased raster // a mask of the pixels at and around erased components
	for pass := 1; ; pass++ {
		all := findComponents(l.foreground)
		if len(all) > maxComponentCount {
			return nil, fmt.Errorf("has %d connected components, and the limit is %d: crop it to the digits", len(all), maxComponentCount)
		}
		noise := l.foreground.crop(l.bounds)
		eraseComponents(noise, all)
		artifacts, components := partition(all, func(c *component) bool { return l.isArtifact(c, all, noise) })
		if pass > 1 {
			components = slices.DeleteFunc(components, func(c *component) bool { return isResidue(c, erased) })
		}
		l.artifacts = append(l.artifacts, artifacts...)
		clutter, components := l.separateClutter(components)
		l.clutter = append(l.clutter, clutter...)
		removed := filter(slices.Concat(artifacts, clutter), func(c *component) bool { return c.size() >= minCharacterPixels })
		if len(removed) == 0 || pass == maxThresholdPasses || l.mainLine.isReliable() {
			return components, nil
		}
		erased = eraseComponents(l.foreground, slices.Concat(l.artifacts, l.clutter))
		if float64(measureLevels(l.foreground).peak) < minRemainingPeak*float64(measureLevels(l.unerased).peak) {
			return components, nil
		}
	}
}

// isArtifact reports whether c, one of components, is part of the picture's
// background or frame. noise is the foreground without components.
func (l *layout) isArtifact(c *component, components []*component, noise raster) bool {
	isLarge := c.size() >= minArtifactSize*float64(l.gray.longerSide())
	isBoldOnBorder := c.countBorderPixels(l.bounds) > 0 && c.size() < maxBoldElongation*c.strokeWidth
	return isBorderArtifact(c, components, l.bounds) ||
		!c.isBlob() && !isBoldOnBorder && !isRidge(c, l.gray, l.foreground) ||
		isTexture(c, l.foreground, noise) && !c.hasLoop() ||
		isLarge && isShading(c, l.foreground) ||
		isFrame(c, components, l.foreground)
}

// separateClutter sets l.mainLine, and separates the components that are too large for it.
func (l *layout) separateClutter(components []*component) (clutter, rest []*component) {
	l.mainLine = nil
	lines := groupLines(filter(components, l.isCandidate))
	if len(lines) == 0 {
		return nil, components
	}
	l.mainLine = findMainLine(lines, l.bounds)
	height := l.mainLine.height()
	return partition(components, func(c *component) bool {
		if c.height() <= maxHeightRatio*height {
			isUnderline := c.width() > maxCharacterAspect*c.height() && c.width() > maxMinusWidth*height
			return isUnderline && (l.mainLine.isReliable() || c.centerY() > l.mainLine.findNearest(c).centerY())
		}
		if slices.ContainsFunc(lines, func(line textLine) bool { return slices.Contains(line, c) && line.isReliable() }) {
			return false
		}
		return l.mainLine.isReliable() || math.IsInf(c.measureDistance(l.mainLine.findNearest(c), maxAttachedGap*height), 1)
	})
}

// findLines merges components into characters, and sets l.lines, l.mainLine and l.unassigned.
func (l *layout) findLines(components []*component) {
	if l.mainLine == nil {
		return
	}
	var candidates []*component
	candidates, l.unassigned = partition(mergeFragments(components, l.mainLine), l.isCandidate)
	lines := groupLines(candidates)
	if len(lines) == 0 {
		return
	}
	l.mainLine = findMainLine(lines, l.bounds)
	for _, line := range lines {
		if !isTextLine(line, l.mainLine, l.bounds) {
			l.unassigned = append(l.unassigned, line...)
			continue
		}
		characters, rejected := partition(line, func(c *component) bool { return !c.isStraight || matchesStrokeWidth(c, line) })
		l.lines = append(l.lines, characters)
		l.unassigned = append(l.unassigned, rejected...)
	}
}

// attachSmallDigits moves to its line each unassigned component that is a small digit.
func (l *layout) attachSmallDigits() {
	l.unassigned = slices.DeleteFunc(l.unassigned, func(c *component) bool {
		return l.attach(c, func(line textLine) bool {
			height := c.height() / line.height()
			return height >= minSmallDigit || height >= minSmallZero && c.hasLoop()
		})
	})
}

// attachDoubtfulDigits adds to the lines the faint components and the artifacts
// that fit them. It returns the others that have a digit's height.
func (l *layout) attachDoubtfulDigits() []*component {
	faint := filter(findFaintComponents(l.foreground), func(c *component) bool {
		return c.countBorderPixels(l.bounds) == 0 && isRidge(c, l.gray, l.foreground)
	})
	curvedArtifacts := filter(l.artifacts, func(c *component) bool { return !c.isStraight })
	doubtful := filter(slices.Concat(faint, curvedArtifacts), func(c *component) bool {
		height := c.height() / l.mainLine.height()
		return minDoubtfulDigit <= height && height <= maxHeightRatio
	})
	return slices.DeleteFunc(doubtful, func(c *component) bool {
		return c.countBorderPixels(l.bounds) <= minBorderContact*c.size() && l.attach(c, func(line textLine) bool { return len(line) > 1 })
	})
}

// attach inserts c in the first line that accepts it and has a vacant position for it.
func (l *layout) attach(c *component, accepts func(textLine) bool) bool {
	if c.height() < minCharacterPixels/2 || c.width() > maxReportedAspect*c.height() || c.isBlob() {
		return false
	}
	for i, line := range l.lines {
		neighbor := line.findNearest(c)
		distance := math.Abs(c.centerX() - neighbor.centerX())
		position := measureVerticalPosition(c, neighbor)
		isAligned := 0 < position && position < 1 && neighbor.width()/2 < distance && distance < maxNeighborGap*line.height()
		if isAligned && c.height() < maxHeightRatio*line.height() && matchesStrokeWidth(c, line) && accepts(line) {
			l.lines[i] = append(line, c)
			sortByKey(l.lines[i], (*component).centerX)
			return true
		}
	}
	return false
}

// segmentLine returns the symbols of line, and removes its punctuation from l.unassigned.
func (l *layout) segmentLine(line textLine) Line {
	var symbols Line
	for i, c := range line {
		punctuation, source := findPunctuation(line, i, l.unassigned)
		if source != nil {
			symbols = append(symbols, Symbol{Punctuation: punctuation})
			l.unassigned = filter(l.unassigned, func(other *component) bool { return other != source })
		}
		for _, character := range splitTouching(c, line) {
			symbols = append(symbols, Symbol{Image: normalizeCharacter(character, l.unerased)})
		}
	}
	return symbols
}

// describeIgnored returns a warning if any of ignored could be a digit.
func (l *layout) describeIgnored(ignored []*component) []string {
	plausible := filter(ignored, func(c *component) bool {
		height := c.height() / l.mainLine.height()
		isPlausibleSize := height >= minReportedHeight && (height <= maxReportedHeight || !c.isStraight)
		return l.isCandidate(c) && c.width() <= maxReportedAspect*c.height() && (isPlausibleSize || c.hasLoop())
	})
	if len(plausible) == 0 {
		return nil
	}
	largest := findMinByKey(plausible, func(c *component) float64 { return -c.height() })
	position := fmt.Sprintf("%.0f%% from the left and %.0f%% from the top",
		100*largest.centerX()/float64(l.bounds.Dx()), 100*largest.centerY()/float64(l.bounds.Dy()))
	if len(plausible) == 1 {
		return []string{"ignored a shape that could be a digit but fits no text line, " + position}
	}
	return []string{fmt.Sprintf("ignored %d shapes that could be digits but fit no text line, the largest %s", len(plausible), position)}
}

package picture

import (
	"math"
	"slices"
)

// Lengths are relative to the picture's extent along the line.
const (
	rulingThreshold       = 0.2 // fraction of the foreground's range
	minRulingLevel        = 8   // above the background's level
	minRulingLength       = 0.4
	minSpanningLength     = 0.94 // of a line that runs from border to border
	maxRulingGap          = 1.0 / 24
	maxRulingThickness    = 1.0 / 60
	minRulingCoverage     = 0.67 // fraction of a line's columns in which it is thin
	maxRulingDeviation    = 0.02 // from a straight line, relative to its length
	minRulingCount        = 3    // of parallel lines that stop short of the borders
	minRulingLengthToGap  = 2.5  // their length over their spacing
	minMarginAspectRatio  = 80   // length over thickness, of a vertical line on unruled paper
	maxRulingVariation    = 1.2  // ratio of a line's length or thickness to the median
	rulingSeedColumnCount = 4
)

// A run is the rows from top to bottom, inclusive, in column x.
type run struct{ x, top, bottom int }

func (r run) center() float64 { return float64(r.top+r.bottom) / 2 }

// A rulingLine is the thin runs of a long horizontal line, from left to right. It
// omits the columns where a stroke crosses it.
type rulingLine []run

func (l rulingLine) length() float64 { return float64(l[len(l)-1].x - l[0].x + 1) }

func (l rulingLine) measureThickness() float64 {
	area := 0
	for _, r := range l {
		area += r.bottom - r.top + 1
	}
	return float64(area) / float64(len(l))
}

// removeRuling erases the lines of ruled or squared paper, and margin lines.
func removeRuling(foreground raster) raster {
	levels := measureLevels(foreground)
	threshold := max(levels.computeThreshold(rulingThreshold), byte(levels.floor+minRulingLevel))
	horizontal := selectRuling(traceLines(foreground, threshold), foreground.width)
	transposed := foreground.transpose()
	candidates := traceLines(transposed, threshold)
	vertical := selectRuling(candidates, transposed.width)
	if len(horizontal) >= minRulingCount {
		// On ruled paper, a margin line is at least as long as the ruling is tall.
		extent := horizontal[len(horizontal)-1][0].center() - horizontal[0][0].center()
		vertical = append(vertical, filter(candidates, func(line rulingLine) bool { return line.length() >= extent })...)
	}
	if len(horizontal) == 0 {
		// On unruled paper, a vertical line of a stroke's proportions is a 1.
		vertical = filter(vertical, func(line rulingLine) bool { return line.length() >= minMarginAspectRatio*line.measureThickness() })
	}
	if len(vertical) > 0 {
		eraseLines(transposed, vertical)
		foreground = transposed.transpose()
	}
	eraseLines(foreground, horizontal)
	return foreground
}

// selectRuling returns the lines that form a ruling pattern or, if there is none,
// those that span width.
func selectRuling(lines []rulingLine, width int) []rulingLine {
	if len(lines) >= minRulingCount {
		spacing := (lines[len(lines)-1][0].center() - lines[0][0].center()) / float64(len(lines)-1)
		length := computeMedian(lines, rulingLine.length)
		thickness := computeMedian(lines, rulingLine.measureThickness)
		if length >= minRulingLengthToGap*spacing {
			// A line that is both shorter and thicker than the others is a digit's stroke.
			return filter(lines, func(line rulingLine) bool {
				return line.length()*maxRulingVariation >= length || line.measureThickness() <= maxRulingVariation*thickness
			})
		}
	}
	return filter(lines, func(line rulingLine) bool { return line.length() >= minSpanningLength*float64(width) })
}

func eraseLines(foreground raster, lines []rulingLine) {
	for _, line := range lines {
		for _, r := range line {
			for y := max(0, r.top-1); y <= min(r.bottom+1, foreground.height-1); y++ {
				foreground.row(y)[r.x] = 0
			}
		}
	}
}

// traceLines returns the long, thin, straight horizontal lines, from top to bottom.
func traceLines(foreground raster, threshold byte) []rulingLine {
	var lines []rulingLine
	tracer := lineTracer{foreground, threshold}
	traced := make([]bool, len(foreground.pixels))
	for seedIndex := range rulingSeedColumnCount {
		x := (2*seedIndex + 1) * foreground.width / (2 * rulingSeedColumnCount)
		for y := range foreground.height {
			if !tracer.isForeground(x, y) || tracer.isForeground(x, y-1) || traced[y*foreground.width+x] {
				continue
			}
			line := tracer.trace(x-1, y, -1)
			slices.Reverse(line)
			line = append(line, tracer.trace(x, y, 1)...)
			if !isLongAndStraight(line, foreground.width) {
				continue
			}
			middle := line[len(line)/2]
			if traced[middle.top*foreground.width+middle.x] {
				continue
			}
			for _, r := range line {
				traced[r.top*foreground.width+r.x] = true
			}
			lines = append(lines, line)
		}
	}
	sortByKey(lines, func(line rulingLine) float64 { return line[0].center() })
	return lines
}

func isLongAndStraight(line rulingLine, width int) bool {
	if len(line) < 2 || line.length() < minRulingLength*float64(width) || float64(len(line)) < minRulingCoverage*line.length() {
		return false
	}
	first := line[0]
	slope := (line[len(line)-1].center() - first.center()) / line.length()
	return !slices.ContainsFunc(line, func(r run) bool {
		return math.Abs(r.center()-first.center()-slope*float64(r.x-first.x)) > 1+maxRulingDeviation*line.length()
	})
}

type lineTracer struct {
	foreground raster
	threshold  byte
}

func (t lineTracer) isForeground(x, y int) bool {
	return 0 <= y && y < t.foreground.height && t.foreground.pixels[y*t.foreground.width+x] >= t.threshold
}

// trace follows a line from (startX, startY) in direction 1 or -1, and returns its thin runs.
func (t lineTracer) trace(startX, startY, direction int) rulingLine {
	const smoothing = 0.25 // weight of each run in the moving average of the center
	var line rulingLine
	width := float64(t.foreground.width)
	thicknessLimit := max(3, int(maxRulingThickness*width))
	maxThickness := thicknessLimit
	center := float64(startY)
	area := 0
	gap := 0
	for x := startX; 0 <= x && x < t.foreground.width && float64(gap) <= maxRulingGap*width; x += direction {
		r, found := t.findRun(x, int(center+0.5), maxThickness)
		if !found {
			gap++
			continue
		}
		gap = 0
		thickness := r.bottom - r.top + 1
		if thickness <= maxThickness {
			line = append(line, r)
			area += thickness
			center += smoothing * (r.center() - center)
			maxThickness = min(thicknessLimit, area*5/4/len(line)+2) // slightly above the mean so far
		}
	}
	return line
}

// findRun returns the run in column x within 2 rows of y, extended by at most maxExtent each way.
func (t lineTracer) findRun(x, y, maxExtent int) (run, bool) {
	for _, start := range [...]int{y, y - 1, y + 1, y - 2, y + 2} {
		if !t.isForeground(x, start) {
			continue
		}
		r := run{x, start, start}
		for t.isForeground(x, r.top-1) && start-r.top < maxExtent {
			r.top--
		}
		for t.isForeground(x, r.bottom+1) && r.bottom-start < maxExtent {
			r.bottom++
		}
		return r, true
	}
	return run{}, false
}

package picture

// Sizes and positions are relative to the height of the text. Vertical positions
// run from 0 at the top of the adjacent digit to 1 at its bottom.
const (
	maxPointSize        = 0.35
	minPointStrokeRatio = 0.8 // size over the line's stroke width
	minPointPosition    = 0.65
	maxPointPosition    = 1.25

	minMinusWidth       = 0.2
	maxMinusWidth       = 1.3
	minMinusAspectRatio = 1.8
	minMinusPosition    = 0.25
	maxMinusPosition    = 0.8

	maxPunctuationGap = 1.2 // to the adjacent digit
)

// measureVerticalPosition returns the position of c's center within digit's height.
func measureVerticalPosition(c, digit *component) float64 {
	return (c.centerY() - float64(digit.bounds.Min.Y)) / digit.height()
}

// isMinusSign reports whether c is a short horizontal stroke before the digit next.
func isMinusSign(c, next *component, textHeight float64) bool {
	position := measureVerticalPosition(c, next)
	gap := float64(next.bounds.Min.X - c.bounds.Max.X)
	return c.width() >= minMinusAspectRatio*c.height() &&
		minMinusWidth*textHeight <= c.width() && c.width() <= maxMinusWidth*textHeight &&
		minMinusPosition <= position && position <= maxMinusPosition &&
		c.centerX() < float64(next.bounds.Min.X) && gap <= maxPunctuationGap*textHeight
}

// isDecimalPoint reports whether c is a dot or a comma on the baseline between
// the digits previous and next of line.
func isDecimalPoint(c, previous, next *component, line textLine) bool {
	position := (measureVerticalPosition(c, previous) + measureVerticalPosition(c, next)) / 2
	gap := float64(max(c.bounds.Min.X-previous.bounds.Max.X, next.bounds.Min.X-c.bounds.Max.X))
	return previous.centerX() < c.centerX() && c.centerX() < next.centerX() &&
		minPointPosition <= position && position <= maxPointPosition &&
		c.size() <= maxPointSize*line.height() && c.size() >= minPointStrokeRatio*line.measureStrokeWidth() &&
		gap <= maxPunctuationGap*line.height()
}

// findPunctuation returns the punctuation among candidates that precedes
// line[index], and its component. It returns 0 and nil if there is none.
func findPunctuation(line textLine, index int, candidates []*component) (rune, *component) {
	next := line[index]
	height := line.height()
	for _, c := range candidates {
		if !next.bounds.Inset(-int(2 * height)).Overlaps(c.bounds) {
			continue
		}
		followsPrevious := index == 0 || c.centerX() > float64(line[index-1].bounds.Max.X)
		if followsPrevious && isMinusSign(c, next, height) && matchesStrokeWidth(c, line) {
			return '-', c
		}
		if index > 0 && isDecimalPoint(c, line[index-1], next, line) {
			return '.', c
		}
	}
	return 0, nil
}

package picture

import "strings"

// A Page is the text found in a picture.
type Page struct {
	Lines    []Line   // from top to bottom
	Warnings []string // one for each kind of component that was ignored and could be a digit

	resized bool // the page is the whole picture, without segmentation
}

// A Line is a text line's symbols, from left to right.
type Line []Symbol

// A Symbol is either an image to classify or a punctuation character.
type Symbol struct {
	Image       []byte // 28×28, row-major; nil for punctuation
	Punctuation rune   // '.' or '-'; 0 for an image
}

// Images returns the page's 28×28 images in reading order.
func (p Page) Images() [][]byte {
	var images [][]byte
	for _, line := range p.Lines {
		for _, symbol := range line {
			if symbol.Image != nil {
				images = append(images, symbol.Image)
			}
		}
	}
	return images
}

// Format returns the page as text, such as "12345 / 67890" or "-3.14". labels
// must have one element for each of [Page.Images]. separator goes between
// adjacent labels, and " / " between lines.
func (p Page) Format(labels []string, separator string) string {
	var text strings.Builder
	for lineIndex, line := range p.Lines {
		if lineIndex > 0 {
			text.WriteString(" / ")
		}
		for i, symbol := range line {
			if symbol.Image == nil {
				text.WriteRune(symbol.Punctuation)
				continue
			}
			if i > 0 && line[i-1].Image != nil {
				text.WriteString(separator)
			}
			text.WriteString(labels[0])
			labels = labels[1:]
		}
	}
	return text.String()
}

func newSingleImagePage(image []byte) Page {
	return Page{Lines: []Line{{{Image: image}}}, resized: true}
}

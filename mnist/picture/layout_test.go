package picture

import (
	"errors"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"digitnet/mnist"
)

type layoutCase struct {
	name     string
	picture  canvas
	expected string
}

func runLayoutCases(t *testing.T, cases []layoutCase) {
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			page, err := Prepare(test.picture, Handwriting)
			assertText(t, page, err, test.expected)
		})
	}
}

func TestBackgroundsAndStrokes(t *testing.T) {
	transparent := color.Transparent
	tiltedBox := glyph{{0.15, 0, 1, 0.15, 0.85, 1, 0, 0.85, 0.15, 0}}
	squared := newCanvas(600, 600, cream).drawRuling(image.Rect(0, 0, 600, 600), 90)
	for x := 40.0; x < 600; x += 90 {
		squared.setStroke(2, lightGray).drawGlyph(verticalLine, x, 0, 600)
	}
	runLayoutCases(t, []layoutCase{
		{"28×28", newCanvas(28, 28, black).setStroke(3, white).drawText("7", 3, 3, 21), "7"},
		{"hairline", newCanvas(2100, 900, white).setStroke(1, black).drawText("7", 1500, 100, 400), "7"},
		{"light on dark", newCanvas(300, 400, color.Gray{40}).setStroke(9, cream).drawText("7", 20, 200, 150), "7"},
		{"black on transparent", newCanvas(300, 300, transparent).drawText("7", 50, 50, 200), "7"},
		{"white on transparent", newCanvas(300, 300, transparent).setStroke(4, white).drawText("7", 50, 50, 200), "7"},
		{"sheet on transparent", newCanvas(300, 300, transparent).fill(image.Rect(20, 20, 280, 280), white).drawText("7", 70, 70, 150), "7"},
		{"pencil in shadow", newCanvas(800, 600, cream).setStroke(4, lightGray).drawText("7", 200, 150, 300).addShading(), "7"},
		{"tight crop", newCanvas(150, 206, white).setStroke(7, black).drawText("7", -25, 3, 200), "7"},
		{"1 on the border of a tight crop", newCanvas(130, 105, white).drawText("1", -48, 2, 100).drawText("0", 42, 2, 100), "10"},
		{"bold 1", newCanvas(28, 110, white).setStroke(17, black).drawText("1", -31, 10, 90), "1"},
		{"darker frame", newCanvas(400, 400, white).drawGlyph(box, 30, 30, 340).setStroke(4, lightGray).drawText("7", 120, 100, 180), "7"},
		{"frame on the border", newCanvas(400, 400, white).drawGlyph(box, 0, 0, 399).drawText("7", 120, 100, 180), "7"},
		{"tilted frame", newCanvas(400, 400, white).drawGlyph(tiltedBox, 30, 30, 340).drawText("7", 130, 130, 140), "7"},
		{"underline", newCanvas(400, 400, white).drawGlyph(horizontalLine, 0, 300, 400).drawText("7", 120, 100, 180), "7"},
		{"squared paper", squared.setStroke(7, color.Gray{60}).drawText("7", 160, 170, 250), "7"},
		{"wooden table", newCanvas(500, 400, cream).setStroke(4, lightGray).drawText("7", 170, 120, 160).addWoodTexture(), "7"},
		{"specks", newCanvas(400, 400, white).drawText("7", 120, 100, 180).drawText("1", 30, 40, 2).drawText("1", 350, 300, 6), "7"},
		{"window border", newCanvas(300, 300, black).fill(image.Rect(0, 0, 2, 300), white).setStroke(14, white).drawText("0", 10, 10, 280), "0"},
	})
}

func TestTextLines(t *testing.T) {
	skewed := newCanvas(900, 400, cream)
	for i, digit := range "411057" {
		skewed.drawText(string(digit), float64(50+110*i), float64(200-15*i), 120)
	}
	column := newCanvas(300, 500, white).setStroke(3, black)
	for i, digit := range "12457" {
		column.drawText(string(digit), 100, float64(30+85*i), 70)
	}
	sheet := image.Rect(80, 70, 720, 530)
	notebook := newCanvas(800, 600, color.Gray{110}).fill(sheet, white).drawRuling(sheet, 80)
	notebook.setStroke(2, lightGray).drawGlyph(verticalLine, 180, 70, 460)
	brokenZero := glyph{{0.18, 0.42, 0.2, 0.2, 0.5, 0, 0.85, 0.3, 0.84, 0.42}, {0.17, 0.52, 0.15, 0.7, 0.5, 1, 0.8, 0.8, 0.83, 0.52}}
	newSheet := func() canvas { return newCanvas(800, 600, white) }
	runLayoutCases(t, []layoutCase{
		{"skewed and shaded", skewed.addShading(), "411057"},
		{"two lines", newSheet().drawText("124", 100, 100, 120).drawText("570", 100, 300, 120), "124 / 570"},
		{"close lines of unequal length", newSheet().drawText("2745", 100, 100, 100).drawText("  20", 100, 220, 100), "2745 / 20"},
		{"column", column, "1 / 2 / 4 / 5 / 7"},
		{"notebook", notebook.drawText("2027", 250, 240, 70), "2027"},
		{"margin line", newSheet().drawText("2027", 250, 250, 70).setStroke(2, lightGray).drawGlyph(verticalLine, 120, 0, 600), "2027"},
		{"pen on the page", newSheet().drawText("2027", 200, 250, 70).setStroke(16, black).drawGlyph(verticalLine, 700, 120, 350), "2027"},
		{"small 0", newSheet().setStroke(3, black).drawText("2 27", 200, 250, 80).drawText("0", 315, 280, 28), "2027"},
		{"faint digit", newSheet().drawText("2 27", 200, 250, 80).setStroke(5, color.Gray{170}).drawText("0", 288, 250, 80), "2027"},
		{"touching", newSheet().setStroke(8, black).drawText("2", 200, 200, 150).drawText("0", 295, 200, 150), "20"},
		{"decimal point", newSheet().drawText("2", 100, 200, 100).drawText(".", 165, 200, 100).drawText("14", 210, 200, 100), "2.14"},
		{"minus sign", newSheet().drawText("-25", 100, 200, 100), "-25"},
		{"digit in two stacked strokes", newSheet().drawText("27 0", 100, 200, 100).drawGlyph(brokenZero, 320, 200, 100), "2700"},
		{"trailing period", newSheet().drawText("25.", 100, 200, 100), "25"},
	})
}

func TestIgnoredComponentWarning(t *testing.T) {
	sheet := newCanvas(800, 600, white).drawText("2027", 100, 100, 120)
	page, err := Prepare(sheet, Handwriting)
	if err != nil || len(page.Warnings) != 0 {
		t.Errorf("a clean line has warnings %q and error %v, expected none", page.Warnings, err)
	}
	page, err = Prepare(sheet.drawText("7", 700, 455, 50), Handwriting)
	assertText(t, page, err, "2027")
	const expected = "91% from the left and 80% from the top"
	if len(page.Warnings) != 1 || !strings.Contains(page.Warnings[0], expected) {
		t.Errorf("warnings are %q, expected one with %q", page.Warnings, expected)
	}
}

func TestBlankPictures(t *testing.T) {
	sheet := image.Rect(150, 60, 650, 540)
	cases := []struct {
		name    string
		picture canvas
	}{
		{"white", newCanvas(100, 100, white)},
		{"black", newCanvas(28, 28, black)},
		{"transparent", newCanvas(50, 70, color.Transparent)},
		{"one pixel", newCanvas(1, 1, black)},
		{"no pixels", newCanvas(0, 0, black)},
		{"one row", newCanvas(3000, 1, white)},
		{"shaded", newCanvas(800, 600, cream).addShading()},
		{"speck", newCanvas(400, 400, white).setStroke(9, black).drawText("1", 200, 200, 2)},
		{"frame", newCanvas(400, 400, white).drawGlyph(box, 0, 0, 399)},
		{"sheet on a table", newCanvas(800, 600, color.Gray{70}).fill(sheet, white).addShading()},
		{"ruled sheet on a table", newCanvas(800, 600, color.Gray{110}).fill(sheet, white).drawRuling(sheet, 60)},
		{"sheet on wood", newCanvas(500, 400, cream).addWoodTexture()},
	}
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			images, err := Digits(test.picture)
			if !errors.Is(err, ErrNoDigit) {
				t.Errorf("found %d digits with error %v, expected %v", len(images), err, ErrNoDigit)
			}
		})
	}
}

func TestNormalization(t *testing.T) {
	for _, digit := range []string{"0", "1", "2", "4", "5", "7"} {
		t.Run(digit, func(t *testing.T) {
			images, err := Digits(newCanvas(500, 300, white).setStroke(2, black).drawText(digit, 300, 20, 150))
			if err != nil || len(images) != 1 {
				t.Fatalf("found %d digits with error %v, expected 1", len(images), err)
			}
			normalized := raster{mnist.Side, mnist.Side, images[0]}
			centerX, centerY := normalized.computeCentroid()
			if math.Hypot(centerX-digitCenter, centerY-digitCenter) > 0.2 {
				t.Errorf("centroid is (%.2f, %.2f), expected %v on both axes", centerX, centerY, digitCenter)
			}
			rows := filter(slices.Collect(slices.Chunk(images[0], mnist.Side)), func(row []byte) bool { return slices.Max(row) > 127 })
			if len(rows) < digitBoxSide-1 || len(rows) > digitBoxSide+1 {
				t.Errorf("height is %d, expected %d±1", len(rows), digitBoxSide)
			}
		})
	}
}

func TestFormatSeparator(t *testing.T) {
	digit := Symbol{Image: make([]byte, mnist.Pixels)}
	page := Page{Lines: []Line{{{Punctuation: '-'}, digit, {Punctuation: '.'}, digit, digit}, {digit}}}
	actual := page.Format([]string{"10", "11", "12", "13"}, " ")
	const expected = "-10.11 12 / 13"
	if actual != expected {
		t.Errorf("Format returned %q, expected %q", actual, expected)
	}
}

func FuzzDigits(f *testing.F) {
	f.Add([]byte{0, 255, 0, 0, 255, 0, 0, 255, 0}, byte(2))
	f.Add([]byte("\xff\x00\xff\xff\x00\xff\xff\xff\x00\x00\x00\xff\xff\x00\xff\x00\xff\x00\x00\xff\xff\x00\x00\x00"), byte(7))
	f.Fuzz(func(t *testing.T, pixels []byte, maxX byte) {
		width := int(maxX) + 1
		images, err := Digits(&image.Gray{Pix: pixels, Stride: width, Rect: image.Rect(0, 0, width, len(pixels)/width)})
		hasWrongSize := slices.ContainsFunc(images, func(pixels []byte) bool { return len(pixels) != mnist.Pixels })
		if (err == nil) != (len(images) > 0) || hasWrongSize {
			t.Errorf("%d images with error %v, expected either 28×28 images or an error", len(images), err)
		}
	})
}

func TestMaximizeBytes(t *testing.T) {
	var a, b []byte
	for pair := range 256*256 + 3 {
		a = append(a, byte(pair))
		b = append(b, byte(pair>>8))
	}
	actual := slices.Clone(a)
	maximizeBytes(actual, b)
	for i := range actual {
		if actual[i] != max(a[i], b[i]) {
			t.Fatalf("maximum of %d and %d is %d", a[i], b[i], actual[i])
		}
	}
}

package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

// A polyline is the points x, y, x, y, … in the unit square.
type polyline []float64

// A glyph is the strokes of one shape.
type glyph []polyline

var glyphs = map[rune]glyph{
	'0': {{0.5, 0, 0.2, 0.2, 0.15, 0.7, 0.5, 1, 0.8, 0.8, 0.85, 0.3, 0.5, 0}},
	'1': {{0.5, 0, 0.5, 1}},
	'2': {{0.15, 0.2, 0.5, 0, 0.8, 0.2, 0.7, 0.5, 0.15, 1, 0.85, 1}},
	'4': {{0.3, 0, 0.15, 0.55, 0.56, 0.55}, {0.68, 0, 0.68, 1}},
	'5': {{0.25, 0.1, 0.2, 0.45, 0.7, 0.55, 0.7, 0.9, 0.2, 1}, {0.4, 0, 0.9, 0}},
	'7': {{0.15, 0, 0.85, 0, 0.4, 1}},
	'.': {{0.48, 0.97, 0.52, 0.97, 0.5, 1, 0.48, 0.97}},
	'-': {{0.35, 0.5, 0.85, 0.5}},
}

var (
	box            = glyph{{0, 0, 1, 0, 1, 1, 0, 1, 0, 0}}
	horizontalLine = glyph{{0, 0, 1, 0.02}}
	verticalLine   = glyph{{0, 0, -0.02, 1}}

	white     = color.White
	black     = color.Black
	cream     = color.RGBA{235, 225, 170, 255}
	lightGray = color.Gray{150}
)

// A canvas is a test picture with a current stroke width and color.
type canvas struct {
	*image.NRGBA
	strokeWidth int
	strokeColor color.Color
}

func newCanvas(width, height int, background color.Color) canvas {
	c := canvas{image.NewNRGBA(image.Rect(0, 0, width, height)), 5, black}
	return c.fill(c.Rect, background)
}

func (c canvas) fill(region image.Rectangle, fillColor color.Color) canvas {
	draw.Draw(c.NRGBA, region, image.NewUniform(fillColor), image.Point{}, draw.Src)
	return c
}

func (c canvas) setStroke(width int, strokeColor color.Color) canvas {
	return canvas{c.NRGBA, width, strokeColor}
}

// drawGlyph draws shape in the square with the given top left corner and size.
func (c canvas) drawGlyph(shape glyph, left, top, size float64) canvas {
	for _, points := range shape {
		for ; len(points) >= 4; points = points[2:] {
			for t := 0.0; t <= 1; t += 0.5 / size {
				x := left + size*(points[0]+t*(points[2]-points[0]))
				y := top + size*(points[1]+t*(points[3]-points[1]))
				c.drawDisk(int(x), int(y))
			}
		}
	}
	return c
}

func (c canvas) drawDisk(centerX, centerY int) {
	for i := range c.strokeWidth * c.strokeWidth {
		x := i%c.strokeWidth - c.strokeWidth/2
		y := i/c.strokeWidth - c.strokeWidth/2
		if 4*(x*x+y*y) <= c.strokeWidth*c.strokeWidth {
			c.Set(centerX+x, centerY+y, c.strokeColor)
		}
	}
}

// drawText draws the glyphs of text at intervals of 1.1·size. A space leaves a gap.
func (c canvas) drawText(text string, left, top, size float64) canvas {
	for i, character := range text {
		c.drawGlyph(glyphs[character], left+1.1*size*float64(i), top, size)
	}
	return c
}

// drawRuling draws thin horizontal lines across region.
func (c canvas) drawRuling(region image.Rectangle, spacing int) canvas {
	for y := region.Min.Y + spacing/2; y < region.Max.Y-spacing/4; y += spacing {
		c.setStroke(2, lightGray).drawGlyph(horizontalLine, float64(region.Min.X), float64(y), float64(region.Dx()))
	}
	return c
}

// addShading adds a gradient, the hard edge of a shadow, and noise.
func (c canvas) addShading() canvas {
	random := rand.New(rand.NewPCG(1, 2))
	width := c.Rect.Dx()
	height := c.Rect.Dy()
	for i := range width * height {
		illumination := 0.95 - 0.3*float64(i/width)/float64(height)
		if i%width+i/width/3 > width/2 {
			illumination *= 0.6
		}
		noise := 3 * random.NormFloat64()
		for channel := range 3 {
			c.Pix[4*i+channel] = byte(min(255, max(0, illumination*float64(c.Pix[4*i+channel])+noise)))
		}
	}
	return c
}

// addWoodTexture draws streaks on the left and the right.
func (c canvas) addWoodTexture() canvas {
	random := rand.New(rand.NewPCG(1, 2))
	for x := range 90 {
		level := color.Gray{byte(130 + random.IntN(50))}
		c.fill(image.Rect(x, 0, x+1, c.Rect.Dy()), level)
		c.fill(image.Rect(c.Rect.Dx()-1-x, 0, c.Rect.Dx()-x, c.Rect.Dy()), level)
	}
	return c
}

func computeCosineSimilarity(a, b []byte) float64 {
	var product, squareA, squareB float64
	for i := range a {
		product += float64(a[i]) * float64(b[i])
		squareA += float64(a[i]) * float64(a[i])
		squareB += float64(b[i]) * float64(b[i])
	}
	return product / math.Sqrt(squareA*squareB)
}

// getTemplates returns the normalized image of a clean drawing of each digit glyph.
var getTemplates = sync.OnceValue(func() map[string][]byte {
	templates := make(map[string][]byte)
	for _, digit := range []string{"0", "1", "2", "4", "5", "7"} {
		images, err := Digits(newCanvas(200, 200, white).drawText(digit, 50, 50, 100))
		if err != nil {
			panic(err)
		}
		templates[digit] = images[0]
	}
	return templates
})

// transcribePage labels each image by template matching, with "?" if no template is similar.
func transcribePage(page Page) string {
	const minSimilarity = 0.85
	var labels []string
	for _, pixels := range page.Images() {
		label := "?"
		for digit, template := range getTemplates() {
			if computeCosineSimilarity(pixels, template) > minSimilarity {
				label = digit
			}
		}
		labels = append(labels, label)
	}
	return page.Format(labels, "")
}

func assertText(t *testing.T, page Page, err error, expected string) {
	t.Helper()
	actual := transcribePage(page)
	if err != nil || actual != expected {
		t.Errorf("text is %q with error %v, expected %q", actual, err, expected)
	}
}

func encodePNG(t testing.TB, img image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	err := png.Encode(&file, img)
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// writeFiles creates files, keyed by relative path, in a temporary directory, and returns it.
func writeFiles(t testing.TB, files map[string][]byte) string {
	t.Helper()
	directory := t.TempDir()
	for name, content := range files {
		path := filepath.Join(directory, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if err != nil {
			t.Fatal(err)
		}
		err = os.WriteFile(path, content, 0o644)
		if err != nil {
			t.Fatal(err)
		}
	}
	return directory
}

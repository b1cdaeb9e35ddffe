package mnist

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
)

// MNIST's writers were American. This file draws forms that are usual elsewhere.
// A position is the complex number x + iy, with y pointing down.

// The strokes of a digit that fills MNIST's 20×20 box run between these rows.
const glyphTop, glyphBottom = 5, 23

// regionalForms holds, by digit, the fraction of images to change, and the change.
var regionalForms = map[int]struct {
	probability float64
	draw        func(image []byte, random *rand.Rand)
}{
	1: {0.2, drawUpstroke},
	3: {0.03, drawFlatTopped3},
	4: {0.06, drawPrinted4},
	7: {0.06, drawCrossbar},
	9: {0.06, drawHook},
}

// drawRegionalForm returns image, or at random a copy of it in another region's form.
// A strength below 1 lowers the probability.
func drawRegionalForm(image []byte, digit int, strength float64, random *rand.Rand) []byte {
	form := regionalForms[digit]
	if random.Float64() >= strength*form.probability {
		return image
	}
	image = slices.Clone(image)
	form.draw(image, random)
	return centerByMass(image)
}

// drawUpstroke gives a 1 a stroke from the lower left to its top, and sometimes a base.
func drawUpstroke(image []byte, random *rand.Rand) {
	top, bottom := findStem(image)
	angle := cmplx.Phase(bottom-top) + sampleUniform(random, 22, 55)*math.Pi/180
	drawStroke(image, top, top+cmplx.Rect(sampleUniform(random, 5, 14), angle))
	if random.Float64() < 0.25 {
		halfBase := cmplx.Rect(sampleUniform(random, 3, 7), sampleUniform(random, -0.2, 0.1))
		drawStroke(image, bottom-halfBase, bottom+halfBase)
	}
}

// drawFlatTopped3 replaces a 3 by one whose upper half is shaped like a 7.
func drawFlatTopped3(image []byte, random *rand.Rand) {
	clear(image)
	radius := sampleUniform(random, 4.5, 6.5) // of the bowl
	center := complex(14, glyphBottom-radius)
	points := []complex128{
		complex(sampleUniform(random, 8, 12), glyphTop+random.Float64()),
		complex(sampleUniform(random, 17, 20), glyphTop),
	}
	endAngle := sampleUniform(random, 2, 3.8)
	for angle := -1.9; angle < endAngle; angle += 0.5 {
		points = append(points, center+cmplx.Rect(radius, angle))
	}
	drawPolyline(image, points...)
}

// drawPrinted4 replaces a 4 by one of straight strokes: a closed triangle, or an
// L whose bar a short stem crosses.
func drawPrinted4(image []byte, random *rand.Rand) {
	clear(image)
	stemX := sampleUniform(random, 15, 19)
	barY := sampleUniform(random, 10, 19)
	corner := complex(stemX-sampleUniform(random, 6, 11), barY)
	barEnd := complex(stemX+sampleUniform(random, 0, 4), barY+sampleUniform(random, -1, 1))
	apex := complex(stemX, glyphTop)
	stemTop := apex
	if random.Float64() < 0.4 {
		lowering := complex(0, sampleUniform(random, 15, 22)-barY)
		corner += lowering
		barEnd += lowering + 3
		apex = complex(real(corner)+sampleUniform(random, -1, 5), glyphTop)
		stemTop = complex(stemX, imag(corner)-sampleUniform(random, 3, 7))
	}
	drawPolyline(image, apex, corner, barEnd)
	drawPolyline(image, stemTop, complex(stemX, glyphBottom))
}

// drawCrossbar crosses the stem of a 7.
func drawCrossbar(image []byte, random *rand.Rand) {
	top, bottom := findStem(image)
	y := imag(top) + sampleUniform(random, 0.5, 0.62)*imag(bottom-top)
	middle := findRowCenter(image, int(y))
	halfBar := cmplx.Rect(sampleUniform(random, 3, 6), sampleUniform(random, -0.25, 0.1))
	drawStroke(image, middle-halfBar, middle+halfBar)
}

// drawHook curls the tail of a 9 to the left.
func drawHook(image []byte, random *rand.Rand) {
	_, bottom := findStem(image)
	bend := bottom + cmplx.Rect(sampleUniform(random, 3, 5), sampleUniform(random, 2.8, 3.1))
	drawPolyline(image, bottom, bend, bend+cmplx.Rect(sampleUniform(random, 2, 4), sampleUniform(random, 3.2, 3.9)))
}

func sampleUniform(random *rand.Rand, low, high float64) float64 {
	return low + (high-low)*random.Float64()
}

// findStem returns the center of the foreground one row inside its top and its bottom.
func findStem(image []byte) (top, bottom complex128) {
	first := Side / 2
	last := Side / 2
	for i, v := range image {
		if v >= 128 {
			first = min(first, i/Side)
			last = max(last, i/Side)
		}
	}
	return findRowCenter(image, first+1), findRowCenter(image, last-1)
}

// findRowCenter returns the center of mass of row y.
func findRowCenter(image []byte, y int) complex128 {
	return findCenterOfMass(image[y*Side:][:Side]) + complex(0, float64(y))
}

func findCenterOfMass(rows []byte) complex128 {
	var mass, momentX, momentY int
	for i, v := range rows {
		mass += int(v)
		momentX += int(v) * (i % Side)
		momentY += int(v) * (i / Side)
	}
	if mass == 0 {
		return Side / 2
	}
	return complex(float64(momentX)/float64(mass), float64(momentY)/float64(mass))
}

func drawPolyline(image []byte, points ...complex128) {
	for i := 1; i < len(points); i++ {
		drawStroke(image, points[i-1], points[i])
	}
}

// drawStroke draws an antialiased line segment, about as wide as MNIST's pens.
func drawStroke(image []byte, start, end complex128) {
	const outerRadius = 1.6 // where the stroke has faded to 0
	length := cmplx.Abs(end - start)
	toStrokeAxes := cmplx.Conj(end-start) / complex(length, 0)
	top := max(0, int(min(imag(start), imag(end))-outerRadius))
	bottom := min(Side, int(max(imag(start), imag(end))+outerRadius)+1)
	for i := top * Side; i < bottom*Side; i++ {
		p := (complex(float64(i%Side), float64(i/Side)) - start) * toStrokeAxes
		if math.Abs(imag(p)) < outerRadius {
			overhang := max(0, -real(p), real(p)-length)
			distance := math.Sqrt(overhang*overhang + imag(p)*imag(p))
			coverage := min(max(outerRadius-distance, 0), 1)
			image[i] = max(image[i], byte(255*coverage))
		}
	}
}

// centerByMass returns image with its center of mass moved to pixel (14, 14), as in MNIST.
func centerByMass(image []byte) []byte {
	center := findCenterOfMass(image)
	shiftX := int(math.Round(real(center))) - Side/2
	shiftY := int(math.Round(imag(center))) - Side/2
	centered := make([]byte, Pixels)
	for y := max(0, -shiftY); y < min(Side, Side-shiftY); y++ {
		row := image[(y+shiftY)*Side:][:Side]
		copy(centered[y*Side:][max(0, -shiftX):Side], row[max(0, shiftX):])
	}
	return centered
}

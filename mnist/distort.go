package mnist

import (
	"math"
	"math/rand/v2"

	"digitnet/matrix"
)

// The limits of a distortion, in either direction.
const (
	maxRotation     = 0.26 // radians
	maxScaling      = 0.3  // of the width or of the height
	maxShear        = 0.3  // pixels sideways for each pixel up
	maxTranslation  = 0.7  // pixels
	maxDisplacement = 2.3  // pixels, for each grid node alone
)

// Distorted is a Set whose images get new affine and elastic distortions in
// every epoch (Simard, Steinkraus and Platt, 2003).
type Distorted struct {
	Set
	Seed          uint64
	Epochs        int  // distortions weaken over so many epochs; 0 keeps them at full strength
	RegionalForms bool // the labels are digits, so add forms that MNIST's writers did not use
}

// IsAugmented returns true: the images change from epoch to epoch.
func (d Distorted) IsAugmented() bool { return true }

// Batch returns distorted images, one to a column. An image's distortion
// depends on the seed, the epoch and the image's index alone.
func (d Distorted) Batch(indices []int, epoch int) matrix.Matrix {
	strength := 1.0
	if d.Epochs > 0 {
		done := min(1, float64(epoch)/float64(d.Epochs))
		strength -= 0.6 * done * done
	}
	images := make([][]byte, len(indices))
	pixels := make([]byte, len(indices)*Pixels)
	source := new(rand.PCG)
	random := rand.New(source)
	var padded paddedImage
	for j, i := range indices {
		image := d.Images[i]
		if len(image) != Pixels {
			return matrix.Matrix{}
		}
		// The odd multiplier maps consecutive indices to unrelated seeds.
		source.Seed(d.Seed, (uint64(epoch+1)<<32|uint64(i))*0x9e3779b97f4a7c15)
		if d.RegionalForms && d.Labels != nil {
			image = drawRegionalForm(image, d.Labels[i], strength, random)
		}
		images[j] = pixels[j*Pixels:][:Pixels]
		padded.load(image)
		padded.warp(images[j], newRandomGrid(random, strength), newRandomContrast(random))
	}
	return d.toMatrix(images)
}

// A contrast makes strokes thinner or bolder, by subtracting a threshold and
// amplifying the rest. That also undoes the blur of the interpolation.
type contrast struct {
	threshold int
	gain      int // in 256ths
}

func newRandomContrast(random *rand.Rand) contrast {
	threshold := random.IntN(120)
	return contrast{threshold, int((1+0.8*random.Float64())*255*256) / (255 - threshold)}
}

func (c contrast) apply(pixel int) byte {
	return byte(min(255, max(0, pixel-c.threshold)*c.gain>>8))
}

// A grid has a node at every seventh pixel of a distorted image. Each node holds
// the position in the paddedImage that it shows.
type grid [gridSize][gridSize]fixedPoint

const (
	gridSize    = 5
	gridSpacing = Side / (gridSize - 1)
)

// A fixedPoint is a position or a step, as y·2³² + x, each in 65536ths of a
// pixel. One addition then moves both coordinates.
type fixedPoint int64

func newFixedPoint(x, y float64) fixedPoint { return fixedPoint(y*65536)<<32 + fixedPoint(x*65536) }

// getStepTo returns the step that leads from p to q in gridSpacing steps.
func (p fixedPoint) getStepTo(q fixedPoint) fixedPoint {
	return (q>>32-p>>32)/gridSpacing<<32 + fixedPoint(int32(q-p)/gridSpacing)
}

// newRandomGrid moves all nodes by one affine map, and then each by itself.
func newRandomGrid(random *rand.Rand, strength float64) *grid {
	sample := func(limit float64) float64 { return strength * limit * (2*random.Float64() - 1) }
	sin, cos := math.Sincos(sample(maxRotation))
	scaleX := 1 + sample(maxScaling)
	scaleY := 1 + sample(maxScaling)
	shear := sample(maxShear)
	centerX := padding + Side/2 + sample(maxTranslation)
	centerY := padding + Side/2 + sample(maxTranslation)
	g := new(grid)
	for i := range gridSize {
		for j := range gridSize {
			y := scaleY * float64(i*gridSpacing-Side/2)
			x := scaleX*float64(j*gridSpacing-Side/2) + shear*y
			nodeX := centerX + x*cos - y*sin + sample(maxDisplacement)
			nodeY := centerY + x*sin + y*cos + sample(maxDisplacement)
			g[i][j] = newFixedPoint(nodeX, nodeY)
		}
	}
	return g
}

// A paddedImage is an image with background around it. Indices wrap at its
// edges, so that sampling needs no bounds checks.
type paddedImage [(paddedSide + 2) * paddedSide]byte

const (
	paddedSide = 64
	padding    = (paddedSide - Side) / 2
)

func (p *paddedImage) load(image []byte) {
	for y := range Side {
		row := [Side]byte(image[y*Side:]) // copied inline, without a call
		*(*[Side]byte)(p[(y+padding)*paddedSide+padding:]) = row
	}
}

// warp fills dst, which must be 0, from p. Between the nodes of g, positions are
// interpolated linearly.
func (p *paddedImage) warp(dst []byte, g *grid, c contrast) {
	for i := range gridSize - 1 {
		row := g[i]
		var steps [gridSize]fixedPoint
		for j := range steps {
			steps[j] = g[i][j].getStepTo(g[i+1][j])
		}
		for range gridSpacing {
			p.sampleRow((*[Side]byte)(dst), &row, c)
			dst = dst[Side:]
			for j := range row {
				row[j] += steps[j]
			}
		}
	}
}

// sampleRow fills dst from positions along nodes.
func (p *paddedImage) sampleRow(dst *[Side]byte, nodes *[gridSize]fixedPoint, c contrast) {
	for j := range gridSize - 1 {
		p.sampleSegment((*[gridSpacing]byte)(dst[j*gridSpacing:]), nodes[j], nodes[j].getStepTo(nodes[j+1]), c)
	}
}

// sampleSegment fills dst from equally spaced positions, by bilinear interpolation.
// It takes the top and the bottom two pixels at once, in the halves of a word.
func (p *paddedImage) sampleSegment(dst *[gridSpacing]byte, position, step fixedPoint, c contrast) {
	const leftPixels = 0x00ff00ff
	for x := range dst {
		i := uint(position>>48*paddedSide+position>>16) % (paddedSide * paddedSide)
		top := uint32(p[i]) | uint32(p[i+1])<<8
		bottom := uint32(p[i+paddedSide]) | uint32(p[i+paddedSide+1])<<8
		square := top | bottom<<16
		if square != 0 { // most of an image is background
			fractionX := uint32(byte(position >> 8))
			fractionY := uint32(byte(position >> 40))
			column := square&leftPixels*(256-fractionX) + square>>8&leftPixels*fractionX
			dst[x] = c.apply(int(column&0xffff*(256-fractionY)+column>>16*fractionY+1<<15) >> 16)
		}
		position += step
	}
}

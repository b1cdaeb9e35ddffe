package picture

import (
	"fmt"
	"image"
	"math"

	"digitnet/mnist"
)

// A Preparation is the method that converts a model's pictures to 28×28 images.
// It is stored in the model's metadata.
type Preparation string

const (
	// Handwriting segments and normalizes every picture, except a 28×28 one that
	// is normalized already. It is for models trained on images like MNIST's.
	Handwriting Preparation = ""
	// Passthrough is Resize for a 28×28 picture and Handwriting for any other. It is
	// for handwriting with another normalization, and for unknown training data.
	Passthrough Preparation = "passthrough"
	// Resize scales the whole picture to 28×28, and inverts a light background.
	// It is for models trained on objects, such as Fashion-MNIST's.
	Resize Preparation = "resize"
)

const (
	maxSampleSize         = 1000 // images that InferPreparation inspects
	minNormalizedFraction = 0.9  // of the images, in a set like MNIST
	maxStrokeCoverage     = 0.36 // mean fraction of foreground pixels, in handwriting
	maxBackgroundLevel    = 24   // the brightest pixel that counts as background
	maxCenterOffset       = 0.75 // pixels from MNIST's center, on each axis
)

// Validate returns an error if p is not one of the constants.
func (p Preparation) Validate() error {
	if p != Handwriting && p != Passthrough && p != Resize {
		return fmt.Errorf("unknown picture preparation %.30q", string(p))
	}
	return nil
}

// InferPreparation returns the preparation that makes pictures resemble set's images.
func InferPreparation(set mnist.Set) Preparation {
	sample := sampleEvenly(set.Images, maxSampleSize)
	normalizedCount := 0
	coverage := 0.0
	for _, pixels := range sample {
		if len(pixels) != mnist.Pixels {
			continue
		}
		if isNormalized(raster{mnist.Side, mnist.Side, pixels}) {
			normalizedCount++
		}
		coverage += measureCoverage(pixels)
	}
	if float64(normalizedCount) >= minNormalizedFraction*float64(len(sample)) {
		return Handwriting
	}
	if coverage <= maxStrokeCoverage*float64(len(sample)) {
		return Passthrough
	}
	return Resize
}

// measureCoverage returns the fraction of pixels that are foreground.
func measureCoverage(pixels []byte) float64 {
	count := 0
	for _, value := range pixels {
		if value > maxBackgroundLevel {
			count++
		}
	}
	return float64(count) / float64(len(pixels))
}

// isNormalized reports whether a 28×28 image has MNIST's size, position and contrast.
func isNormalized(r raster) bool {
	var bounds image.Rectangle
	var peak byte
	for y := range r.height {
		for x, value := range r.row(y) {
			if value > 0 {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
				peak = max(peak, value)
			}
		}
	}
	size := max(bounds.Dx(), bounds.Dy())
	if size > digitBoxSide || size < digitBoxSide-2 || peak < 250 {
		return false
	}
	centerX, centerY := r.computeCentroid()
	return math.Abs(centerX-digitCenter) <= maxCenterOffset && math.Abs(centerY-digitCenter) <= maxCenterOffset
}

// apply converts a decoded picture to a page.
func (p Preparation) apply(img image.Image, orientation orientation) (Page, error) {
	err := p.Validate()
	if err != nil {
		return Page{}, err
	}
	if img.Bounds().Empty() {
		return Page{}, ErrNoDigit
	}
	gray := orientation.apply(convertToGray(img))
	hasInputSize := gray.width == mnist.Side && gray.height == mnist.Side
	if p == Resize || hasInputSize {
		resized := invertLightBackground(gray.resize(mnist.Side, mnist.Side))
		if p != Handwriting || isNormalized(resized) {
			return newSingleImagePage(resized.pixels), nil
		}
	}
	return analyzePage(gray)
}

// invertLightBackground inverts r if at least three of its corners are light.
// An object may cover most of the border, but seldom the corners.
func invertLightBackground(r raster) raster {
	top := r.row(0)
	bottom := r.row(r.height - 1)
	lightCount := 0
	for _, corner := range []byte{top[0], top[r.width-1], bottom[0], bottom[r.width-1]} {
		if corner > math.MaxUint8/2 {
			lightCount++
		}
	}
	if lightCount >= 3 {
		return r.invert()
	}
	return r
}

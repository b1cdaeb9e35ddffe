package picture

import (
	"image"
	"math"
	"slices"
)

const (
	minBorderContact   = 0.25     // pixels on the picture's border, relative to the component's size
	borderBandWidth    = 1.0 / 12 // of the picture's shorter side
	minFractionInBand  = 0.95
	minShadowThickness = 0.25 // inscribed square over size
	minBarAspectRatio  = 3
	tightCropHeight    = 0.9 // of the picture's height

	ridgeSampleDistance = 1.2  // in stroke widths
	minRidgeDepth       = 0.5  // relative to the component's foreground level
	minRidgeSymmetry    = 0.75 // the lower side's contrast over the higher side's
	minOutlineSymmetry  = 0.85 // the same, for a component as long and thin as a sheet's shadow line
	minRidgeFraction    = 0.35 // of the component's pixels

	textureMargin    = 3    // in stroke widths
	textureQuantile  = 0.15 // fraction of the surrounding pixels that reach the noise level
	maxRelativeNoise = 0.25 // noise level over the component's foreground level

	minArtifactSize = 0.2 // of shading, relative to the picture's longer side

	minShadingWidth      = 16   // pixels
	minShadingThickness  = 0.2  // inscribed square over size
	minSheetThickness    = 0.4  // the same, at any uniformity
	maxShadingUniformity = 0.72 // median foreground level over the top decile

	minFrameRimFraction = 0.97     // of a box's pixels, in the outer eighth of its bounds
	minFrameSide        = 1.0 / 16 // of the picture's longer side
	minEnclosedHeight   = 1.0 / 3  // of the height of a ring around it
	minFrameContentSize = 1.0 / 12 // of the size of a box around it
)

// countBorderPixels returns how many of c's pixels are on the border of bounds.
func (c *component) countBorderPixels(bounds image.Rectangle) float64 {
	if c.bounds.In(bounds.Inset(1)) {
		return 0
	}
	return c.measureFractionOutside(bounds.Inset(1)) * float64(len(c.points))
}

// isBorderArtifact reports whether c is a window border, a strip of table or a
// shadow along the border of the picture, among components.
func isBorderArtifact(c *component, components []*component, bounds image.Rectangle) bool {
	contact := c.countBorderPixels(bounds)
	if contact == 0 {
		return false
	}
	liesAlongBorder := contact > minBorderContact*c.size()
	if liesAlongBorder && c.height() > minBarAspectRatio*c.width() && 4*c.bounds.Dx() < bounds.Dx() {
		// It can be a 1 at the end of a tightly cropped line.
		return !slices.ContainsFunc(components, func(other *component) bool {
			return other.height() > tightCropHeight*float64(bounds.Dy()) && other.width() > 2*c.width() && other.bounds.Dx() < bounds.Dy()
		})
	}
	interior := bounds.Inset(int(borderBandWidth * float64(min(bounds.Dx(), bounds.Dy()))))
	return c.measureFractionOutside(interior) > minFractionInBand || liesAlongBorder && c.containsSquare(minShadowThickness*c.size())
}

// isRidge reports whether c is darker than gray on both sides, and about equally
// so. A stroke is a ridge; the edge of a sheet or of a shadow is a step.
func isRidge(c *component, gray, foreground raster) bool {
	coreLevel := c.measureMedianLevel(foreground)
	core := filter(sampleEvenly(c.points, maxSampledPoints), func(point image.Point) bool { return float64(foreground.at(point)) >= coreLevel })
	distance := int(ridgeSampleDistance*c.strokeWidth) + 2
	offsets := []image.Point{{distance, 0}, {0, distance}, {distance, distance}, {distance, -distance}}
	minSymmetry := minRidgeSymmetry
	if c.size() > maxCharacterElongation*c.strokeWidth {
		minSymmetry = minOutlineSymmetry
	}
	onRidge := filter(core, func(point image.Point) bool {
		return slices.ContainsFunc(offsets, func(offset image.Point) bool {
			before := float64(gray.at(point.Sub(offset))) - float64(gray.at(point))
			after := float64(gray.at(point.Add(offset))) - float64(gray.at(point))
			depth := max(before, after)
			isDeep := depth >= minRidgeDepth*coreLevel*(depth+float64(gray.at(point)))/math.MaxUint8
			return isDeep && min(before, after) >= minSymmetry*depth
		})
	})
	return float64(len(onRidge)) >= minRidgeFraction*float64(len(core))
}

// isTexture reports whether c is surrounded by noise of comparable contrast, as
// wood grain is. noise is foreground without any of its components.
func isTexture(c *component, foreground, noise raster) bool {
	region := c.bounds.Inset(-int(textureMargin*c.strokeWidth) - 2).Intersect(noise.bounds())
	noiseLevel := noise.crop(region).computeHistogram().findNthLargest(int(textureQuantile*float64(region.Dx()*region.Dy())) + 1)
	level := c.measureMedianLevel(foreground)
	return float64(noiseLevel) > maxRelativeNoise*level
}

// isFrame reports whether c is a ring or a box around text.
func isFrame(c *component, components []*component, foreground raster) bool {
	shorterSide := min(c.bounds.Dx(), c.bounds.Dy())
	if float64(shorterSide) < minFrameSide*float64(foreground.longerSide()) {
		return false
	}
	interior := c.bounds.Inset(shorterSide/10 + 1)
	enclosed := filter(components, func(other *component) bool {
		return other.bounds.In(interior) && other.height() > minEnclosedHeight*c.height()
	})
	isRing := c.measureFractionOutside(c.bounds.Inset(shorterSide/4)) == 1
	if len(enclosed) > 0 && isRing || len(enclosed) > 1 && c.width() > 2*c.height() {
		return true
	}
	// Unlike a 0, a box keeps to the rim of its bounds at the corners too. Its
	// content may be too faint to be among components.
	interior = c.bounds.Inset(shorterSide / 8)
	if c.measureFractionOutside(interior) < minFrameRimFraction {
		return false
	}
	return slices.ContainsFunc(findComponents(foreground.crop(interior)), func(content *component) bool {
		return content.size() > minFrameContentSize*c.size()
	})
}

// isShading reports whether c is a wide area of varying intensity, such as a
// shadow or an unevenly lit sheet. A wide stroke has a uniform intensity.
func isShading(c *component, foreground raster) bool {
	if c.strokeWidth < minShadingWidth {
		return false
	}
	if c.strokeWidth > 2*minShadingWidth && c.containsSquare(minSheetThickness*c.size()) {
		return true
	}
	var counts histogram
	for _, point := range c.points {
		counts[foreground.at(point)]++
	}
	uniformity := float64(counts.findNthLargest(len(c.points)/2)) / float64(counts.findNthLargest(len(c.points)/10))
	return uniformity < maxShadingUniformity && c.containsSquare(minShadingThickness*c.size())
}

package mnist

import (
	"fmt"
	"math"
	"slices"

	"digitnet/mnist/internal/intensity"
)

const (
	midGray         = 127
	backgroundNoise = 8 // levels within this of the background count as background
)

// normalizeBackground makes the background 0 and the foreground light.
func (d *decoder) normalizeBackground() {
	if d.KeepBackground {
		return
	}
	sample := gather(d.set.Images, sampleIndices(d.set.Len()))
	d.set.Inverted = hasLightBackground(sample, d.reference.centroids)
	if d.set.Inverted {
		intensity.Requantize(intensity.Range{Low: 255, High: 0}, intensity.Bytes, d.set.Images...)
	}

	contrast, isGray := detectGrayBackground(sample)
	if isGray {
		intensity.Requantize(intensity.Bytes, contrast, d.set.Images...)
		d.notes = append(d.notes, fmt.Sprintf("gray background of %v shifted to 0", contrast.Low))
	}
}

// computeCovariance returns a positive multiple of the covariance, over the
// pixels, between image and the sum of the centroids.
func computeCovariance(image thumbnail, centroids []thumbnail) float64 {
	covariance := 0.0
	for _, centroid := range centroids {
		covariance += thumbnailPixels*image.dot(&centroid) - sumPixels(image[:])*sumPixels(centroid[:])
	}
	return covariance
}

func sumPixels(pixels []byte) float64 {
	sum := 0
	for _, pixel := range pixels {
		sum += int(pixel)
	}
	return float64(sum)
}

// collectBorders returns the pixels in the outermost rows and columns of all images.
func collectBorders(images [][]byte) []byte {
	borders := make([]byte, 0, 4*Side*len(images))
	for _, image := range images {
		for i := range Side {
			borders = append(borders, image[i], image[Pixels-1-i], image[i*Side], image[i*Side+Side-1])
		}
	}
	return borders
}

// hasLightBackground reports whether the images' borders are light, and lighter
// than the images as a whole. For borders near mid-gray, the training data's
// centroids decide instead, so that two files of one data set are read alike.
func hasLightBackground(images [][]byte, centroids []thumbnail) bool {
	borders := collectBorders(images)
	borderMean := sumPixels(borders) / float64(len(borders))
	meanImage := computeCentroid(images)
	if len(centroids) > 0 && math.Abs(borderMean-midGray) < midGray/2 {
		return computeCovariance(meanImage, centroids) < 0
	}
	return borderMean > midGray && borderMean >= sumPixels(meanImage[:])/thumbnailPixels
}

// detectGrayBackground reports whether most pixels share a level above 0 with
// the borders. If so, contrast runs from that level to the lightest pixel.
func detectGrayBackground(images [][]byte) (contrast intensity.Range, isGray bool) {
	borders := collectBorders(images)
	slices.Sort(borders)
	background := int(borders[len(borders)/2])
	if background <= backgroundNoise {
		return intensity.Range{}, false
	}
	pixels := slices.Concat(images...)
	backgroundCount := 0
	for _, pixel := range pixels {
		if int(pixel) >= background-backgroundNoise && int(pixel) <= background+backgroundNoise {
			backgroundCount++
		}
	}
	lightest := int(slices.Max(pixels))
	isGray = backgroundCount > len(pixels)/2 && lightest > background+backgroundNoise
	return intensity.Range{Low: float32(background), High: float32(lightest)}, isGray
}

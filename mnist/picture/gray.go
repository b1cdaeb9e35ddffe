package picture

import (
	"image"
	"image/draw"
	"math"
)

// The range of the longer side at which a picture is analyzed. Below the minimum,
// a stroke cannot be dilated by a fraction of its width.
const (
	minWorkingSide = 112
	maxWorkingSide = 1024
)

const (
	maxDitherFactor  = 3    // downsampling that averages out a palette's dithering
	minSheetVariance = 1e-4 // of the luminance of opaque pixels that include a background
	minSheetOpacity  = 0.5  // mean alpha of such a picture
)

// channelWeights are the weights of red, green, blue and alpha, in 256ths.
type channelWeights [4]int

var (
	lumaWeights  = channelWeights{77, 150, 29, 0} // ITU-R BT.601
	alphaWeights = channelWeights{0, 0, 0, 256}
)

// convertToGray returns the luminance of img, downsampled to at most maxWorkingSide.
func convertToGray(img image.Image) raster {
	size := img.Bounds().Size()
	longerSide := max(size.X, size.Y)
	factor := divideRoundingUp(longerSide, maxWorkingSide)
	_, isPaletted := img.(*image.Paletted)
	if isPaletted {
		factor = max(factor, min(maxDitherFactor, longerSide/minWorkingSide))
	}
	gray := downsampleRows(size.X, size.Y, factor, func() rowReader { return newLumaReader(img) })
	opacity, hasOpacity := img.(interface{ Opaque() bool })
	if !hasOpacity || !opacity.Opaque() {
		alpha := downsampleRows(size.X, size.Y, factor, func() rowReader { return newChannelReader(img, alphaWeights) })
		compositeOverBackground(gray, alpha)
	}
	return gray
}

// newLumaReader reads the luminance of img, premultiplied by alpha.
func newLumaReader(img image.Image) rowReader {
	switch img := img.(type) {
	case *image.YCbCr:
		return func(y int) []byte { return img.Y[y*img.YStride:] }
	case *image.Gray:
		return func(y int) []byte { return img.Pix[y*img.Stride:] }
	}
	return newChannelReader(img, lumaWeights)
}

// newChannelReader reads the weighted sum of each pixel's premultiplied channels.
func newChannelReader(img image.Image, weights channelWeights) rowReader {
	bounds := img.Bounds()
	rgba := image.NewRGBA(image.Rect(0, 0, bounds.Dx(), 1))
	row := make([]byte, bounds.Dx())
	return func(y int) []byte {
		draw.Draw(rgba, rgba.Rect, img, bounds.Min.Add(image.Pt(0, y)), draw.Src)
		for x := range row {
			pixel := rgba.Pix[4*x : 4*x+4]
			sum := weights[0]*int(pixel[0]) + weights[1]*int(pixel[1]) + weights[2]*int(pixel[2]) + weights[3]*int(pixel[3])
			row[x] = byte(sum >> 8)
		}
		return row
	}
}

// compositeOverBackground fills the transparent parts of gray, which is
// premultiplied. If the opaque pixels are large in area and vary, they include
// the background, and their mean is the fill. Otherwise they are the
// foreground, and the fill contrasts with them.
func compositeOverBackground(gray, alpha raster) {
	var lumaSum, alphaSum, squareSum float64
	for i, opacity := range alpha.pixels {
		if opacity > 0 {
			luma := float64(gray.pixels[i])
			lumaSum += luma
			alphaSum += float64(opacity)
			squareSum += luma * luma / float64(opacity)
		}
	}
	if alphaSum == 0 {
		return
	}
	mean := lumaSum / alphaSum
	variance := squareSum/alphaSum - mean*mean
	fill := 1.0
	switch {
	case variance > minSheetVariance && alphaSum > minSheetOpacity*math.MaxUint8*float64(len(alpha.pixels)):
		fill = mean
	case mean > 0.5:
		fill = 0
	}
	for i, opacity := range alpha.pixels {
		gray.pixels[i] += byte(fill * float64(math.MaxUint8-opacity))
	}
}

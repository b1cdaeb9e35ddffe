package report

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"

	"digitnet/mnist"
)

// This file draws the small images of a page, each as a PNG in a data URL.

func drawDigit(pixels []byte) template.URL {
	return encodeDataURL(&image.Gray{Pix: pixels, Stride: mnist.Side, Rect: image.Rect(0, 0, mnist.Side, mnist.Side)})
}

// drawActivations draws a layer's activations as a square heat map.
func drawActivations(activations []float64) template.URL {
	columnCount := int(math.Ceil(math.Sqrt(float64(len(activations)))))
	return drawHeatMap(activations, columnCount, max(5, 160/columnCount))
}

// drawHeatMap draws each value as a square: red above 0, blue below, and most
// saturated for the largest magnitude. Squares of several pixels get a gap between them.
func drawHeatMap(values []float64, columnCount, cellSize int) template.URL {
	maxMagnitude := math.SmallestNonzeroFloat64
	for _, value := range values {
		maxMagnitude = max(maxMagnitude, math.Abs(value))
	}
	rowCount := (len(values) + columnCount - 1) / columnCount
	heatMap := image.NewRGBA(image.Rect(0, 0, columnCount*cellSize, rowCount*cellSize))
	cell := image.Rect(0, 0, max(1, cellSize-1), max(1, cellSize-1))
	for i, value := range values {
		corner := image.Pt(i%columnCount, i/columnCount).Mul(cellSize)
		draw.Draw(heatMap, cell.Add(corner), image.NewUniform(getHeatColor(value/maxMagnitude)), image.Point{}, draw.Src)
	}
	return encodeDataURL(heatMap)
}

// getHeatColor returns the color of a value from −1 to 1.
func getHeatColor(value float64) color.RGBA {
	const neutral = 240
	extreme := color.RGBA{190, 30, 45, 255}
	if value < 0 {
		extreme = color.RGBA{30, 95, 175, 255}
	}
	blend := func(channel byte) byte { return byte(neutral + math.Abs(value)*(float64(channel)-neutral)) }
	return color.RGBA{blend(extreme.R), blend(extreme.G), blend(extreme.B), 255}
}

func encodeDataURL(img image.Image) template.URL {
	var file bytes.Buffer
	png.Encode(&file, img) // in memory, only an empty image fails
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes()))
}

package report

import (
	"fmt"
	"html/template"
	"math"
	"strconv"
	"strings"
)

// A Chart is some lines over the epochs.
type Chart struct {
	Title    string
	FromZero bool // the value axis starts at 0
	Series   []Series
}

// A Series is one line of a chart.
type Series struct {
	Name       string
	ColorIndex int
	Points     []Point
}

// A Point is a value after an epoch.
type Point struct {
	Epoch int
	Value float64
}

// The geometry of a chart, in the units of its viewBox. The template draws the same plot area.
const (
	ChartWidth                             = 420
	plotLeft, plotRight, plotTop, plotBase = 58, 400, 14, 216
	legendTop, legendRowHeight             = 274, 18
)

// These colors stay distinct for readers with color blindness.
var seriesColors = []string{"#1e5faf", "#d9730d", "#00876c", "#b0489b"}

type tick struct {
	Position float64
	Label    string
}

type line struct {
	Name, Color, Points string
	LegendY             int
}

// Height returns the chart's height, with its legend.
func (c Chart) Height() int { return legendTop + legendRowHeight*len(c.Series) - 10 }

// SVG returns the chart as an svg element that needs no style sheet.
func (c Chart) SVG() template.HTML {
	lastEpoch, low, high := c.findRanges()
	xTicks, toX := layOutAxis(0, float64(lastEpoch), 1, plotLeft, plotRight)
	yTicks, toY := layOutAxis(low, high, 1e-9, plotBase, plotTop)
	var lines []line
	for index, series := range c.Series {
		var points strings.Builder
		for i, p := range series.Points {
			y := min(max(toY(p.Value), -1e4), 1e4) // far outside is clipped anyway
			position := fmt.Sprintf("%.1f,%.1f ", toX(float64(p.Epoch)), y)
			points.WriteString(position)
			if i == 0 {
				points.WriteString(position) // so that a lone point shows as a dot
			}
		}
		color := seriesColors[series.ColorIndex%len(seriesColors)]
		lines = append(lines, line{series.Name, color, points.String(), legendTop + legendRowHeight*index})
	}
	return render("chart", struct {
		Chart
		XTicks, YTicks []tick
		Lines          []line
	}{c, xTicks, yTicks, lines})
}

// findRanges returns what the axes must cover. It leaves out the values of each
// series' first twentieth, whose steep change would flatten all the rest.
func (c Chart) findRanges() (lastEpoch int, low, high float64) {
	low = math.Inf(1)
	for _, series := range c.Series {
		for _, p := range series.Points {
			seriesEnd := series.Points[len(series.Points)-1].Epoch
			lastEpoch = max(lastEpoch, seriesEnd)
			if p.Epoch > seriesEnd/20 && p.Value < math.MaxFloat64/10 {
				low = min(low, p.Value)
				high = max(high, p.Value)
			}
		}
	}
	if c.FromZero || low > high {
		low = 0
	}
	return lastEpoch, low, high
}

// layOutAxis returns ticks at round numbers that cover low to high, and the
// function that maps a value to its position between start and end.
func layOutAxis(low, high, minStep, start, end float64) (ticks []tick, toPosition func(float64) float64) {
	const maxIntervalCount = 6
	if high-low < minStep {
		low = max(0, low-1)
		high = max(high, 1)
	}
	step := max(minStep, math.Pow(10, math.Floor(math.Log10((high-low)/maxIntervalCount))))
	for _, factor := range []float64{2, 2.5, 2} { // 1, 2, 5, 10
		if (high-low)/step > maxIntervalCount {
			step *= factor
		}
	}
	first := math.Floor(low / step)
	intervalCount := max(1, math.Ceil(high/step)-first)
	toPosition = func(value float64) float64 { return start + (end-start)*(value/step-first)/intervalCount }
	for n := range int(intervalCount) + 1 {
		value := (first + float64(n)) * step
		ticks = append(ticks, tick{math.Round(toPosition(value)), strconv.FormatFloat(value, 'g', 6, 64)})
	}
	return ticks, toPosition
}

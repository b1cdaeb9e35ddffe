// Package report shows a run to a person: its progress and its cost curve in
// the terminal, and what the network learned as a web page.
//
// One number says little about a network. The cost curve ([Curve]) shows whether
// the rate suits it: a slow slope means too small, and spikes too large. A [Page]
// adds which classes it confuses, and what its first layer looks for.
//
// The package takes plain values, and knows nothing of how they were computed.
package report

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"digitnet/mnist"
)

// IsTerminal reports whether w is a terminal, and not a file or a pipe.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// isColorAllowed reports whether a terminal may be sent escape codes. A Windows
// console shows them raw, unless a program has switched it to another mode.
func isColorAllowed() bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && runtime.GOOS != "windows"
}

// Plain escapes the characters of s that a terminal would interpret instead of showing.
func Plain(s string) string {
	var plain strings.Builder
	for _, c := range s {
		if unicode.IsGraphic(c) {
			plain.WriteRune(c)
		} else {
			plain.WriteString(strings.Trim(strconv.QuoteRune(c), "'"))
		}
	}
	return plain.String()
}

// Curve draws the cost of each epoch, in under 80 columns.
func Curve(w io.Writer, costs []float64) {
	const width, height = 60, 10
	if len(costs) < 2 {
		return
	}
	columnCosts := make([]float64, width)
	for x := range columnCosts {
		start := x * len(costs) / width
		end := max((x+1)*len(costs)/width, start+1)
		columnCosts[x] = slices.Max(costs[start:end]) // the maximum, so that no spike is lost
	}
	maxCost := max(slices.Max(columnCosts), 1e-300)
	blocks := []rune(" ▁▂▃▄▅▆▇█")
	fmt.Fprintf(w, "\n%9s\n", "cost")
	for y := height - 1; y >= 0; y-- {
		line := make([]rune, width)
		for x, cost := range columnCosts {
			eighths := max(1, int(cost/maxCost*height*8+0.5))
			line[x] = blocks[min(max(eighths-8*y, 0), 8)]
		}
		axis := fmt.Sprintf("%9s │", "")
		if (y+1)%(height/2) == 0 {
			axis = fmt.Sprintf("%9.3g ┤", maxCost*float64(y+1)/height)
		}
		fmt.Fprintln(w, axis+strings.TrimRight(string(line), " "))
	}
	fmt.Fprintf(w, "%9d └%s\n", 0, strings.Repeat("─", width))
	fmt.Fprintf(w, "%12d%*s%*d\n\n", 1, width/2+1, "epoch", width/2-2, len(costs))
}

// Digits draws 28×28 images on a terminal, two side by side. A character is two
// pixels, one above the other. Its shape shows which of them are foreground, so
// the image is legible without colors.
func Digits(w io.Writer, images [][]byte) {
	getColor := func(pixel byte) int { return 232 + int(pixel)*23/255 } // the 24 grays of xterm's palette
	blocks := []rune(" ▄▀█")
	useColor := isColorAllowed()
	var text strings.Builder
	for pair := range slices.Chunk(images, 2) {
		for y := 0; y < mnist.Side; y += 2 {
			for _, image := range pair {
				for x := range mnist.Side {
					upper := image[y*mnist.Side+x]
					lower := image[(y+1)*mnist.Side+x]
					if useColor {
						fmt.Fprintf(&text, "\x1b[38;5;%d;48;5;%dm", getColor(max(upper, lower)), getColor(min(upper, lower)))
					}
					text.WriteRune(blocks[upper/128*2+lower/128])
				}
				if useColor {
					text.WriteString("\x1b[0m")
				}
				text.WriteString(" ")
			}
			text.WriteString("\n")
		}
	}
	io.WriteString(w, text.String())
}

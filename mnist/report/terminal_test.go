package report

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"digitnet/mnist"
)

func Example() {
	Curve(os.Stdout, []float64{8, 4, 2, 1})
	// Output:
	//      cost
	//         8 ┤███████████████
	//           │███████████████
	//           │███████████████
	//           │███████████████
	//           │███████████████
	//         4 ┤██████████████████████████████
	//           │██████████████████████████████
	//           │██████████████████████████████▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄
	//           │█████████████████████████████████████████████▂▂▂▂▂▂▂▂▂▂▂▂▂▂▂
	//           │████████████████████████████████████████████████████████████
	//         0 └────────────────────────────────────────────────────────────
	//            1                          epoch                           4
}

func ExamplePlain() {
	fmt.Println(Plain("é.png\x1b[2J\n"))
	// Output: é.png\x1b[2J\n
}

func TestProgressInAFileIsAFewPlainLines(t *testing.T) {
	var output strings.Builder
	progress := NewProgress(&output, 1500)
	for epoch := range 1500 {
		progress.Epoch(epoch+1, 0.5)
	}
	progress.End()
	if !regexp.MustCompile(`^(epoch +\d+/1500  cost 0.50000  [\w. ]+\n){11}$`).MatchString(output.String()) {
		t.Errorf("the output is %q, expected 11 plain lines", &output)
	}
}

func TestProgressBarHasNoEscapeCodes(t *testing.T) {
	var output strings.Builder
	progress := NewProgress(&output, 2)
	progress.showsBar = true
	progress.Epoch(1, 0.5)
	progress.Epoch(2, 0.5)
	if strings.Count(output.String(), "\r█") != 2 || strings.Contains(output.String(), "\x1b") {
		t.Errorf("the output is %q, expected two bars without escape codes", &output)
	}
}

func TestCurveFitsIn80Columns(t *testing.T) {
	var output strings.Builder
	Curve(&output, []float64{1e300, 1e299, 3, 0})
	for line := range strings.Lines(output.String()) {
		if utf8.RuneCountInString(line) > 80 {
			t.Errorf("the line %q is over 80 columns", line)
		}
	}
}

func TestCurveShowsASpike(t *testing.T) {
	costs := make([]float64, 1000)
	costs[503] = 7
	var output strings.Builder
	Curve(&output, costs)
	expected := "7 ┤" + strings.Repeat(" ", 30) + "█\n"
	if !strings.Contains(output.String(), expected) {
		t.Errorf("the curve lacks %q:\n%s", expected, &output)
	}
}

func TestDigitsUseColorOnlyWhereAllowed(t *testing.T) {
	cases := []struct {
		name, noColor, term string
		expectedColor       bool
	}{
		{"color terminal", "", "xterm", runtime.GOOS != "windows"},
		{"NO_COLOR", "1", "xterm", false},
		{"dumb terminal", "", "dumb", false},
	}
	image := make([]byte, mnist.Pixels)
	copy(image, []byte{255, 0, 200, 30})
	copy(image[mnist.Side:], []byte{0, 255, 200, 30})
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("NO_COLOR", c.noColor)
			t.Setenv("TERM", c.term)
			var output strings.Builder
			Digits(&output, [][]byte{image, image, image})
			plain := regexp.MustCompile("\x1b.*?m").ReplaceAllString(output.String(), "")
			if (plain != output.String()) != c.expectedColor {
				t.Errorf("has escape codes = %v, expected %v", !c.expectedColor, c.expectedColor)
			}
			expected := strings.Repeat(fmt.Sprintf("%-29s", "▀▄█"), 2) + "\n"
			if !strings.HasPrefix(plain, expected) {
				t.Errorf("the drawing begins %.60q, expected %q", plain, expected)
			}
		})
	}
}

package mnist

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPixelRangesReadAlike(t *testing.T) {
	digits := newDigits(t, 20)
	sixteenLevels := mapPixels(digits, func(pixel byte) byte { return pixel / 16 * 17 })
	sixLevels := mapPixels(digits, func(pixel byte) byte { return pixel / 43 * 51 })
	faint := mapPixels(digits, func(pixel byte) byte { return pixel / 4 })
	partlyFaint := digits
	partlyFaint.Images = slices.Concat(faint.Images[:15], digits.Images[15:])
	cases := []struct {
		name      string
		expected  Set
		format    string
		low, high float64
	}{
		{"0..1", digits, "%.4f", 0, 1},
		{"slight overshoot", digits, "%.7f", -1e-7, 1.0000001},
		{"-1..1", digits, "%.4f", -1, 1},
		{"standardized", digits, "%.4f", -0.4242, 2.8215},
		{"signed bytes", digits, "%.0f", -128, 127},
		{"16 bits", digits, "%.0f", 0, 65535},
		{"12 bits", digits, "%.0f", 0, 4095},
		{"4 bits", sixteenLevels, "%.0f", 0, 15},
		{"percent", sixLevels, "%.0f", 0, 100},
		{"light background", digits, "%.0f", 255, 0},
		{"light background, standardized", digits, "%.4f", 0.4242, -2.8215},
		{"light background, 4 bits", sixteenLevels, "%.0f", 15, 0},
		{"gray background", sixLevels, "%.0f", 200, 30},
		{"many faint images", partlyFaint, "%.0f", 0, 255},
		{"three faint images", faint.Select([]int{0, 1, 2}), "%.0f", 0, 255},
		{"one faint image", faint.Select([]int{0}), "%.0f", 0, 255},
		{"one faint image in -1..1", faint.Select([]int{0}), "%.4f", -1, 1},
		{"several blocks", newDigits(t, 520), "%.4f", -0.4242, 2.8215},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			actual, err := decodeText("a.csv", formatRows(c.expected, "L,P", newScaledFormat(c.format, c.low, c.high)), ReadOptions{})
			assertSet(t, actual, err, c.expected)
		})
	}
}

func TestReferenceScalesTestFileAsTrainingFile(t *testing.T) {
	digits := newDigits(t, 20)
	standardize := newScaledFormat("%.4f", -0.4242, 2.8215)
	train, err := decodeText("train.csv", formatRows(digits, "L,P", standardize), ReadOptions{})
	assertSet(t, train, err, digits)

	dimmed := mapPixels(digits, func(pixel byte) byte { return min(pixel, 200) })
	cases := []struct {
		name        string
		formatPixel func(byte) string
	}{
		{"same range", standardize},
		{"0..1", newScaledFormat("%.4f", 0, 1)},
		{"0..255", formatInteger},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			test, err := decodeText("test.csv", formatRows(dimmed, "L,P", c.formatPixel), ReadOptions{Reference: train.Profile()})
			assertSet(t, test, err, dimmed)
		})
	}
}

func TestReferenceSettlesAmbiguousBackground(t *testing.T) {
	// The borders are darker than mid-gray in one file and lighter in the other, and too uneven to be flattened.
	addGradient := func(offset int) func([]byte) {
		return func(image []byte) {
			for i := range image {
				image[i] = byte(offset+i/4) - image[i]/16
			}
		}
	}
	digits := newDigits(t, 20)
	train := mapImages(digits, addGradient(25))
	expected := mapImages(digits, addGradient(35))
	text := kaggleHeader + formatRows(expected, "L,P", formatInteger)
	actual, err := decodeText("test.csv", text, ReadOptions{Reference: train.Profile()})
	assertSet(t, actual, err, expected)
}

func TestKeepBackgroundReadsBytesAsStored(t *testing.T) {
	digits := newDigits(t, 20)
	cases := []struct {
		name   string
		stored Set
	}{
		{"light background", mapPixels(digits, func(pixel byte) byte { return 255 - pixel })},
		{"4 bits", mapPixels(digits, func(pixel byte) byte { return pixel / 16 })},
		{"transposed", mapImages(digits, transpose)},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			actual, err := decodeText("a.csv", formatRows(c.stored, "L,P", formatInteger), ReadOptions{KeepBackground: true})
			assertSet(t, actual, err, c.stored)
		})
	}
}

// newBars returns images that are not digits: each is one horizontal or vertical bar.
func newBars(count int) Set {
	rng := rand.New(rand.NewPCG(1, 2))
	var set Set
	for i := range count {
		image := make([]byte, Pixels)
		row := 2 + rng.IntN(Side-4)
		for column := range Side {
			image[row*Side+column] = 255
		}
		if i%2 == 1 {
			transpose(image)
		}
		set.Images = append(set.Images, image)
		set.Labels = append(set.Labels, i%2)
	}
	return set
}

func TestOrientation(t *testing.T) {
	digits := newDigits(t, 60)
	bars := newBars(60)
	zeros := newDigits(t, 300)
	var zeroIndices []int
	for i, label := range zeros.Labels {
		if label == 0 {
			zeroIndices = append(zeroIndices, i)
		}
	}
	zeros = zeros.Select(zeroIndices)
	emnist := digits
	emnist.Transposed = true
	twoDigits := digits.Select([]int{0, 1})

	cases := []struct {
		name, fileName string
		expected       Set
		isTransposed   bool
		options        ReadOptions
	}{
		{"EMNIST digits", "emnist-digits-test.csv", digits, true, ReadOptions{}},
		{"EMNIST, not digits", "emnist-letters-test.csv", bars, true, ReadOptions{}},
		{"upright despite the name", "emnist-upright.csv", digits, false, ReadOptions{}},
		{"upright despite the name, for a network", "emnist-upright.csv", twoDigits, false, ReadOptions{Reference: DigitsProfile}},
		{"transposed digits", "a.csv", digits, true, ReadOptions{}},
		{"transposed digits, for a network", "a.csv", digits, true, ReadOptions{Reference: DigitsProfile}},
		{"one nearly symmetric class", "a.csv", zeros, false, ReadOptions{Reference: DigitsProfile}},
		{"not digits", "a.csv", bars, false, ReadOptions{}},
		{"stored as the training file", "a.csv", twoDigits, true, ReadOptions{Reference: emnist.Profile()}},
		{"upright, unlike the training file", "a.csv", twoDigits, false, ReadOptions{Reference: emnist.Profile()}},
		{"forced", "a.csv", bars, true, ReadOptions{Transpose: new(true)}},
		{"forbidden", "emnist-letters-test.csv", bars, false, ReadOptions{Transpose: new(false)}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			stored := c.expected
			if c.isTransposed {
				stored = mapImages(stored, transpose)
			}
			actual, err := decodeText(c.fileName, kaggleHeader+formatRows(stored, "L,P", formatInteger), c.options)
			assertSet(t, actual, err, c.expected)
		})
	}
}

func FuzzProfile(f *testing.F) {
	f.Add(string(newDigits(f, 2).Profile()))
	f.Add("0 255 true AAAA")
	digits := newDigits(f, 1)
	text := formatRows(digits, "L,P", formatInteger)
	f.Fuzz(func(t *testing.T, reference string) {
		set, err := decodeText("a.csv", text, ReadOptions{Reference: Profile(reference)})
		if err == nil && slices.Max(set.Images[0]) < 100 {
			t.Errorf("with profile %q, the maximum pixel is %d, expected at least 100", reference, slices.Max(set.Images[0]))
		}
	})
}

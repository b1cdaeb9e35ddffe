package picture

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"
)

// newRandomRaster returns runs of equal pixels, in a raster of a random size.
func newRandomRaster(random *rand.Rand) raster {
	r := newRaster(1+random.IntN(40), 1+random.IntN(40))
	var value byte
	for i := range r.pixels {
		if random.IntN(6) == 0 {
			value = byte(random.IntN(256))
		}
		r.pixels[i] = value
	}
	return r
}

func TestRasterOperationsMatchTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		r := newRandomRaster(random)
		size := 1 + random.IntN(12)
		getRegion := func(region image.Rectangle) []byte { return r.crop(region.Intersect(r.bounds())).pixels }
		getWindow := func(x, y int) []byte { return getRegion(image.Rect(x, y, x+1, y+1).Inset(1 - size)) }
		getBlockMean := func(x, y int) byte {
			block := getRegion(image.Rect(x*size, y*size, (x+1)*size, (y+1)*size))
			sum := 0
			for _, value := range block {
				sum += int(value)
			}
			return byte(sum / len(block))
		}
		cases := []struct {
			name        string
			actual      raster
			getExpected func(x, y int) byte
		}{
			{"transpose", r.transpose(), func(x, y int) byte { return r.row(x)[y] }},
			{"dilate", r.dilate(size - 1), func(x, y int) byte { return slices.Max(getWindow(x, y)) }},
			{"erode", r.erode(size - 1), func(x, y int) byte { return slices.Min(getWindow(x, y)) }},
			{"downsample", r.downsample(size), getBlockMean},
		}
		for _, c := range cases {
			for i, actual := range c.actual.pixels {
				expected := c.getExpected(i%c.actual.width, i/c.actual.width)
				if actual != expected {
					t.Fatalf("%s of %d×%d with size %d: pixel %d is %d, expected %d", c.name, r.width, r.height, size, i, actual, expected)
				}
			}
		}

		var expected histogram
		for _, value := range r.pixels {
			expected[value]++
		}
		actual := *r.computeHistogram()
		if actual != expected {
			t.Fatalf("histogram of %d×%d = %v, expected %v", r.width, r.height, actual, expected)
		}
	}
}

func TestDownsampleOfATallBlockDoesNotOverflow(t *testing.T) {
	white := newRaster(300, 300).invert()
	actual := white.downsample(300).pixels
	if !slices.Equal(actual, []byte{255}) {
		t.Errorf("the mean of 300×300 white pixels is %v, expected [255]", actual)
	}
}

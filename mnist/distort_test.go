package mnist

import (
	"bytes"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"digitnet/matrix"
)

// newVerticalBars returns copies of one upright stroke, all with the same label.
func newVerticalBars(count, label int) (Set, []int) {
	image := make([]byte, Pixels)
	for y := 4; y < 24; y++ {
		copy(image[y*Side+13:], []byte{255, 255, 255})
	}
	var set Set
	var indices []int
	for i := range count {
		set.Images = append(set.Images, image)
		set.Labels = append(set.Labels, label)
		indices = append(indices, i)
	}
	return set, indices
}

func TestDistortionDependsOnSeedEpochAndIndexAlone(t *testing.T) {
	set, _ := newVerticalBars(3, 1)
	getLastImage := func(seed uint64, epoch int, indices ...int) matrix.Matrix {
		X := Distorted{Set: set, Seed: seed, RegionalForms: true}.Batch(indices, epoch)
		return X.ColRange(len(indices)-1, len(indices))
	}
	cases := []struct {
		name         string
		image        matrix.Matrix
		expectedSame bool
	}{
		{"another batch", getLastImage(1, 0, 2, 0, 1), true},
		{"another seed", getLastImage(2, 0, 1), false},
		{"another epoch", getLastImage(1, 1, 1), false},
		{"another index", getLastImage(1, 0, 2), false},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			same := c.image.EqualApprox(getLastImage(1, 0, 1), 0)
			if same != c.expectedSame {
				t.Errorf("same image = %v, expected %v", same, c.expectedSame)
			}
		})
	}
}

func TestWarpInterpolates(t *testing.T) {
	var g grid // shows what lies one and a half pixels to the right
	for i := range gridSize {
		for j := range gridSize {
			g[i][j] = newFixedPoint(float64(padding+j*gridSpacing)+1.5, float64(padding+i*gridSpacing))
		}
	}
	image := make([]byte, Pixels)
	image[27*Side+9] = 200
	expected := make([]byte, Pixels)
	expected[27*Side+7] = 100
	expected[27*Side+8] = 100

	var padded paddedImage
	padded.load(image)
	actual := make([]byte, Pixels)
	padded.warp(actual, &g, contrast{gain: 256})
	if !bytes.Equal(actual, expected) {
		t.Errorf("the last row is %v, expected %v and no other pixel", actual[27*Side:], expected[27*Side:])
	}
}

func TestDistortionsWeaken(t *testing.T) {
	set, indices := newVerticalBars(200, 1)
	measureChange := func(epoch int) float64 {
		X := Distorted{Set: set, Seed: 1, Epochs: 10}.Batch(indices, epoch).Clone()
		return X.Sub(X, set.Batch(indices, 0)).Dot(X)
	}
	first := measureChange(0)
	last := measureChange(9)
	if last <= 0 || last > 0.7*first {
		t.Errorf("the images change by %v in the last epoch, expected above 0 and under 70%% of the first's %v", last, first)
	}
}

func TestUpstrokeLiesLeftOfTheStemsTop(t *testing.T) {
	set, _ := newVerticalBars(1, 1)
	original := bytes.Clone(set.Images[0])
	random := rand.New(rand.NewPCG(1, 1))
	changedCount := 0
	for range 500 {
		image := drawRegionalForm(set.Images[0], 1, 1, random)
		if bytes.Equal(image, original) {
			continue
		}
		changedCount++
		upperX := real(findCenterOfMass(image[:13*Side]))
		stemX := float64(bytes.LastIndexByte(image[17*Side:][:Side], 255) - 1)
		if upperX >= stemX {
			t.Fatalf("the upper half is centered at x = %.1f, expected left of the stem at %.1f", upperX, stemX)
		}
		if cmplx.Abs(findCenterOfMass(image)-(14+14i)) > 0.75 {
			t.Fatalf("the center of mass is %.1f, expected (14, 14)", findCenterOfMass(image))
		}
	}
	expectedCount := int(500 * regionalForms[1].probability)
	if changedCount < expectedCount*2/3 || changedCount > expectedCount*4/3 {
		t.Errorf("%d of 500 images changed, expected about %d", changedCount, expectedCount)
	}
	if !bytes.Equal(set.Images[0], original) {
		t.Error("the set's own image was overwritten")
	}
}

func TestRegionalFormsAcceptAnyImage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, form := range regionalForms {
		for index := range Pixels {
			image := make([]byte, Pixels)
			image[index] = 255
			form.draw(image, random)
			if len(centerByMass(image)) != Pixels {
				t.Fatalf("a dot at pixel %d gave an image of another size", index)
			}
		}
	}
}

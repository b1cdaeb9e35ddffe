package picture

import (
	"bytes"
	"fmt"
	"image"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"digitnet/mnist"
)

var loadEmbeddedTestSet = sync.OnceValue(func() mnist.Set {
	_, test, err := mnist.Embedded()
	if err != nil {
		panic(err)
	}
	return test
})

func newGrayImage(r raster) *image.Gray {
	return &image.Gray{Pix: r.pixels, Stride: r.width, Rect: r.bounds()}
}

// generateObjects returns textured rectangles on black, like Fashion-MNIST's images.
func generateObjects(count int) mnist.Set {
	random := rand.New(rand.NewPCG(1, 2))
	var set mnist.Set
	for i := range count {
		object := newRaster(mnist.Side, mnist.Side)
		for y := range mnist.Side {
			for x := 3 + i%2; x < 25; x++ {
				object.row(y)[x] = byte(100 + 4*y + random.IntN(8))
			}
		}
		set.Images = append(set.Images, object.pixels)
		set.Labels = append(set.Labels, i%2)
	}
	return set
}

// encodeSet returns a PNG for each image of set, keyed by "label/index.png".
func encodeSet(t testing.TB, set mnist.Set, transform func(raster) raster) map[string][]byte {
	files := make(map[string][]byte)
	for i, pixels := range set.Images {
		name := fmt.Sprintf("%d/%05d.png", set.Labels[i], i)
		files[name] = encodePNG(t, newGrayImage(transform(raster{mnist.Side, mnist.Side, pixels})))
	}
	return files
}

func keepUnchanged(r raster) raster { return r }

func TestInferPreparation(t *testing.T) {
	digits, _ := loadEmbeddedTestSet().Split(100)
	var shifted mnist.Set
	for _, pixels := range digits.Images {
		shifted.Images = append(shifted.Images, slices.Concat(pixels[2:], pixels[:2]))
	}
	cases := []struct {
		name     string
		set      mnist.Set
		expected Preparation
	}{
		{"MNIST", digits, Handwriting},
		{"uncentered digits", shifted, Passthrough},
		{"objects", generateObjects(20), Resize},
	}
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			actual := InferPreparation(test.set)
			if actual != test.expected {
				t.Errorf("preparation is %q, expected %q", actual, test.expected)
			}
		})
	}
}

func TestLoadPreservesInputSizedPictures(t *testing.T) {
	digits, _ := loadEmbeddedTestSet().Split(50)
	cases := []struct {
		name        string
		set         mnist.Set
		transform   func(raster) raster
		preparation *Preparation
	}{
		{"digits", digits, keepUnchanged, nil},
		{"digits for a handwriting model", digits, keepUnchanged, new(Handwriting)},
		{"inverted digits", digits, raster.invert, nil},
		{"objects", generateObjects(20), keepUnchanged, nil},
		{"objects for an unknown model", generateObjects(20), keepUnchanged, new(Passthrough)},
	}
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			dataset, err := Load(writeFiles(t, encodeSet(t, test.set, test.transform)), test.preparation)
			if err != nil || dataset.Train.Len() != test.set.Len() {
				t.Fatalf("loaded %d images with error %v, expected %d", dataset.Train.Len(), err, test.set.Len())
			}
			for i, pixels := range dataset.Train.Images {
				index := slices.IndexFunc(test.set.Images, func(original []byte) bool { return bytes.Equal(original, pixels) })
				if index < 0 || dataset.Train.Labels[i] != test.set.Labels[index] {
					t.Errorf("%s: pixels or label changed, expected the original's", dataset.Train.Locate(i))
				}
			}
		})
	}
}

func TestLoadResizesLargeObjects(t *testing.T) {
	files := encodeSet(t, generateObjects(6), func(r raster) raster { return r.resize(140, 140) })
	dataset, err := Load(writeFiles(t, files), nil)
	if err != nil || dataset.Preparation != Resize || dataset.Train.Len() != 6 {
		t.Errorf("loaded %d images as %q with error %v, expected 6 as %q", dataset.Train.Len(), dataset.Preparation, err, Resize)
	}
}

func TestLoadPhotos(t *testing.T) {
	encodeDigit := func(digit string) []byte {
		return encodePNG(t, newCanvas(200, 150, cream).drawText(digit, 20, 30, 90).addShading())
	}
	directory := writeFiles(t, map[string][]byte{
		"training/seven/a.png":        encodeDigit("7"),
		"training/seven/no-extension": encodeDigit("7"),
		"training/seven/.hidden.png":  encodeDigit("1"),
		"training/seven/notes.txt":    []byte("not a picture"),
		"training/seven/damaged.png":  encodeDigit("7")[:80],
		"training/zero/nested/a.png":  encodeDigit("0"),
		"testing/zero/a.png":          encodeDigit("0"),
	})
	dataset, err := Load(directory, nil)
	if err != nil {
		t.Fatal(err)
	}
	actual := fmt.Sprintf("%q %v %v %v", dataset.Preparation, dataset.Train.ClassNames, dataset.Train.Labels, dataset.Test.Labels)
	const expected = `"" [seven zero] [0 0 1] [1]`
	if actual != expected {
		t.Errorf("preparation, class names and labels are %s, expected %s", actual, expected)
	}
	warnings := strings.Join(dataset.Warnings, "\n")
	if !strings.Contains(warnings, "damaged.png: the picture is cut off") || !strings.Contains(warnings, "left out 1 of 4") {
		t.Errorf("warnings are %q, expected the damaged file and the count", warnings)
	}
	test, _, err := LoadTest(directory, Handwriting)
	if err != nil || test.Len() != 1 {
		t.Errorf("LoadTest returned %d images with error %v, expected 1", test.Len(), err)
	}
	_, err = Load(filepath.Join(directory, "testing", "zero"), nil)
	if err == nil || !strings.Contains(err.Error(), "each class needs a subdirectory") {
		t.Errorf("a directory without classes has error %v, expected %v", err, errNoClasses)
	}
}

func TestMemorySemaphore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const capacity = 1000
		semaphore := newMemorySemaphore(capacity)
		start := time.Now()
		var workers sync.WaitGroup
		for _, size := range []int64{600, 600, 600, 2 * capacity} {
			workers.Go(func() {
				semaphore.acquire(size)
				time.Sleep(time.Second)
				semaphore.release(size)
			})
		}
		workers.Wait()
		if time.Since(start) != 4*time.Second {
			t.Errorf("4 mutually exclusive tasks of 1s took %v, expected 4s", time.Since(start))
		}
	})
}

// BenchmarkLoad loads a directory of 10,000 28×28 PNGs.
func BenchmarkLoad(b *testing.B) {
	directory := writeFiles(b, encodeSet(b, loadEmbeddedTestSet(), keepUnchanged))
	for b.Loop() {
		_, err := Load(directory, nil)
		if err != nil {
			b.Fatal(err)
		}
	}
}

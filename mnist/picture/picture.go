// Package picture converts photos and drawings to 28×28 images like MNIST's.
//
// MNIST's digits are light on black, have thick strokes, fit a 20×20 box and are
// centered by their center of mass. A photo that is only resized has none of
// these properties, so it goes through the standard document analysis pipeline:
//
//  1. decoding, grayscale conversion and EXIF orientation (decode.go, gray.go, exif.go)
//  2. background estimation (background.go) and ruling removal (ruling.go)
//  3. thresholding and connected components (components.go)
//  4. line grouping (lines.go), without frames, borders and texture (artifacts.go)
//  5. character segmentation (merge.go, split.go, punctuation.go)
//  6. normalization (normalize.go)
//
// layout.go runs steps 2 to 6. A [Preparation] selects between this pipeline and plain resizing.
package picture

import (
	"errors"
	"image"
	"io"
	"io/fs"
	"os"
)

var (
	// ErrNoDigit is the error for a blank picture.
	ErrNoDigit = errors.New("no digit found")
	// ErrNotPicture is the error for a file in no known picture format.
	ErrNotPicture = errors.New("not a PNG, JPEG or GIF picture")
)

// Digits returns the digits in a picture in reading order, each as the 784
// bytes of a 28×28 image.
func Digits(img image.Image) ([][]byte, error) {
	page, err := Prepare(img, Handwriting)
	return page.Images(), err
}

// Prepare returns the page in a decoded picture.
func Prepare(img image.Image, preparation Preparation) (Page, error) {
	return preparation.apply(img, upright)
}

// Read decodes a PNG, JPEG or GIF, and returns its page.
func Read(input io.Reader, preparation Preparation) (Page, error) {
	return readWithinBudget(input, preparation, newMemorySemaphore(MemoryBudget))
}

// ReadFile is [Read] for a file or a named pipe. Its errors do not include path.
func ReadFile(path string, preparation Preparation) (Page, error) {
	return readFileWithinBudget(path, preparation, newMemorySemaphore(MemoryBudget))
}

func readFileWithinBudget(path string, preparation Preparation, budget *memorySemaphore) (Page, error) {
	file, err := os.Open(path)
	if err != nil {
		return Page{}, stripPath(err)
	}
	defer file.Close()
	page, err := readWithinBudget(file, preparation, budget)
	return page, stripPath(err)
}

func readWithinBudget(input io.Reader, preparation Preparation, budget *memorySemaphore) (Page, error) {
	encoded, err := readHeader(input)
	if err != nil {
		return Page{}, err
	}
	size := encoded.estimateMemory()
	budget.acquire(size)
	defer budget.release(size)
	img, orientation, err := encoded.decode()
	if err != nil {
		return Page{}, err
	}
	return preparation.apply(img, orientation)
}

// stripPath returns the cause of a file system error, without the operation and path.
func stripPath(err error) error {
	pathErr, found := errors.AsType[*fs.PathError](err)
	if found {
		return pathErr.Err
	}
	return err
}

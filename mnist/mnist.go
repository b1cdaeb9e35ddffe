// Package mnist supplies 28×28 grayscale images with their labels: the MNIST
// digits, which are built in, and any IDX or CSV file of the same kind.
//
// An image is 784 bytes in row-major order, with 0 for the background and 255
// for full foreground. A [Set] keeps them as bytes until [Set.Batch] converts
// some of them to a matrix, with one image in each column. [Distorted] augments
// a Set with random distortions that differ in each epoch.
//
// MNIST is by Yann LeCun, Corinna Cortes and Christopher Burges, under
// CC BY-SA 3.0. See data/README.md.
package mnist

import (
	"embed"
	"errors"
	"io"
	"sync"
)

// The size of an image.
const (
	Side   = 28
	Pixels = Side * Side
)

// The limits on the images and the distinct labels in one file.
const (
	MaxImages  = 1_000_000
	MaxClasses = 1000
)

//go:embed data/*.gz
var embeddedFiles embed.FS

// Embedded returns MNIST's 60,000 training images and 10,000 test images.
func Embedded() (train, test Set, err error) {
	var testErr error
	var group sync.WaitGroup
	group.Go(func() { test, testErr = readEmbeddedSet("t10k", MaxImages) })
	train, err = readEmbeddedSet("train", MaxImages)
	group.Wait()
	return train, test, errors.Join(err, testErr)
}

// readEmbeddedSet reads at most maxCount images of the split "train" or "t10k".
func readEmbeddedSet(split string, maxCount int) (Set, error) {
	imageInput, err := openEmbeddedFile(split + "-images-idx3-ubyte.gz")
	if err != nil {
		return Set{}, err
	}
	images, err := readIDXImages(imageInput, maxCount)
	if err != nil {
		return Set{}, err
	}
	labelInput, err := openEmbeddedFile(split + "-labels-idx1-ubyte.gz")
	if err != nil {
		return Set{}, err
	}
	labels, err := readIDXLabels(labelInput)
	if err != nil {
		return Set{}, err
	}
	return Set{Images: images, Labels: labels[:len(images)]}, nil
}

// openEmbeddedFile returns a file's decompressed content. An embedded file needs no Close.
func openEmbeddedFile(name string) (io.Reader, error) {
	file, err := embeddedFiles.Open("data/" + name)
	if err != nil {
		return nil, err
	}
	return decompress(file)
}

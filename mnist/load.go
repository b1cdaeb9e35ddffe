package mnist

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// ReadOptions control how a file's pixels are interpreted. The zero value detects everything.
type ReadOptions struct {
	// Transpose states whether images are stored column by column. Nil detects it.
	Transpose *bool
	// KeepBackground is for a network that learned its data as stored: a light
	// background is not inverted, and a narrow range of bytes is not stretched.
	KeepBackground bool
	// Reference describes the training data, if the file is read for an existing network.
	Reference Profile
}

// Load reads a directory of IDX files, an IDX file of images with its labels
// beside it, or a CSV file. Any of the files may be gzipped. Only a directory
// can give a test set: for a single file, test is empty.
func Load(path string, options ReadOptions) (train, test Set, err error) {
	if !isDirectory(path) {
		train, err = loadLabeledFile(path, options)
		return train, Set{}, err
	}
	trainPath, err := findImageFile(path, trainImagesPattern, "train")
	if err != nil {
		return Set{}, Set{}, err
	}
	train, err = loadLabeledFile(trainPath, options)
	if err != nil {
		return Set{}, Set{}, err
	}
	testPath, err := findImageFile(path, testImagesPattern, "t10k")
	if err != nil && !errors.Is(err, errNoImages) {
		return Set{}, Set{}, err
	}
	if testPath == "" || !isSameDataset(trainPath, testPath) {
		return train, Set{}, nil
	}
	// The two splits of one data set are stored alike.
	options.Transpose = new(train.Transposed)
	options.Reference = train.Profile()
	test, err = loadLabeledFile(testPath, options)
	return train, test, err
}

// LoadTest is like [Load], but from a directory it reads the test set alone.
func LoadTest(path string, options ReadOptions) (Set, error) {
	if !isDirectory(path) {
		return loadLabeledFile(path, options)
	}
	testPath, err := findImageFile(path, testImagesPattern, "t10k")
	if err != nil {
		return Set{}, err
	}
	return loadLabeledFile(testPath, options)
}

// LoadImages reads the images in an IDX or CSV file, and ignores any labels.
func LoadImages(path string, options ReadOptions) (Set, error) {
	return loadFile(path, &decoder{ReadOptions: options})
}

// ReadImages is like [LoadImages] for a stream, which errors call name.
func ReadImages(input io.Reader, name string, options ReadOptions) (Set, error) {
	d := decoder{ReadOptions: options}
	return d.decode(input, name)
}

func loadLabeledFile(path string, options ReadOptions) (Set, error) {
	return loadFile(path, &decoder{ReadOptions: options, needsLabels: true})
}

func loadFile(path string, d *decoder) (Set, error) {
	file, err := os.Open(path)
	if err != nil {
		return Set{}, wrapPathError(path, err)
	}
	defer file.Close()
	if hasTooManyRows(file) {
		return Set{}, fmt.Errorf("%s: has more than %d images, which is the limit", path, MaxImages)
	}
	return d.decode(file, path)
}

// loadLabels reads an IDX file of labels.
func loadLabels(path string) ([]int, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	input, err := decompress(file)
	if err != nil {
		return nil, err
	}
	return readIDXLabels(input)
}

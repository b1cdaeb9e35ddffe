package mnist

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// These patterns match names from normalizeName.
var (
	trainImagesPattern = regexp.MustCompile(`train-(images|idx3).*`)
	testImagesPattern  = regexp.MustCompile(`(t10k|test)-(images|idx3).*`)
)

var errNoImages = errors.New("found no IDX images")

// normalizeName returns a file's base name without the differences between its distributions.
func normalizeName(path string) string {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".gz")
	return strings.NewReplacer(".", "-", "_", "-").Replace(name)
}

// isSameDataset reports whether two files' names are equal up to the split, as
// emnist-letters-train-images and emnist-letters-test-images are.
func isSameDataset(trainPath, testPath string) bool {
	trainPrefix := trainImagesPattern.ReplaceAllString(normalizeName(trainPath), "")
	testPrefix := testImagesPattern.ReplaceAllString(normalizeName(testPath), "")
	return trainPrefix == testPrefix
}

// findImageFile returns the one file in directory whose name matches pattern.
// Its error gives the usual name, which begins with split.
func findImageFile(directory string, pattern *regexp.Regexp, split string) (string, error) {
	match := ""
	for _, path := range listFiles(directory) {
		if !pattern.MatchString(normalizeName(path)) {
			continue
		}
		if match == "" {
			match = path
		}
		if normalizeName(path) != normalizeName(match) {
			return "", fmt.Errorf("%s: holds several data sets, such as %s and %s: name one file", directory, filepath.Base(match), filepath.Base(path))
		}
	}
	if match == "" {
		return "", fmt.Errorf("%s: %w with a name like %s-images-idx3-ubyte; to read a CSV, name the file itself", directory, errNoImages, split)
	}
	return match, nil
}

// findLabelFile returns the file of labels that belongs to an IDX file of images.
func findLabelFile(imagePath string) (string, error) {
	imageName := normalizeName(imagePath)
	labelName := strings.NewReplacer("images", "labels", "idx3", "idx1").Replace(imageName)
	suffix, isNamedX := strings.CutPrefix(labelName, "x-")
	labelNames := []string{labelName, strings.Replace(labelName, "idx1-ubyte", "idx2-int", 1)} // MNIST, QMNIST
	if isNamedX {
		labelNames = append(labelNames, "y-"+suffix) // Kannada-MNIST
	}

	directory := filepath.Dir(imagePath)
	if normalizeName(directory) == imageName { // each file has its own directory
		directory = filepath.Join(directory, "..")
	}
	for _, path := range listFiles(directory) {
		name := normalizeName(path)
		if name != imageName && slices.Contains(labelNames, name) {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s: found no labels beside it: train-images-idx3-ubyte, for example, needs train-labels-idx1-ubyte", imagePath)
}

// listFiles returns the paths of the visible files in directory. A subdirectory
// stands for a file of the same name inside it, which is how Kaggle's archive unpacks.
func listFiles(directory string) []string {
	var paths []string
	entries, _ := os.ReadDir(directory) // the caller reports that it found no file
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(directory, entry.Name())
		if !isDirectory(path) {
			paths = append(paths, path)
			continue
		}
		children, _ := os.ReadDir(path)
		for _, child := range children {
			if normalizeName(child.Name()) == normalizeName(path) {
				paths = append(paths, filepath.Join(path, child.Name()))
			}
		}
	}
	return paths
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

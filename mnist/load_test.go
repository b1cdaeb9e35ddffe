package mnist

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func encodeQMNISTLabels(set Set) string {
	var data []byte
	for _, label := range set.Labels {
		data = binary.BigEndian.AppendUint32(data, uint32(label))
		data = append(data, bytes.Repeat([]byte{0, 0, 1, 1}, 7)...)
	}
	return encodeIDX(idxInt32, data, uint32(set.Len()), 8)
}

func TestLoadDirectory(t *testing.T) {
	expectedTrain := newDigits(t, recordsPerBlock+6)
	expectedTest := newDigits(t, 2)
	trainImages, trainLabels := encodeIDXPair(expectedTrain)
	testImages, testLabels := encodeIDXPair(expectedTest)
	invert := func(pixel byte) byte { return 255 - pixel }
	lightTrainImages, _ := encodeIDXPair(mapPixels(expectedTrain, invert))
	lightTestImages, _ := encodeIDXPair(mapPixels(expectedTest, invert))
	transposedTrainImages, _ := encodeIDXPair(mapImages(expectedTrain, transpose))
	transposedTestImages, _ := encodeIDXPair(mapImages(expectedTest, transpose))

	cases := []struct {
		name string
		tree fileTree
	}{
		{"gzipped, whatever the name", fileTree{
			"train-images-idx3-ubyte.gz": compress(trainImages), "train-labels-idx1-ubyte.gz": trainLabels,
			"t10k-images-idx3-ubyte": compress(testImages), "t10k-labels-idx1-ubyte": testLabels, "._train-images-idx3-ubyte": "",
		}},
		{"Kaggle", fileTree{
			"train-images-idx3-ubyte/train-images-idx3-ubyte": trainImages, "train-images.idx3-ubyte": trainImages,
			"train-labels-idx1-ubyte/train-labels.idx1-ubyte": trainLabels,
			"T10K-IMAGES.IDX3-UBYTE":                          testImages, "t10k-labels.idx1-ubyte": testLabels,
		}},
		{"QMNIST", fileTree{
			"qmnist-train-images-idx3-ubyte": trainImages, "qmnist-train-labels-idx2-int": encodeQMNISTLabels(expectedTrain),
			"qmnist-test-images-idx3-ubyte": testImages, "qmnist-test-labels-idx2-int": encodeQMNISTLabels(expectedTest),
		}},
		{"Kannada-MNIST", fileTree{
			"X_kannada_MNIST_train-idx3-ubyte": trainImages, "y_kannada_MNIST_train-idx1-ubyte": trainLabels,
			"X_kannada_MNIST_test-idx3-ubyte": testImages, "y_kannada_MNIST_test-idx1-ubyte": testLabels,
		}},
		{"EMNIST", fileTree{
			"emnist-digits-train-images-idx3-ubyte": transposedTrainImages, "emnist-digits-train-labels-idx1-ubyte": trainLabels,
			"emnist-digits-test-images-idx3-ubyte": transposedTestImages, "emnist-digits-test-labels-idx1-ubyte": testLabels,
		}},
		{"light background", fileTree{
			"train-images": lightTrainImages, "train-labels": trainLabels, "test-images": lightTestImages, "test-labels": testLabels,
		}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			train, test, err := Load(writeFiles(t, c.tree), ReadOptions{})
			assertSet(t, train, err, expectedTrain)
			assertSet(t, test, err, expectedTest)

			train, test, err = Load(train.Files[0], ReadOptions{})
			assertSet(t, train, err, expectedTrain)
			assertSet(t, test, err, Set{})
		})
	}
}

func TestLoadIgnoresTestImagesOfOtherDataset(t *testing.T) {
	images, labels := encodeIDXPair(newDigits(t, 2))
	directory := writeFiles(t, fileTree{"train-images": images, "train-labels": labels, "other-test-images": images, "other-test-labels": labels})
	_, test, err := Load(directory, ReadOptions{})
	assertSet(t, test, err, Set{})
}

func TestLoadRejectsBadFiles(t *testing.T) {
	const imageFile = "train-images-idx3-ubyte"
	const labelFile = "train-labels-idx1-ubyte"
	const maxAllocation = 4 << 20
	images, labels := encodeIDXPair(newDigits(t, 5))
	compressed := compress(images)
	corrupted := []byte(compressed)
	corrupted[len(corrupted)-6]++

	cases := []struct {
		name          string
		tree          fileTree
		expectedError string
	}{
		{"truncated", fileTree{imageFile: images[:len(images)-1]}, imageFile + ": the file is cut off after 4 of 5"},
		{"header alone", fileTree{imageFile: encodeIDX(idxUint8, nil, 999999, 28, 28)}, "cut off after 0 of 999999"},
		{"truncated gzip", fileTree{imageFile: compressed[:len(compressed)-1]}, "cut off at its end"},
		{"wrong checksum", fileTree{imageFile: string(corrupted)}, "invalid checksum"},
		{"trailing data", fileTree{imageFile: images + "\x00"}, "more data after"},
		{"wrong size", fileTree{imageFile: encodeIDX(idxUint8, nil, 1, 32, 32)}, "are 32×32, not 28×28"},
		{"too many images", fileTree{imageFile: encodeIDX(idxUint8, nil, 4e9, 28, 28)}, "the limit is"},
		{"labels as images", fileTree{imageFile: labels}, "holds labels, not images"},
		{"images as labels", fileTree{imageFile: images, labelFile: images}, "but labels are a vector"},
		{"empty", fileTree{imageFile: ""}, "file is empty"},
		{"no labels", fileTree{imageFile: images}, "no labels beside it"},
		{"too few labels", fileTree{imageFile: images, labelFile: encodeIDX(idxUint8, []byte{1, 2}, 2)}, "has 2 labels, but its file of images has 5"},
		{"HTML", fileTree{imageFile: images, labelFile: "\n<!DOCTYPE html>"}, labelFile + ": is an HTML page"},
		{"Git LFS", fileTree{imageFile: "version https://git-lfs.github.com/spec/v1\n"}, "git lfs pull"},
		{"npz", fileTree{imageFile: "PK\x03\x04" + strings.Repeat("\x00", 26) + "x_train.npy"}, "is a NumPy .npz archive"},
		{"zip", fileTree{imageFile: "PK\x03\x04" + strings.Repeat("\x00", 26) + "train.csv"}, "unzip it"},
		{"two data sets", fileTree{"a-" + imageFile: images, "b-" + imageFile: images}, "several data sets"},
		{"directory of CSV files", fileTree{"train.csv": ""}, "name the file itself"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			directory := writeFiles(t, c.tree)
			var err error
			allocated := measureAllocation(func() { _, _, err = Load(directory, ReadOptions{}) })
			assertError(t, err, directory)
			assertError(t, err, c.expectedError)
			if allocated > maxAllocation {
				t.Errorf("allocated %d bytes, expected at most %d", allocated, maxAllocation)
			}
		})
	}
}

// measureAllocation returns the bytes that run allocates, garbage included.
func measureAllocation(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestIDXRangeIsStretched(t *testing.T) {
	binarized := mapPixels(newDigits(t, 3), func(pixel byte) byte { return pixel / 128 })
	images, _ := encodeIDXPair(binarized)
	actual, err := LoadImages(filepath.Join(writeFiles(t, fileTree{"images": images}), "images"), ReadOptions{})
	expected := mapPixels(binarized, func(pixel byte) byte { return 255 * pixel })
	assertSet(t, actual, err, Set{Images: expected.Images})
}

func FuzzIDX(f *testing.F) {
	images, labels := encodeIDXPair(newDigits(f, 1))
	f.Add(images)
	f.Add(labels)
	f.Fuzz(func(t *testing.T, content string) {
		images, err := readIDXImages(strings.NewReader(content), MaxImages)
		if err == nil && string(slices.Concat(images...)) != content[16:] {
			t.Errorf("the %d images differ from the file's bytes", len(images))
		}
		labels, err := readIDXLabels(strings.NewReader(content))
		if err == nil && len(labels) != int(binary.BigEndian.Uint32([]byte(content[4:]))) {
			t.Errorf("read %d labels, expected the count in the header %q", len(labels), content[:8])
		}
	})
}

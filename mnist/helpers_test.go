package mnist

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// newDigits returns a private copy of the first count MNIST test images.
func newDigits(t testing.TB, count int) Set {
	t.Helper()
	set, err := readEmbeddedSet("t10k", count)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// mapImages returns a set with copies of the images, each modified by modify.
func mapImages(set Set, modify func(image []byte)) Set {
	set.Images = slices.Clone(set.Images)
	for i := range set.Images {
		set.Images[i] = slices.Clone(set.Images[i])
		modify(set.Images[i])
	}
	return set
}

func mapPixels(set Set, convert func(byte) byte) Set {
	return mapImages(set, func(image []byte) {
		for i, pixel := range image {
			image[i] = convert(pixel)
		}
	})
}

func encodeIDX(elementType byte, data []byte, shape ...uint32) string {
	content := []byte{0, 0, elementType, byte(len(shape))}
	for _, size := range shape {
		content = binary.BigEndian.AppendUint32(content, size)
	}
	return string(append(content, data...))
}

func encodeIDXPair(set Set) (images, labels string) {
	var labelBytes []byte
	for _, label := range set.Labels {
		labelBytes = append(labelBytes, byte(label))
	}
	count := uint32(set.Len())
	return encodeIDX(idxUint8, slices.Concat(set.Images...), count, Side, Side), encodeIDX(idxUint8, labelBytes, count)
}

func compress(content string) string {
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	writer.Write([]byte(content))
	writer.Close()
	return buffer.String()
}

// joinCells returns 784 cells separated by commas.
func joinCells(formatCell func(i int) string) string {
	cells := make([]string, Pixels)
	for i := range cells {
		cells[i] = formatCell(i)
	}
	return strings.Join(cells, ",")
}

// formatRows returns template once per image, with P replaced by the image's
// pixels, L by its label and N by its index.
func formatRows(set Set, template string, formatPixel func(byte) string) string {
	var text strings.Builder
	for index, image := range set.Images {
		pixels := joinCells(func(i int) string { return formatPixel(image[i]) })
		replacer := strings.NewReplacer("P", pixels, "L", strconv.Itoa(set.Labels[index]), "N", strconv.Itoa(index))
		text.WriteString(replacer.Replace(template) + "\n")
	}
	return text.String()
}

func formatInteger(pixel byte) string { return strconv.Itoa(int(pixel)) }

// newScaledFormat returns a format that maps pixels linearly to low..high.
func newScaledFormat(format string, low, high float64) func(byte) string {
	return func(pixel byte) string { return fmt.Sprintf(format, low+(high-low)*float64(pixel)/255) }
}

// fileTree maps relative paths to contents.
type fileTree map[string]string

// writeFiles writes tree to a temporary directory, and returns the directory.
func writeFiles(t *testing.T, tree fileTree) string {
	t.Helper()
	directory := t.TempDir()
	for name, content := range tree {
		path := filepath.Join(directory, name)
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if err != nil {
			t.Fatal(err)
		}
		err = os.WriteFile(path, []byte(content), 0o666)
		if err != nil {
			t.Fatal(err)
		}
	}
	return directory
}

// decodeText reads content as a labeled file of the given name.
func decodeText(name, content string, options ReadOptions) (Set, error) {
	d := decoder{ReadOptions: options, needsLabels: true}
	return d.decode(strings.NewReader(content), name)
}

func assertSet(t *testing.T, actual Set, err error, expected Set) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
	if actual.Len() != expected.Len() || !slices.Equal(actual.Labels, expected.Labels) {
		t.Fatalf("read %d images with labels %v, expected %d with %v", actual.Len(), actual.Labels, expected.Len(), expected.Labels)
	}
	for index, image := range expected.Images {
		for i, pixel := range image {
			if actual.Images[index][i] != pixel {
				t.Fatalf("image %d, pixel %d = %d, expected %d (%s)", index, i, actual.Images[index][i], pixel, actual.Description)
			}
		}
	}
}

func assertError(t *testing.T, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("error = %v, expected it to contain %q", err, expected)
	}
}

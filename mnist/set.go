package mnist

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"

	"digitnet/matrix"
	"digitnet/mnist/internal/intensity"
)

// A Set is a list of images and, if they are known, their labels.
type Set struct {
	Images     [][]byte
	Labels     []int
	ClassNames []string // the name of each label from 0; nil if the classes are integers
	IDs        []string // each image's cell in a CSV's id column; nil if there is none
	ImageFiles []string // each image's path, if each has its own file
	Raw        bool     // Batch gives pixels from 0 to 255, and not from 0 to 1

	Files       []string // the files that were read, the images first
	Description string   // how they were read: "42000 images, 10 classes from column …"
	Inverted    bool     // the file has a light background, and Images have a dark one
	Transposed  bool     // the file stores each image column by column

	pixelRange   intensity.Range // of the file's values
	positions    []int           // each image's position in Files[0], from 1
	positionUnit string          // "line" or "image"
}

// Len returns the number of images.
func (s Set) Len() int { return len(s.Images) }

// TargetLabels returns the labels.
func (s Set) TargetLabels() []int { return s.Labels }

// IsAugmented returns false: the images are the same in every epoch.
func (s Set) IsAugmented() bool { return false }

// Batch returns the images at the given indices, one to a column. If one of
// them is not 784 bytes, it returns an empty matrix, which no network accepts.
func (s Set) Batch(indices []int, epoch int) matrix.Matrix {
	return s.toMatrix(gather(s.Images, indices))
}

// toMatrix returns a matrix whose columns are images, scaled as s.Raw specifies.
func (s Set) toMatrix(images [][]byte) matrix.Matrix {
	if slices.ContainsFunc(images, hasWrongSize) {
		return matrix.Matrix{}
	}
	if s.Raw {
		return matrix.FromBytes(images, 1)
	}
	return matrix.FromBytes(images, 255)
}

func hasWrongSize(image []byte) bool { return len(image) != Pixels }

// gather returns the elements at the given indices, or nil if there are no elements.
func gather[T any](elements []T, indices []int) []T {
	if len(elements) == 0 {
		return nil
	}
	gathered := make([]T, len(indices))
	for i, index := range indices {
		gathered[i] = elements[index]
	}
	return gathered
}

// Select returns the subset at the given indices. It shares its pixels with s.
func (s Set) Select(indices []int) Set {
	s.Images = gather(s.Images, indices)
	s.Labels = gather(s.Labels, indices)
	s.IDs = gather(s.IDs, indices)
	s.ImageFiles = gather(s.ImageFiles, indices)
	s.positions = gather(s.positions, indices)
	return s
}

// Split returns count images chosen at random, and the rest. It makes the same
// choice every time.
func (s Set) Split(count int) (chosen, rest Set) {
	order := rand.New(rand.NewPCG(0, 0)).Perm(s.Len())
	count = min(count, s.Len())
	return s.Select(order[:count]), s.Select(order[count:])
}

// Locate returns the source of the image at index, such as "train.csv: line 5".
// The result is the same in a subset made by [Set.Select] or [Set.Split].
func (s Set) Locate(index int) string {
	if index < len(s.ImageFiles) {
		return s.ImageFiles[index]
	}
	if index < len(s.positions) && len(s.Files) > 0 {
		return fmt.Sprintf("%s: %s %d", s.Files[0], s.positionUnit, s.positions[index])
	}
	return fmt.Sprintf("image %d", index+1)
}

// Classes returns the distinct labels, sorted.
func (s Set) Classes() []int {
	return slices.Sorted(maps.Keys(s.countLabels()))
}

func (s Set) countLabels() map[int]int {
	counts := make(map[int]int)
	for _, label := range s.Labels {
		counts[label]++
	}
	return counts
}

// Chance returns the accuracy of always predicting the most common label.
func (s Set) Chance() float64 {
	maxCount := 0
	for _, count := range s.countLabels() {
		maxCount = max(maxCount, count)
	}
	return float64(maxCount) / float64(s.Len())
}

// FormatLabel returns the class name of label, or its decimal form if s has no class names.
func (s Set) FormatLabel(label int) string {
	if label >= 0 && label < len(s.ClassNames) {
		return s.ClassNames[label]
	}
	return strconv.Itoa(label)
}

// EncodeClassNames converts each image's class name to a label. If all names
// are integers, those are the labels and classNames is nil. Otherwise
// classNames holds the distinct names, sorted, and labels index it.
func EncodeClassNames(names []string) (labels []int, classNames []string) {
	labels = make([]int, len(names))
	allIntegers := true
	for i, name := range names {
		label, err := strconv.ParseInt(name, 10, 32)
		if err != nil {
			allIntegers = false
			break
		}
		labels[i] = int(label)
	}
	if allIntegers {
		return labels, nil
	}
	classNames = slices.Clone(slices.Compact(slices.Sorted(slices.Values(names))))
	for i, name := range names {
		labels[i], _ = slices.BinarySearch(classNames, name)
	}
	return labels, classNames
}

// Relabel returns s with its labels renumbered to index classNames, which are
// those of a model or a training set. Nil classNames stand for integer classes.
func (s Set) Relabel(classNames []string) (Set, error) {
	if s.Labels == nil || slices.Equal(s.ClassNames, classNames) {
		s.ClassNames = classNames
		return s, nil
	}
	labels := make([]int, len(s.Labels))
	for i, label := range s.Labels {
		name := s.FormatLabel(label)
		if len(classNames) == 0 {
			integer, err := strconv.Atoi(name)
			if err != nil {
				return Set{}, fmt.Errorf("%s: the label is %.30q, but the network's classes are integers", s.Locate(i), name)
			}
			labels[i] = integer
			continue
		}
		labels[i] = slices.Index(classNames, name)
		if labels[i] < 0 {
			return Set{}, fmt.Errorf("%s: the label %.30q is not one of the network's %d classes", s.Locate(i), name, len(classNames))
		}
	}
	s.Labels = labels
	s.ClassNames = classNames
	return s, nil
}

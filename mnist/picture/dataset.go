package picture

import (
	"fmt"
	"path/filepath"
	"slices"

	"digitnet/mnist"
)

const (
	directorySampleSize    = 40  // pictures that inferFromFiles reads
	minHandwritingFraction = 0.7 // of the sample, with characters and no warnings

)

// A Dataset is the content of a directory with a subdirectory for each class.
type Dataset struct {
	Train, Test mnist.Set   // Test is empty unless the directory has "train" and "test" in it
	Preparation Preparation // for the pictures of a model trained on Train
	Warnings    []string    // each starts with a path: unreadable pictures, then their count
}

// Load reads a directory that has a subdirectory of pictures for each class, or
// "train" and "test" subdirectories that do. It prepares the pictures as
// preparation specifies, or infers the method from them if preparation is nil.
// An unreadable picture is omitted, with a warning.
func Load(directory string, preparation *Preparation) (Dataset, error) {
	trainDirectory, testDirectory, err := splitDirectories(directory)
	if err != nil {
		return Dataset{}, err
	}
	dataset, err := loadClasses(trainDirectory, preparation)
	if err != nil || testDirectory == "" {
		return dataset, err
	}
	test, err := loadClasses(testDirectory, &dataset.Preparation)
	dataset.Warnings = append(dataset.Warnings, test.Warnings...)
	if err != nil {
		return dataset, err
	}
	dataset.Test, err = test.Train.Relabel(dataset.Train.ClassNames)
	return dataset, err
}

// LoadTest reads the "test" subdirectory of directory if it has one, and otherwise
// directory itself, as [Load] does.
func LoadTest(directory string, preparation Preparation) (set mnist.Set, warnings []string, err error) {
	trainDirectory, testDirectory, err := splitDirectories(directory)
	if err != nil {
		return mnist.Set{}, nil, err
	}
	if testDirectory == "" {
		testDirectory = trainDirectory
	}
	dataset, err := loadClasses(testDirectory, &preparation)
	return dataset.Train, dataset.Warnings, err
}

// loadClasses reads the class subdirectories of directory into Dataset.Train.
func loadClasses(directory string, preparation *Preparation) (Dataset, error) {
	paths, classNames, warnings, err := listClasses(directory)
	if err != nil {
		return Dataset{}, err
	}
	dataset := Dataset{Warnings: warnings}
	if preparation != nil {
		dataset.Preparation = *preparation
	} else {
		dataset.Preparation = inferFromFiles(sampleEvenly(paths, directorySampleSize))
	}

	set := mnist.Set{Files: []string{directory}}
	var imageClassNames []string
	omittedCount := 0
	for i, result := range ReadFiles(paths, dataset.Preparation) {
		if result.Err != nil {
			dataset.Warnings = append(dataset.Warnings, fmt.Sprintf("%s: %v", paths[i], result.Err))
			omittedCount++
			continue
		}
		images := result.Page.Images()
		for _, warning := range result.Page.Warnings {
			dataset.Warnings = append(dataset.Warnings, paths[i]+": "+warning)
		}
		if len(images) > 1 {
			warning := fmt.Sprintf("%s: found %d characters, and labeled each %q", paths[i], len(images), classNames[i])
			dataset.Warnings = append(dataset.Warnings, warning)
		}
		for _, image := range images {
			set.Images = append(set.Images, image)
			set.ImageFiles = append(set.ImageFiles, paths[i])
			imageClassNames = append(imageClassNames, classNames[i])
		}
	}
	if omittedCount == len(paths) {
		return dataset, fmt.Errorf("%s: none of its %d pictures could be read", directory, len(paths))
	}
	if omittedCount > 0 {
		dataset.Warnings = append(dataset.Warnings, fmt.Sprintf("%s: left out %d of %d pictures", directory, omittedCount, len(paths)))
	}
	set.Labels, set.ClassNames = mnist.EncodeClassNames(imageClassNames)
	set.Description = fmt.Sprintf("%d images, %d classes from subdirectory names, %s", set.Len(), len(set.Classes()), dataset.Preparation.describe())
	dataset.Train = set
	return dataset, nil
}

// listClasses returns the pictures in directory's subdirectories, and each one's class name.
func listClasses(directory string) (paths, classNames, warnings []string, err error) {
	files, subdirectories, err := readDirectory(directory)
	if err != nil {
		return nil, nil, nil, err
	}
	classCount := 0
	for _, subdirectory := range subdirectories {
		classPaths, err := List(subdirectory)
		if err != nil {
			return nil, nil, nil, err
		}
		if len(classPaths) == 0 {
			warnings = append(warnings, subdirectory+": has no pictures, so it is not a class")
			continue
		}
		classCount++
		paths = append(paths, classPaths...)
		classNames = append(classNames, slices.Repeat([]string{filepath.Base(subdirectory)}, len(classPaths))...)
	}
	if classCount == 0 {
		return nil, nil, nil, fmt.Errorf("%s: %w", directory, errNoClasses)
	}
	if classCount > mnist.MaxClasses || len(paths) > mnist.MaxImages {
		return nil, nil, nil, fmt.Errorf("%s: has %d pictures in %d classes, and the limits are %d and %d",
			directory, len(paths), classCount, mnist.MaxImages, mnist.MaxClasses)
	}
	for _, path := range files {
		if isPictureFile(path) {
			warnings = append(warnings, path+": left out, because it is in no class subdirectory")
		}
	}
	return paths, classNames, warnings, nil
}

// inferFromFiles returns the preparation for a training set of which paths are a sample.
func inferFromFiles(paths []string) Preparation {
	var inputSized mnist.Set
	readableCount := 0
	handwritingCount := 0
	for _, result := range ReadFiles(paths, Passthrough) {
		if result.Err != nil && result.Err != ErrNoDigit {
			continue
		}
		readableCount++
		images := result.Page.Images()
		if result.Page.resized {
			inputSized.Images = append(inputSized.Images, images...)
			continue
		}
		if len(images) > 0 && len(result.Page.Warnings) == 0 {
			handwritingCount++
		}
	}
	if 2*inputSized.Len() > readableCount {
		// Passthrough or Resize reads each 28×28 picture as a data file would hold it.
		if InferPreparation(inputSized) == Resize {
			return Resize
		}
		return Passthrough
	}
	if float64(handwritingCount) >= minHandwritingFraction*float64(readableCount-inputSized.Len()) {
		return Handwriting
	}
	return Resize
}

func (p Preparation) describe() string {
	switch p {
	case Handwriting:
		return "segmented and normalized as handwriting"
	case Passthrough:
		return "28×28 pictures as stored, others as handwriting"
	default:
		return "whole pictures resized to 28×28"
	}
}

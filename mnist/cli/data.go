package cli

import (
	"sync"

	"digitnet/mnist"
	"digitnet/mnist/picture"
)

// loadBuiltInSets returns MNIST's training set and test set, decoded once.
var loadBuiltInSets = sync.OnceValues(func() ([2]mnist.Set, error) {
	trainSet, testSet, err := mnist.Embedded()
	return [2]mnist.Set{trainSet, testSet}, err
})

// An inputFormat says how files and pictures become a network's inputs.
type inputFormat struct {
	mnist.ReadOptions
	preparation *picture.Preparation // nil until the training data is known
}

// datasets is what -data and -test name.
type datasets struct {
	train, test mnist.Set // test is empty if neither flag supplies one
	format      inputFormat
}

// loadDatasets reads -data and -test for a model, which is empty without -load.
func loadDatasets(options Options, model Model, console Console) (datasets, error) {
	format := model.getInputFormat(options.transpose)
	data, err := loadTrainingData(options.dataPath, format, console)
	if err != nil {
		return datasets{}, err
	}
	if model.Network != nil {
		data.format = format
	}
	if options.testPath != "" {
		data.test, err = loadTestSet(options.testPath, data.format, console)
	} else if options.dataPath != "" && !options.subset.holdsOut() {
		console.logDescription(data.test)
	}
	return data, err
}

// loadTrainingData reads the argument of -data, and returns it with the format that it implies.
func loadTrainingData(path string, format inputFormat, console Console) (datasets, error) {
	data := datasets{format: format}
	if path == "" {
		sets, err := loadBuiltInSets()
		data.train = sets[0]
		data.test = sets[1]
		data.format.Reference = mnist.DigitsProfile
		data.format.preparation = new(picture.Handwriting)
		return data, err
	}

	if picture.HasClasses(path) {
		pictures, err := picture.Load(path, format.preparation)
		console.logWarnings(pictures.Warnings)
		if err != nil {
			return datasets{}, err
		}
		data.train = pictures.Train
		data.test = pictures.Test
		data.format.preparation = &pictures.Preparation
	} else {
		var err error
		data.train, data.test, err = mnist.Load(path, format.ReadOptions)
		if err != nil {
			return datasets{}, err
		}
		data.format.preparation = new(picture.InferPreparation(data.train))
	}
	data.format.Reference = data.train.Profile()
	console.logDescription(data.train)
	return data, nil
}

// loadTestSet reads the argument of -test or of eval.
func loadTestSet(path string, format inputFormat, console Console) (mnist.Set, error) {
	var set mnist.Set
	var warnings []string
	var err error
	if picture.HasClasses(path) {
		set, warnings, err = picture.LoadTest(path, *format.preparation)
	} else {
		set, err = mnist.LoadTest(path, format.ReadOptions)
	}
	console.logWarnings(warnings)
	if err != nil {
		return mnist.Set{}, err
	}
	console.logDescription(set)
	return set, nil
}

// logDescription says how a set was read.
func (c Console) logDescription(set mnist.Set) {
	if set.Len() > 0 {
		c.logf("%s: %s", set.Files[0], set.Description)
	}
}

func (c Console) logWarnings(warnings []string) {
	for _, warning := range warnings {
		c.logf("%s", warning)
	}
}

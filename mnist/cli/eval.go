package cli

import (
	"io"

	"digitnet/mnist"
)

// Evaluate prints a saved model's accuracy on all of a data set.
func Evaluate(options Options, console Console) error {
	model, err := LoadModel(options.loadPath)
	if err != nil {
		return err
	}
	set, err := loadEvaluationSet(options, model, console)
	if err != nil {
		return err
	}
	set, err = model.matchLabels(set)
	if err != nil {
		return err
	}
	err = model.settleConventions(set, console)
	if err != nil {
		return err
	}
	accuracy, err := model.Accuracy(set)
	if err != nil {
		return err
	}
	_, err = io.WriteString(console.Stdout, FormatAccuracy("accuracy", accuracy))
	return err
}

func loadEvaluationSet(options Options, model Model, console Console) (mnist.Set, error) {
	if len(options.inputs) == 0 {
		console.logf("no data given, so this is the accuracy on the built-in MNIST test images")
		sets, err := loadBuiltInSets()
		return sets[1], err
	}
	path := options.inputs[0]
	format := model.getInputFormat(options.transpose)
	set, testErr := loadTestSet(path, format, console)
	if testErr == nil || !isDirectory(path) {
		return set, testErr
	}
	// A directory of IDX files may hold a training set alone.
	trainSet, testSet, err := mnist.Load(path, format.ReadOptions)
	if err != nil || testSet.Len() > 0 {
		return mnist.Set{}, testErr
	}
	console.logDescription(trainSet)
	return trainSet, nil
}

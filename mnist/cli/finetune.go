package cli

import (
	"digitnet/mnist"
	"digitnet/mnist/recipe"
)

// smallSetSize is the image count below which a set is too small to hold any out.
const smallSetSize = 1000

// A baseline is a network's accuracy on a set before fine-tuning.
type baseline struct {
	name     string
	set      mnist.Set
	accuracy float64
}

// wasTrainedOn reports whether set is the model's own training data.
func (m Model) wasTrainedOn(set mnist.Set) bool {
	if m.Metadata[keyDataHash] != "" {
		return m.Metadata[keyDataHash] == hashData(set)
	}
	if m.Metadata[keyEmbeddedData] == "true" {
		sets, err := loadBuiltInSets()
		return err == nil && set.Len() == sets[0].Len() && hashData(set) == hashData(sets[0])
	}
	// Without a hash only the size tells. Fine-tuning is the choice that loses nothing.
	return m.Metadata[keyEmbeddedData] == "false" && set.Len() >= smallSetSize
}

// isNewSmallLimit reports whether -limit leaves the model so few of its images
// that resuming on them would make it forget the rest.
func (m Model) isNewSmallLimit(limit int) bool {
	return limit > 0 && limit < smallSetSize && m.Metadata["limit"] == ""
}

// startFineTuning adapts a model to other data than it was trained on. The
// model keeps its metadata, so that a repeated command is fine-tuning too.
func startFineTuning(options Options, model Model, data datasets, console Console) (Experiment, error) {
	defaults := recipe.FineTuning.WithDesign(model.Design)
	defaults.Distort = model.Metadata["distort"] == "true"
	r, err := resolveRecipe(options, model, defaults)
	if err != nil {
		return Experiment{}, err
	}
	r.RawPixels = false

	selection := options.subset
	if r.Epochs > 0 && selection.holdout == nil && data.train.Len() < smallSetSize {
		selection.holdout = new(0.0)
	}
	trainSet, testSet, err := selection.apply(data.train, data.test, console)
	if err != nil {
		return Experiment{}, err
	}
	experiment := Experiment{
		Recipe: r, Network: model.Network, Dataset: trainSet, Train: trainSet, Test: testSet, metadata: model.Metadata,
	}
	if r.Epochs == 0 {
		return experiment, nil
	}

	experiment.baseline = []baseline{{name: "the new images", set: trainSet}}
	if testSet.Len() > 0 {
		experiment.baseline = append(experiment.baseline, baseline{name: "the test images", set: testSet})
	}
	err = experiment.addRehearsal(options, model, console)
	if err != nil {
		return Experiment{}, err
	}
	for index := range experiment.baseline {
		before := &experiment.baseline[index]
		before.accuracy, err = model.Accuracy(before.set)
		if err != nil {
			return Experiment{}, err
		}
	}
	return experiment, nil
}

// addRehearsal mixes the new images with MNIST, if the model reads digits, and
// with synthetic images, if it has other classes.
func (e *Experiment) addRehearsal(options Options, model Model, console Console) error {
	var digits, synthetic mnist.Set
	if model.recognizesDigits() {
		builtIn, err := loadBuiltInSets()
		if err != nil {
			return err
		}
		digits = builtIn[0]
		e.baseline = append(e.baseline, baseline{name: "MNIST's test images", set: builtIn[1]})
		if e.Test.Len() == 0 && options.subset.holdout == nil {
			e.Test = builtIn[1]
			console.logf("no -test given, so the test set is the built-in MNIST's")
		}
	}
	if digits.Len() == 0 || len(model.Labels) > digitClassCount {
		var err error
		synthetic, err = model.synthesizeImages()
		if err != nil {
			return err
		}
		isSelfSufficient := e.Train.Len() >= smallSetSize && len(e.Train.Classes()) == len(model.Labels)
		e.mayForget = synthetic.Len() == 0 && !isSelfSufficient
	}
	console.logf("fine-tuning on %d new images, mixed with %d from MNIST and %d synthetic ones", e.Train.Len(), digits.Len(), synthetic.Len())
	if e.mayForget {
		console.logf("%s does not describe its training data, so it may forget it: add that data to -data, or score it with -test", model.path)
	}
	mixed := mixForRehearsal(e.Train, digits, synthetic)
	e.Dataset = e.Recipe.Augment(mixed)
	if model.Metadata[keyEmbeddedData] == "true" {
		e.Dataset = e.Recipe.AugmentDigits(mixed)
	}
	return nil
}

// logFineTuning prints the accuracies before and after fine-tuning.
func (e Experiment) logFineTuning(console Console) error {
	for _, before := range e.baseline {
		accuracy, err := e.Network.Accuracy(before.set)
		if err != nil {
			return err
		}
		console.logf("accuracy on %s: %.2f%% before, %.2f%% after", before.name, 100*before.accuracy, 100*accuracy)
	}
	return nil
}

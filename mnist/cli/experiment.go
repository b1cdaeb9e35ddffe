package cli

import (
	"cmp"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"

	"digitnet/mlp"
	"digitnet/mnist"
	"digitnet/mnist/recipe"
)

// An Experiment is a network that is ready to train, with its recipe and its data.
type Experiment struct {
	Recipe      recipe.Recipe
	Network     *mlp.Network
	Dataset     mlp.Dataset // Train as the recipe augments it
	Train, Test mnist.Set   // Test is empty if there is nothing to test on

	metadata  map[string]string // of the model to save
	baseline  []baseline        // the accuracies before fine-tuning
	mayForget bool              // fine-tuning has nothing to rehearse
}

// LoadExperiment reads the model and the data that options name, and checks
// that the outputs can be written.
func LoadExperiment(options Options, console Console) (Experiment, error) {
	err := checkOutputs(options, options.dataPath, options.testPath)
	if err != nil {
		return Experiment{}, err
	}
	var model Model
	if options.loadPath != "" {
		model, err = LoadModel(options.loadPath)
		if err != nil {
			return Experiment{}, err
		}
		if model.Metadata[keyEmbeddedData] == "false" && options.dataPath == "" {
			return Experiment{}, usageErrorf("%s was not trained on the built-in MNIST: name its data with -data", options.loadPath)
		}
	}
	data, err := loadDatasets(options, model, console)
	if err != nil {
		return Experiment{}, err
	}
	limitGarbage(data.train)
	if model.Network == nil {
		return startExperiment(options, data, console)
	}

	data.train, err = model.matchLabels(data.train)
	if err != nil {
		return Experiment{}, err
	}
	data.test, err = model.matchLabels(data.test)
	if err != nil {
		return Experiment{}, err
	}
	err = model.settleConventions(data.train, console)
	if err != nil {
		return Experiment{}, err
	}
	isOtherData := options.dataPath != "" && !model.wasTrainedOn(data.train)
	if isOtherData || model.isNewSmallLimit(options.subset.limit) {
		return startFineTuning(options, model, data, console)
	}
	return resumeExperiment(options, model, data, console)
}

// limitGarbage keeps the heap from growing to twice the size of a very large
// set. Images hold no pointers, so collecting more often costs little.
func limitGarbage(set mnist.Set) {
	const largeSetSize, garbagePercent = 200_000, 10
	if set.Len() > largeSetSize {
		debug.SetGCPercent(garbagePercent)
	}
}

// startExperiment creates a network with an output for each class of data.train.
func startExperiment(options Options, data datasets, console Console) (Experiment, error) {
	r, err := options.applyFlags(options.getNamedRecipe())
	if err != nil {
		return Experiment{}, err
	}
	network, err := r.NewNetwork(data.train.Classes())
	if err != nil {
		return Experiment{}, fmt.Errorf("%s: %w", cmp.Or(options.dataPath, "MNIST"), err)
	}
	if !options.subset.holdsOut() {
		data.test, err = Model{Network: network, ClassNames: data.train.ClassNames}.matchLabels(data.test)
		if err != nil {
			return Experiment{}, err
		}
	}
	experiment := Experiment{Recipe: r, Network: network, Train: data.train, Test: data.test}
	err = experiment.prepareData(options, options.subset, data.format, console)
	return experiment, err
}

// resumeExperiment continues a model's training on the same data, with its saved settings.
func resumeExperiment(options Options, model Model, data datasets, console Console) (Experiment, error) {
	saved, err := recipe.FromModel(model.Network)
	if err != nil {
		return Experiment{}, fmt.Errorf("%s: its saved setting %w", model.path, err)
	}
	r, err := resolveRecipe(options, model, saved)
	if err != nil {
		return Experiment{}, err
	}
	if r.Name == "" && r.Epochs > 0 {
		return Experiment{}, usageErrorf("%s has no saved settings: give a -recipe to train it, or -epochs 0 to score it", model.path)
	}
	selection, err := restoreSubset(options, model.Metadata)
	if err != nil {
		return Experiment{}, err
	}
	experiment := Experiment{Recipe: r, Network: r.Import(model.Network), Train: data.train, Test: data.test}
	err = experiment.prepareData(options, selection, data.format, console)
	if r.Epochs == 0 {
		experiment.metadata = model.Metadata
	}
	return experiment, err
}

// resolveRecipe returns the recipe for a loaded model: defaults, unless -recipe
// is given, and then the flags. It refuses an architecture other than the model's.
func resolveRecipe(options Options, model Model, defaults recipe.Recipe) (recipe.Recipe, error) {
	base := defaults
	if options.recipeName != "" {
		base = options.getNamedRecipe()
		base.Hidden = model.Hidden
	}
	r, err := options.applyFlags(base)
	switch {
	case err != nil:
		return r, err
	case !slices.Equal(r.Hidden, model.Hidden):
		return r, usageErrorf("-hidden %s contradicts %s, whose hidden layers are %s",
			recipe.FormatSizes(r.Hidden), model.path, recipe.FormatSizes(model.Hidden))
	case r.Activation != model.Activation && len(r.Hidden) > 0 || r.Output != model.Output:
		return r, usageErrorf("-recipe or -activation contradicts %s, whose activations are %s and %s, not %s and %s",
			model.path, model.Activation, model.Output, r.Activation, r.Output)
	}
	if r.Epochs == 0 {
		r.RawPixels = false // converting would round weights that training does not change
	}
	return r, nil
}

// prepareData selects the images to train and test on, and records them in the metadata.
func (e *Experiment) prepareData(options Options, selection subset, format inputFormat, console Console) error {
	isBuiltIn := options.dataPath == ""
	var err error
	e.metadata, err = describeData(e.Train, isBuiltIn, format)
	if err != nil {
		return err
	}
	maps.Copy(e.metadata, e.Recipe.Metadata())
	maps.Copy(e.metadata, selection.format())

	e.Train, e.Test, err = selection.apply(e.Train, e.Test, console)
	e.Train.Raw = e.Recipe.RawPixels
	e.Test.Raw = e.Recipe.RawPixels
	e.Dataset = e.Recipe.Augment(e.Train)
	if isBuiltIn {
		e.Dataset = e.Recipe.AugmentDigits(e.Train)
	}
	return err
}

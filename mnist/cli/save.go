package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"digitnet/mlp"
	"digitnet/mlp/safefile"
)

const (
	verdictSampleSize = 2000 // training images that tell whether a run learned anything
	minGainOverChance = 0.02 // as a fraction of the gap between chance and 100%
)

var errNoProgress = errors.New("the network is no better than guessing; try a smaller -rate or -lambda, or more -epochs")

// CheckProgress returns an error if the network has learned nothing of its training set.
func (e Experiment) CheckProgress() error {
	sample, _ := e.Train.Split(verdictSampleSize)
	accuracy, err := e.Network.Accuracy(sample)
	if err != nil {
		return err
	}
	// Always predicting one class is perfect on a set that has no other.
	chance := min(sample.Chance(), 1-minGainOverChance)
	if e.baseline != nil {
		chance = 1 / float64(len(e.Network.Labels))
	}
	if accuracy < chance+minGainOverChance*(1-chance) {
		return errNoProgress
	}
	return nil
}

// SaveModel writes the network to -save. A run that was interrupted, or that
// learned nothing, replaces no file: it is saved under an unused name.
func SaveModel(options Options, experiment Experiment, history *History, console Console) error {
	progressErr := experiment.CheckProgress()
	if progressErr != nil && progressErr != errNoProgress {
		return progressErr
	}

	path := options.savePath
	var refusal error
	if history.interrupted {
		path = safefile.Unused(path, "interrupted")
	} else if progressErr != nil {
		if experiment.Recipe.Epochs > 0 {
			history.warning = progressErr.Error()
			console.logf("%s", history.warning)
		}
		path = safefile.Unused(path, "failed")
		if path != options.savePath {
			refusal = fmt.Errorf("%s is unchanged: a network no better than guessing does not replace it", options.savePath)
		}
	} else if experiment.mayForget && safefile.Same(path, options.loadPath) {
		path = safefile.Unused(path, "fine-tuned")
		refusal = fmt.Errorf("%s is unchanged: a network that may have forgotten its training data does not replace it", options.savePath)
	}

	var saveErr error
	if options.savePath != "" {
		saveErr = writeModel(path, experiment.Export(), console)
	}
	return errors.Join(saveErr, refusal)
}

// Export returns the network as a model file holds it. It may share the network's weights.
func (e Experiment) Export() *mlp.Network {
	network := *e.Recipe.Export(e.Network)
	network.Metadata = e.metadata
	return &network
}

// writeModel saves network at path or, if that fails, in the working directory
// or the temporary one. It returns the error for path in either case.
func writeModel(path string, network *mlp.Network, console Console) error {
	pathErr := safefile.Write(path, network.Save)
	if pathErr == nil {
		console.logf("saved the network to %s", path)
		return nil
	}
	for _, directory := range []string{".", os.TempDir()} {
		fallback := safefile.Unused(filepath.Join(directory, "digitnet-recovered.safetensors"), "new")
		err := safefile.Write(fallback, network.Save)
		if err == nil {
			return fmt.Errorf("%w; saved the network to %s instead", pathErr, fallback)
		}
	}
	return pathErr
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"digitnet/mlp"
	"digitnet/mnist"
	"digitnet/mnist/report"
)

// How many epochs are scored, and on how many images of each set at most.
const (
	historyEpochCount, historySampleSize = 100, 100_000
	reportEpochCount, reportSampleSize   = 30, 10_000
)

// A History shows a run's progress, and records it for -history and -report.
type History struct {
	report.History

	console     Console
	progress    *report.Progress
	epochCount  int
	scoreCount  int            // the number of epochs to score
	train, test *mlp.Evaluator // nil if that set is not scored
	scoreErr    error

	interrupted bool
	warning     string // what went wrong, for the report
}

// NewHistory starts the progress display of an experiment. It scores the
// network only as often as the outputs that options name need.
func NewHistory(options Options, experiment Experiment, console Console) (*History, error) {
	switch {
	case options.historyPath != "":
		return NewScoredHistory(experiment, console, historyEpochCount, historySampleSize)
	case options.reportPath != "":
		return NewScoredHistory(experiment, console, reportEpochCount, reportSampleSize)
	}
	return NewScoredHistory(experiment, console, 0, 0)
}

// NewScoredHistory returns a history that scores about scoreCount epochs, on up
// to sampleSize images of each set.
func NewScoredHistory(experiment Experiment, console Console, scoreCount, sampleSize int) (*History, error) {
	history := &History{console: console, epochCount: experiment.Recipe.Epochs, scoreCount: scoreCount}
	history.HasTestSet = experiment.Test.Len() > 0
	var err error
	history.train, err = newSampleEvaluator(experiment, experiment.Train, sampleSize)
	if err != nil {
		return nil, err
	}
	history.test, err = newSampleEvaluator(experiment, experiment.Test, sampleSize)
	if err != nil {
		return nil, err
	}
	history.progress = report.NewProgress(console.Stderr, history.epochCount)
	return history, nil
}

// newSampleEvaluator returns nil if there is nothing to score.
func newSampleEvaluator(experiment Experiment, set mnist.Set, sampleSize int) (*mlp.Evaluator, error) {
	if sampleSize == 0 || set.Len() == 0 || experiment.Recipe.Epochs == 0 {
		return nil, nil
	}
	if set.Len() > sampleSize {
		set, _ = set.Split(sampleSize)
	}
	return experiment.Network.NewEvaluator(set, experiment.Recipe.Loss)
}

// RecordEpoch is the progress function of [mlp.Network.Train].
func (h *History) RecordEpoch(epoch int, cost float64) {
	h.progress.Epoch(epoch, cost)
	h.Costs = append(h.Costs, cost)
	if h.train == nil {
		return
	}
	interval := max(1, h.epochCount/h.scoreCount)
	if epoch == 1 || epoch%interval == 0 || epoch == h.epochCount {
		h.scoreErr = h.recordScore(epoch)
	}
}

func (h *History) recordScore(epoch int) error {
	train, err := h.train.Evaluate()
	if err != nil {
		return err
	}
	var test mlp.Score
	if h.test != nil {
		test, err = h.test.Evaluate()
		if err != nil {
			return err
		}
	}
	h.Scores = append(h.Scores, report.Score{Epoch: epoch, TestCost: test.Cost, TrainAccuracy: train.Accuracy, TestAccuracy: test.Accuracy})
	return nil
}

// Finish ends the display. It takes the result of [mlp.Network.Train], and
// returns an error if that left no network worth saving.
func (h *History) Finish(trainErr error) error {
	h.progress.End()
	h.interrupted = errors.Is(trainErr, context.Canceled)
	if errors.Is(trainErr, mlp.ErrDiverged) {
		return fmt.Errorf("%w; try a smaller -rate or -lambda", trainErr)
	}
	if trainErr != nil && !h.interrupted {
		return trainErr
	}
	report.Curve(h.console.Stderr, h.Costs)
	if h.interrupted {
		h.warning = fmt.Sprintf("interrupted after %d of %d epochs", len(h.Costs), h.epochCount)
		h.console.logf("%s", h.warning)
	}
	runtime.GC() // so that scoring reuses the memory of training's batches
	return nil
}

// complete scores the last epoch of an interrupted run, and returns any error of scoring.
func (h *History) complete() error {
	if len(h.Scores) > 0 && h.Scores[len(h.Scores)-1].Epoch < len(h.Costs) {
		return h.recordScore(len(h.Costs))
	}
	return h.scoreErr
}

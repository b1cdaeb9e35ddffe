package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"digitnet/mnist"
)

const defaultHoldout = 0.1

// A subset is -holdout and -limit: which of the training data to train on.
type subset struct {
	holdout *float64 // nil if not given
	limit   int      // 0 if not given
}

func (s *subset) parseSetting(name, text string) error {
	if name == "limit" {
		limit, err := strconv.Atoi(text)
		if err != nil || limit < 1 {
			return errors.New("expected an integer from 1")
		}
		s.limit = limit
		return nil
	}
	fraction, err := strconv.ParseFloat(text, 64)
	if err != nil || !(fraction >= 0 && fraction < 1) {
		return errors.New("expected a fraction from 0 to below 1")
	}
	s.holdout = &fraction
	return nil
}

func (s subset) holdsOut() bool {
	return s.holdout != nil && *s.holdout > 0
}

// format returns the settings that were given, under their flags' names.
func (s subset) format() map[string]string {
	settings := make(map[string]string)
	if s.holdout != nil {
		settings["holdout"] = fmt.Sprint(*s.holdout)
	}
	if s.limit > 0 {
		settings["limit"] = fmt.Sprint(s.limit)
	}
	return settings
}

// restoreSubset returns the flags' subset, completed from a model's metadata.
func restoreSubset(options Options, metadata map[string]string) (subset, error) {
	restored := options.subset
	given := restored.format()
	for _, name := range []string{"holdout", "limit"} {
		isOverridden := given[name] != "" || name == "holdout" && options.testPath != ""
		if isOverridden || metadata[name] == "" {
			continue
		}
		err := restored.parseSetting(name, metadata[name])
		if err != nil {
			return subset{}, fmt.Errorf("%s: its setting %s is %.20q: %w", options.loadPath, name, metadata[name], err)
		}
	}
	return restored, nil
}

// apply returns the images to train on and to test on. testSet may be empty.
func (s subset) apply(trainSet, testSet mnist.Set, console Console) (mnist.Set, mnist.Set, error) {
	fraction := 0.0
	if s.holdout != nil {
		fraction = *s.holdout
	} else if testSet.Len() == 0 {
		fraction = defaultHoldout
	}
	if fraction > 0 {
		const roundingSlack = 1e-7 // 0.1 × 30 is slightly above 3
		total := trainSet.Len()
		count := max(1, int(math.Ceil(fraction*float64(total)-roundingSlack)))
		if count >= total {
			return trainSet, testSet, usageErrorf("-holdout %v leaves none of %d images to train on: give -holdout 0", fraction, total)
		}
		testSet, trainSet = trainSet.Split(count)
		console.logf("a shuffled part is held out to test on: %d of %d images (-holdout %v)", count, total, fraction)
	}
	if s.limit > 0 && s.limit < trainSet.Len() {
		console.logf("training on %d of %d images (-limit)", s.limit, trainSet.Len())
		trainSet, _ = trainSet.Split(s.limit)
	}
	return trainSet, testSet, nil
}

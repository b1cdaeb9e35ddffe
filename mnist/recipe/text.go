package recipe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"digitnet/mlp"
)

// defaultRates has the learning rate that goes with a change of optimizer.
var defaultRates = map[mlp.Optimizer]float64{mlp.SGD: 0.1, mlp.Adam: 0.001}

// With returns r with some settings replaced. The keys are the flags' names,
// and an error starts with the key at fault. A change of optimizer resets the
// rate and the momentum, unless settings gives them.
func (r Recipe) With(settings map[string]string) (Recipe, error) {
	optimizer := mlp.Optimizer(settings["optimizer"])
	if optimizer != "" && optimizer != cmp.Or(r.Optimizer, mlp.SGD) {
		r.Rate = cmp.Or(defaultRates[optimizer], r.Rate)
		r.Momentum = 0
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		err := r.parseSetting(name, settings[name])
		if err != nil {
			return Recipe{}, err
		}
	}
	if !slices.Contains(mlp.HiddenActivations(), r.Activation) {
		return Recipe{}, fmt.Errorf("activation must be one of %v, not %.40q", mlp.HiddenActivations(), r.Activation)
	}
	design := r.Design([]int{0, 1})
	err := design.Validate()
	if err != nil {
		return Recipe{}, fmt.Errorf("hidden %.40s: %w", FormatSizes(r.Hidden), err)
	}
	return r, r.Validate(design)
}

func (r *Recipe) parseSetting(name, text string) error {
	var err error
	expected := "a number"
	switch name {
	case "hidden":
		expected = "none, or integers such as 256,128"
		r.Hidden, err = parseSizes(text)
	case "activation":
		r.Activation = mlp.Activation(text)
	case "loss":
		r.Loss = mlp.Loss(text)
	case "optimizer":
		r.Optimizer = mlp.Optimizer(text)
	case "rate":
		r.Rate, err = strconv.ParseFloat(text, 64)
	case "lambda":
		r.Lambda, err = strconv.ParseFloat(text, 64)
	case "momentum":
		r.Momentum, err = strconv.ParseFloat(text, 64)
	case "epochs":
		expected = "an integer"
		r.Epochs, err = strconv.Atoi(text)
	case "batch":
		expected = "an integer"
		r.BatchSize, err = strconv.Atoi(text)
	case "seed":
		expected = "a non-negative integer"
		r.Seed, err = strconv.ParseUint(text, 0, 64)
	case "decay":
		expected = "true or false"
		r.LinearRateDecay, err = strconv.ParseBool(text)
	case "distort":
		expected = "true or false"
		r.Distort, err = strconv.ParseBool(text)
	default:
		return fmt.Errorf("%s is not a setting", name)
	}
	if err != nil {
		return fmt.Errorf("%s must be %s, not %.40q", name, expected, text)
	}
	return nil
}

func parseSizes(text string) ([]int, error) {
	if text == "none" {
		return nil, nil
	}
	var sizes []int
	for item := range strings.SplitSeq(text, ",") {
		size, err := strconv.Atoi(strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		sizes = append(sizes, size)
	}
	return sizes, nil
}

// FormatSizes returns the sizes of hidden layers as -hidden takes them.
func FormatSizes(sizes []int) string {
	if len(sizes) == 0 {
		return "none"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(sizes), "[]"), " ", ",")
}

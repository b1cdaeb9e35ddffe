package main

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"digitnet/mlp"
	"digitnet/mnist"
	"digitnet/mnist/recipe"
)

const initialRecipe = "tuned"

// The limits of a run, which keep the page responsive.
const maxHiddenLayers, maxWeights, maxEpochs = 8, 2_000_000, 100_000

// fieldNames lists the form's fields. Each is a flag of digitnet, and none is a path.
var fieldNames = []string{"recipe", "hidden", "activation", "loss", "optimizer", "rate", "lambda", "batch", "epochs", "limit"}

// getDefaults returns the value of each field for the form's recipe and optimizer.
func getDefaults(form url.Values) (map[string]string, error) {
	r, found := recipe.Get(form.Get("recipe"))
	if !found {
		return nil, fmt.Errorf("-recipe must be one of %v", recipe.Names())
	}
	r, err := r.With(map[string]string{"optimizer": cmp.Or(form.Get("optimizer"), string(r.Optimizer))})
	if err != nil {
		return nil, fmt.Errorf("-%w", err)
	}
	return formatFields(r, ""), nil
}

// formatFields returns a recipe and the size of its training set as the form shows them.
func formatFields(r recipe.Recipe, limit string) map[string]string {
	fields := r.Metadata()
	fields["hidden"] = recipe.FormatSizes(r.Hidden)
	fields["activation"] = string(r.Activation)
	fields["loss"] = string(cmp.Or(r.Loss, mlp.CrossEntropy))
	fields["optimizer"] = string(cmp.Or(r.Optimizer, mlp.SGD))
	fields["limit"] = limit
	return fields
}

// toArguments returns the shortest command line that has the form's settings,
// and the recipe that it stands for.
func toArguments(form url.Values) ([]string, recipe.Recipe, error) {
	defaults, err := getDefaults(form)
	if err != nil {
		return nil, recipe.Recipe{}, err
	}
	r, _ := recipe.Get(form.Get("recipe"))
	defaults["optimizer"] = formatFields(r, "")["optimizer"]
	args := []string{"-recipe", r.Name}
	settings := make(map[string]string)
	for _, name := range fieldNames {
		value := strings.TrimSpace(form.Get(name))
		isUnused := name == "activation" && settings["hidden"] == "none"
		if value != "" && value != defaults[name] && !isUnused {
			args = append(args, "-"+name, value)
			settings[name] = value
		}
	}
	delete(settings, "limit") // it selects data, and is no part of a recipe
	r, err = r.With(settings)
	if err != nil {
		return nil, recipe.Recipe{}, fmt.Errorf("-%w", err)
	}
	return args, r, checkLimits(r)
}

func checkLimits(r recipe.Recipe) error {
	const classCount = 10
	sizes := slices.Concat([]int{mnist.Pixels}, r.Hidden, []int{classCount})
	weightCount := 0
	for l := 1; l < len(sizes); l++ {
		weightCount += sizes[l-1] * sizes[l]
	}
	if len(r.Hidden) > maxHiddenLayers || weightCount > maxWeights {
		return fmt.Errorf("-hidden is too large for the playground, whose limits are %d hidden layers and %d weights", maxHiddenLayers, maxWeights)
	}
	if r.Epochs < 1 || r.Epochs > maxEpochs {
		return fmt.Errorf("-epochs must be from 1 to %d, not %d", maxEpochs, r.Epochs)
	}
	return nil
}

// A message is an error for the page, which shows it beside Field.
type message struct{ Text, Field string }

// newMessage attributes err to the first field that it names as a flag.
func newMessage(err error) message {
	for word := range strings.FieldsSeq(err.Error()) {
		name, isFlag := strings.CutPrefix(strings.TrimSuffix(word, ":"), "-")
		if isFlag && slices.Contains(fieldNames, name) {
			return message{Text: err.Error(), Field: name}
		}
	}
	return message{Text: err.Error()}
}

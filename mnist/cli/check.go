package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"digitnet/mlp"
	"digitnet/mlp/gradcheck"
	"digitnet/mnist"
	"digitnet/mnist/recipe"
)

const checkSampleSize = 8

// CheckGradients compares backpropagation with finite differences, on a few real images.
func CheckGradients(options Options, console Console) error {
	recipes, err := listCheckedRecipes(options)
	if err != nil {
		return err
	}
	sets, err := loadBuiltInSets()
	if err != nil {
		return err
	}
	sample, _ := sets[0].Split(checkSampleSize)
	var failures []error
	for _, r := range recipes {
		// Not r.NewNetwork: N(0, 1) weights saturate the units, whose slopes are then too small to measure.
		network, err := mlp.New(r.Design(sets[0].Classes()), r.Seed)
		if err != nil {
			return usageErrorf("-hidden %.40s: %w", recipe.FormatSizes(r.Hidden), err)
		}
		results, err := gradcheck.Check(network, sample, r.Settings)
		if err != nil {
			return err
		}
		failures = append(failures, printCheckResults(console.Stdout, r, results))
	}
	return errors.Join(failures...)
}

// listCheckedRecipes returns the network that the flags describe or, if they
// describe none, both tutorials' networks.
func listCheckedRecipes(options Options) ([]recipe.Recipe, error) {
	names := []string{"sigmoid", "relu"}
	if options.recipeName != "" || options.settings["activation"] != "" || options.settings["loss"] != "" {
		names = []string{options.getNamedRecipe().Name}
	}
	var recipes []recipe.Recipe
	for _, name := range names {
		base, _ := recipe.Get(name)
		r, err := options.applyFlags(base)
		if err != nil {
			return nil, err
		}
		recipes = append(recipes, r)
	}
	return recipes, nil
}

// printCheckResults prints one network's results, and returns an error if any exceeds the tolerance.
func printCheckResults(w io.Writer, r recipe.Recipe, results []gradcheck.Result) error {
	var text strings.Builder
	fmt.Fprintf(&text, "recipe %s: %d inputs, hidden %s (%s), %s outputs\n",
		r.Name, mnist.Pixels, recipe.FormatSizes(r.Hidden), r.Activation, r.Output)
	var failure error
	for _, result := range results {
		verdict := "ok"
		if !(result.RelativeError <= gradcheck.Tolerance) {
			verdict = "FAIL"
			failure = fmt.Errorf("recipe %s: backpropagation and finite differences differ by more than %g", r.Name, gradcheck.Tolerance)
		}
		fmt.Fprintf(&text, "%-8s %.1e  %s\n", result.Name, result.RelativeError, verdict)
	}
	_, err := io.WriteString(w, text.String())
	return errors.Join(failure, err)
}

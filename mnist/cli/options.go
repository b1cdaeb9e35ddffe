package cli

import (
	"errors"
	"flag"
	"io"
	"slices"
	"strconv"
	"strings"

	"digitnet/mnist/recipe"
)

// Options is a parsed command line. Nothing changes it after ParseOptions.
type Options struct {
	Command string // train, eval, predict, check or help

	args       []string          // the whole command line
	inputs     []string          // the arguments that are not flags
	recipeName string            // "" if not given
	settings   map[string]string // the flags that override the recipe

	dataPath, testPath, loadPath      string
	savePath, reportPath, historyPath string

	subset        subset
	transpose     *bool // nil if not given
	probabilities bool
}

var commandFlags = map[string][]string{
	"train": slices.Concat(recipe.SettingNames, []string{
		"recipe", "hidden", "activation", "data", "test", "holdout", "limit", "transpose", "load", "save", "report", "history",
	}),
	"eval":    {"load", "transpose"},
	"predict": {"load", "transpose", "probabilities"},
	"check":   {"recipe", "hidden", "activation", "loss", "lambda", "seed"},
}

var booleanFlags = []string{"decay", "distort", "transpose", "probabilities"}

// ParseOptions parses the arguments that follow the program's name.
func ParseOptions(args []string) (Options, error) {
	options := Options{Command: "train", args: args, settings: make(map[string]string)}
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		options.Command = args[0]
		args = args[1:]
	}
	if options.Command == "help" {
		return options, nil
	}
	if commandFlags[options.Command] == nil {
		return Options{}, usageErrorf("unknown command %q: the commands are train, eval, predict and check", options.Command)
	}
	err := options.parseArguments(args)
	if errors.Is(err, flag.ErrHelp) {
		return Options{Command: "help"}, nil
	}
	if err != nil {
		return Options{}, usageErrorf("%w (see digitnet -h)", err)
	}
	return options, options.validate()
}

// parseArguments reads flags and inputs in any order. All after "--" are inputs.
func (o *Options) parseArguments(args []string) error {
	flags := flag.NewFlagSet(o.Command, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for _, name := range commandFlags[o.Command] {
		define := flags.Func
		if slices.Contains(booleanFlags, name) {
			define = flags.BoolFunc
		}
		define(name, "", func(text string) error { return o.parseFlag(name, text) })
	}
	for len(args) > 0 {
		err := flags.Parse(args)
		if err != nil {
			return err
		}
		consumed := args[:len(args)-flags.NArg()]
		args = flags.Args()
		if len(args) == 0 || slices.Contains(consumed, "--") {
			break
		}
		o.inputs = append(o.inputs, args[0])
		args = args[1:]
	}
	o.inputs = append(o.inputs, args...)
	return nil
}

func (o *Options) parseFlag(name, text string) error {
	if text == "" {
		return errors.New("it is empty")
	}
	switch name {
	case "recipe":
		o.recipeName = text
	case "data":
		o.dataPath = text
	case "test":
		o.testPath = text
	case "load":
		o.loadPath = text
	case "save":
		o.savePath = text
	case "report":
		o.reportPath = text
	case "history":
		o.historyPath = text
	case "holdout", "limit":
		return o.subset.parseSetting(name, text)
	case "transpose", "probabilities":
		value, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("expected true or false")
		}
		if name == "transpose" {
			o.transpose = &value
		} else {
			o.probabilities = value
		}
	default:
		o.settings[name] = text
	}
	return nil
}

func (o Options) validate() error {
	switch o.Command {
	case "predict":
		if o.loadPath == "" || len(o.inputs) == 0 {
			return usageErrorf("predict needs a network and its input: digitnet predict -load FILE INPUT")
		}
		return nil
	case "eval":
		if o.loadPath == "" || len(o.inputs) > 1 {
			return usageErrorf("eval needs a network and at most one data set: digitnet eval -load FILE [DATA]")
		}
		return nil
	}
	_, isKnownRecipe := recipe.Get(o.recipeName)
	switch {
	case len(o.inputs) > 0 && o.loadPath != "":
		return usageErrorf("unexpected argument %q: to read a file, write digitnet predict -load FILE INPUT", o.inputs[0])
	case len(o.inputs) > 0:
		return usageErrorf("unexpected argument %q: write lists as -hidden 256,128 and switches as -decay=false", o.inputs[0])
	case o.recipeName != "" && !isKnownRecipe:
		return usageErrorf("unknown recipe %q: the recipes are %s", o.recipeName, strings.Join(recipe.Names(), ", "))
	case o.transpose != nil && o.dataPath == "" && o.testPath == "":
		return usageErrorf("-transpose describes a file: give -data or -test")
	case o.subset.holdsOut() && o.testPath != "":
		return usageErrorf("-holdout and -test both name the test set: give one of them")
	case o.settings["hidden"] == "none" && o.settings["activation"] != "":
		return usageErrorf("-activation is for hidden layers, and -hidden none has none")
	case o.loadPath != "":
		return nil // the settings depend on the model
	}
	_, err := o.applyFlags(o.getNamedRecipe())
	return err
}

// getNamedRecipe returns the recipe that -recipe names, or the default one.
func (o Options) getNamedRecipe() recipe.Recipe {
	named, found := recipe.Get(o.recipeName)
	if !found {
		named, _ = recipe.Get(recipe.Names()[0])
	}
	return named
}

// applyFlags returns base with the settings that flags override.
func (o Options) applyFlags(base recipe.Recipe) (recipe.Recipe, error) {
	result, err := base.With(o.settings)
	if err != nil {
		return recipe.Recipe{}, usageErrorf("-%w", err)
	}
	return result, nil
}

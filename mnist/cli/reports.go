package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"digitnet/mlp"
	"digitnet/mlp/safefile"
	"digitnet/mnist/recipe"
	"digitnet/mnist/report"
)

// WriteReports writes the files of -history and -report.
func WriteReports(options Options, experiment Experiment, history *History, trainAccuracy float64) error {
	err := history.complete()
	if err != nil {
		return err
	}
	var historyErr, reportErr error
	if options.historyPath != "" {
		historyErr = safefile.Write(options.historyPath, history.WriteCSV)
	}
	if options.reportPath != "" {
		reportErr = writePage(options, experiment, history, trainAccuracy)
	}
	return errors.Join(historyErr, reportErr)
}

func writePage(options Options, experiment Experiment, history *History, trainAccuracy float64) error {
	network := experiment.Network
	page := report.Page{
		Command:           FormatCommandLine(options.args),
		Settings:          listSettings(options, experiment.Recipe),
		Warning:           history.warning,
		History:           history.History,
		TrainAccuracy:     trainAccuracy,
		Labels:            network.Labels,
		HasSigmoidOutputs: network.Output == mlp.Sigmoid,
		Weights:           network.Theta[1],
		Test:              experiment.Test,
	}
	if page.Test.Len() == 0 {
		page.Test = experiment.Train
	}
	predictions, err := network.Predict(page.Test)
	if err != nil {
		return err
	}
	for _, prediction := range predictions {
		page.Predictions = append(page.Predictions, prediction.Label)
		page.Confidences = append(page.Confidences, prediction.Confidence)
	}
	page.Activations, err = network.ComputeActivations(page.Test.Batch([]int{0}, 0))
	if err != nil {
		return err
	}
	return safefile.Write(options.reportPath, page.Write)
}

// listSettings returns the names and values that the report shows.
func listSettings(options Options, r recipe.Recipe) [][2]string {
	metadata := r.Metadata()
	subset := options.subset.format()
	settings := [][2]string{
		{"hidden", recipe.FormatSizes(r.Hidden)},
		{"activations", fmt.Sprint(r.Activation, ", ", r.Output)},
		{"recipe", r.Name},
	}
	for _, name := range recipe.SettingNames {
		settings = append(settings, [2]string{name, metadata[name]})
	}
	settings = append(settings, [][2]string{
		{"load", options.loadPath}, {"data", options.dataPath}, {"test", options.testPath},
		{"holdout", subset["holdout"]}, {"limit", subset["limit"]},
	}...)
	return slices.DeleteFunc(settings, func(setting [2]string) bool { return setting[1] == "" })
}

var needsNoQuotes = regexp.MustCompile(`^[\w./,=:+-]+$`)

// FormatCommandLine returns the command, quoted for a POSIX shell.
func FormatCommandLine(args []string) string {
	line := "digitnet"
	for _, arg := range args {
		if !needsNoQuotes.MatchString(arg) {
			arg = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		line += " " + arg
	}
	return line
}

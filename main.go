// Digitnet trains a neural network to read handwritten digits.
//
// This file loads the images, trains, and prints the accuracy. The networks are
// in mnist/recipe, the training loop is in mlp/train.go, and the flags and the
// other commands are in mnist/cli.
package main

import (
	"context"
	"errors"
	"io"
	"os"

	"digitnet/mnist/cli"
)

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}

// run executes a command line, and returns the exit status.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	console := cli.Console{Stdout: stdout, Stderr: stderr}
	options, err := cli.ParseOptions(args)
	if err != nil {
		return console.ReportError(err)
	}
	switch options.Command {
	case "train":
		err = train(ctx, options, console)
	case "eval":
		err = cli.Evaluate(options, console)
	case "predict":
		err = cli.Predict(options, console)
	case "check":
		err = cli.CheckGradients(options, console)
	case "help":
		err = cli.PrintUsage(console)
	}
	return console.ReportError(err)
}

// train is what `go run .` does.
func train(ctx context.Context, options cli.Options, console cli.Console) error {
	// Load the images, and create the network that the recipe describes.
	experiment, err := cli.LoadExperiment(options, console)
	if err != nil {
		return err
	}
	network := experiment.Network
	history, err := cli.NewHistory(options, experiment, console)
	if err != nil {
		return err
	}

	// Train. Ctrl-C ends the loop early, and the network is still saved.
	ctx, releaseSignals := cli.CatchSignals(ctx)
	defer releaseSignals()
	trainErr := network.Train(ctx, experiment.Dataset, experiment.Recipe.Settings, history.RecordEpoch)
	err = history.Finish(trainErr)
	if err != nil {
		return err
	}
	saveErr := cli.SaveModel(options, experiment, history, console)
	releaseSignals()

	// Score the network on the images that it trained on, and on those that it has not seen.
	trainAccuracy, err := network.Accuracy(experiment.Train)
	if err != nil {
		return err
	}
	results := cli.FormatAccuracy("train accuracy", trainAccuracy)
	if experiment.Test.Len() > 0 {
		testAccuracy, err := network.Accuracy(experiment.Test)
		if err != nil {
			return err
		}
		results += cli.FormatAccuracy("test accuracy", testAccuracy)
	}
	reportErr := cli.WriteReports(options, experiment, history, trainAccuracy)
	printErr := cli.PrintResults(options, experiment, console, results)
	return errors.Join(saveErr, reportErr, printErr, context.Cause(ctx))
}

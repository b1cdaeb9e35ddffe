package cli

import (
	"io"
	"os"
	"regexp"
	"slices"

	"digitnet/mlp/safefile"
)

// An output is a file that train writes.
type output struct {
	flag, path string
	kind       string
	signature  *regexp.Regexp // matches the first bytes of a file of this kind
}

var (
	// Eight bytes of length, whose upper half is zero, and then a JSON object.
	modelSignature   = regexp.MustCompile(`(?s)^.{1,4}\x00{4}\s*\{`)
	reportSignature  = regexp.MustCompile(`(?i)^\s*<(!doctype )?html`)
	historySignature = regexp.MustCompile(`^epoch,cost,`)
)

func (o Options) listOutputs() []output {
	outputs := []output{
		{"save", o.savePath, "a model", modelSignature},
		{"report", o.reportPath, "a web page", reportSignature},
		{"history", o.historyPath, "a history", historySignature},
	}
	return slices.DeleteFunc(outputs, func(o output) bool { return o.path == "" })
}

// checkOutputs verifies, before any work is done, that each output can be written, and
// replaces no input, no other output and no file of another kind. -save may equal -load.
func checkOutputs(options Options, inputs ...string) error {
	used := slices.Clone(inputs)
	for _, output := range options.listOutputs() {
		if output.flag != "save" {
			used = append(used, options.loadPath)
		}
		for _, other := range used {
			if other != "" && safefile.Same(output.path, other) {
				return usageErrorf("-%s %s would overwrite %s, which this run also uses", output.flag, output.path, other)
			}
		}
		used = append(used, output.path)

		err := safefile.Check(output.path)
		if err != nil {
			return err
		}
		err = output.checkKind()
		if err != nil {
			return err
		}
	}
	return nil
}

func (o output) checkKind() error {
	const signatureLength = 512
	if !safefile.Replaces(o.path) {
		return nil
	}
	file, err := os.Open(o.path)
	if err != nil {
		return err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, signatureLength))
	if err != nil {
		return err
	}
	if len(start) > 0 && !o.signature.Match(start) {
		return usageErrorf("-%s %s would overwrite a file that is not %s: choose another name, or delete it", o.flag, o.path, o.kind)
	}
	return nil
}

// PrintResults writes results to Stdout, or to Stderr if an output file is standard output.
// The comparison of a fine-tuned network with its original goes before them.
func PrintResults(options Options, experiment Experiment, console Console, results string) error {
	err := experiment.logFineTuning(console)
	if err != nil {
		return err
	}
	destination := console.Stdout
	for _, output := range options.listOutputs() {
		if safefile.IsStdout(output.path) {
			destination = console.Stderr
		}
	}
	_, err = io.WriteString(destination, results)
	return err
}

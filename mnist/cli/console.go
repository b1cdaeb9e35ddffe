// Package cli is digitnet's command line: flags, data sources, model files,
// outputs, and the commands other than train.
package cli

import (
	"errors"
	"fmt"
	"io"

	"digitnet/mnist/report"
)

// A Console is where a command writes: results to Stdout, and all else to Stderr.
type Console struct {
	Stdout, Stderr io.Writer
}

// A usageError is a mistake on the command line.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// logf writes one line to Stderr, with control characters escaped.
func (c Console) logf(format string, args ...any) {
	fmt.Fprintln(c.Stderr, "digitnet:", report.Plain(fmt.Sprintf(format, args...)))
}

// ReportError writes a line for err, or for each error that it joins, and
// returns the exit status: 0 for nil, 2 for wrong usage, and otherwise 1.
func (c Console) ReportError(err error) int {
	switch err := err.(type) {
	case nil:
		return 0
	case interface{ Unwrap() []error }:
		for _, part := range err.Unwrap() {
			c.ReportError(part)
		}
	default:
		c.logf("%v", err)
	}
	_, isUsageError := errors.AsType[usageError](err)
	if isUsageError {
		return 2
	}
	return 1
}

// FormatAccuracy returns a result line for an accuracy from 0 to 1.
func FormatAccuracy(name string, accuracy float64) string {
	return fmt.Sprintf("%s: %.2f%%\n", name, 100*accuracy)
}

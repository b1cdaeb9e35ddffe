package cli

import (
	"fmt"
	"strings"

	"digitnet/mlp"
	"digitnet/mnist/recipe"
)

const usage = `digitnet [train] [flags]              train, then print the accuracy
digitnet eval -load FILE [DATA]       score a saved network
digitnet predict -load FILE INPUT...  read pictures, or one CSV or IDX file;
                                      -probabilities prints every class's output
digitnet check [flags]                test the gradients
Network:
  -recipe %s   defaults for the flags below
  -hidden 256,128|none   -activation %s
Training:
  -epochs N   -rate α   -lambda λ (L2)   -batch N (0: the whole set)   -seed N
  -loss %s   -optimizer %s   -momentum μ
  -decay (α falls to 0)   -distort (augment)   turn off as in -decay=false
Data (IDX, CSV, or a directory of pictures; the default is the built-in MNIST):
  -data PATH   -test PATH   -holdout F (test on this fraction of the data)
  -limit N (train on N images)   -transpose (images are stored by column)
Files:
  -load FILE (resume, or fine-tune on other -data)   -save FILE (safetensors)
  -report FILE (web page)   -history FILE (CSV of cost and accuracy by epoch)
Examples:
  digitnet -recipe tuned -save m.safetensors
  digitnet predict -load m.safetensors photo.jpg
`

// PrintUsage prints the help text.
func PrintUsage(console Console) error {
	_, err := fmt.Fprintf(console.Stdout, usage, formatChoices(recipe.Names()),
		formatChoices(mlp.HiddenActivations()), formatChoices(mlp.Losses()), formatChoices(mlp.Optimizers()))
	return err
}

func formatChoices[Name ~string](names []Name) string {
	var choices []string
	for _, name := range names {
		choices = append(choices, string(name))
	}
	return strings.Join(choices, "|")
}

package recipe

import (
	"fmt"

	"digitnet/mlp"
)

// SettingNames lists the settings that a model file keeps beside "recipe".
var SettingNames = []string{"epochs", "rate", "lambda", "batch", "momentum", "decay", "distort", "seed", "loss", "optimizer"}

// Metadata returns the name and the settings, as a model file keeps them.
// The loss and the optimizer are absent if they were never set.
func (r Recipe) Metadata() map[string]string {
	metadata := map[string]string{
		"recipe":   r.Name,
		"epochs":   fmt.Sprint(r.Epochs),
		"rate":     fmt.Sprint(r.Rate),
		"lambda":   fmt.Sprint(r.Lambda),
		"batch":    fmt.Sprint(r.BatchSize),
		"momentum": fmt.Sprint(r.Momentum),
		"decay":    fmt.Sprint(r.LinearRateDecay),
		"distort":  fmt.Sprint(r.Distort),
		"seed":     fmt.Sprint(r.Seed),
	}
	if r.Loss != "" {
		metadata["loss"] = string(r.Loss)
	}
	if r.Optimizer != "" {
		metadata["optimizer"] = string(r.Optimizer)
	}
	return metadata
}

// FromModel returns the recipe that a loaded network was trained with. If its
// metadata names none, the result has no Name, and the default settings.
func FromModel(network *mlp.Network) (Recipe, error) {
	r, found := Get(network.Metadata["recipe"])
	if !found {
		return Recipe{Settings: recipes[0].Settings}.WithDesign(network.Design), nil
	}
	// These defaults are the file format's: a recipe's own may change.
	r.Loss = ""
	r.Optimizer = ""
	settings := make(map[string]string)
	for _, name := range SettingNames {
		text, found := network.Metadata[name]
		if found {
			settings[name] = text
		}
	}
	return r.WithDesign(network.Design).With(settings)
}

// WithDesign returns r with the hidden layers and the activations of design.
func (r Recipe) WithDesign(design mlp.Design) Recipe {
	r.Hidden = design.Hidden
	r.Activation = design.Activation
	r.Output = design.Output
	return r
}

// A model file always takes pixels from 0 to 1. With RawPixels, Import and
// Export convert the first layer by θ·x = 255θ · x/255.
const maxPixel = 255

// Import returns a loaded network as the recipe trains it.
func (r Recipe) Import(network *mlp.Network) *mlp.Network {
	return r.rescaleInputs(network, 1.0/maxPixel)
}

// Export returns a network that the recipe trained as a model file holds it.
func (r Recipe) Export(network *mlp.Network) *mlp.Network {
	return r.rescaleInputs(network, maxPixel)
}

func (r Recipe) rescaleInputs(network *mlp.Network, factor float64) *mlp.Network {
	if !r.RawPixels {
		return network
	}
	clone := network.Clone()
	clone.Theta[1].Scale(factor, clone.Theta[1])
	return clone
}

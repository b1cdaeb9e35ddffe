package cli

import (
	"fmt"
	"math"
	"strings"
	"sync"

	"digitnet/mlp"
	"digitnet/mnist"
)

const (
	conventionSampleSize = 3000  // the number of images that each convention is scored on
	lossTolerance        = 0.002 // closer losses are a tie, which the earlier convention wins
)

var loadBuiltInSample = sync.OnceValues(func() (mnist.Set, error) {
	sets, err := loadBuiltInSets()
	sample, _ := sets[0].Split(conventionSampleSize)
	return sample, err
})

// An inputScaling maps a pixel x in 0..1 to (x − mean) / deviation.
type inputScaling struct {
	description     string
	mean, deviation float64
}

// usualScalings starts with the default, which is also the identity.
var usualScalings = []inputScaling{
	{"pixels in 0..1", 0, 1},
	{"pixels normalized with mean 0.1307 and std 0.3081", 0.1307, 0.3081},
	{"pixels normalized with mean 0.5 and std 0.5", 0.5, 0.5},
	{"pixels in 0..255", 0, 1.0 / 255},
}

// A convention is what a network's weights alone do not say about it.
type convention struct {
	activation mlp.Activation
	scaling    inputScaling
}

// InferConventions completes a loaded network whose file does not state its
// hidden activation or its input scaling. It scores the usual conventions on
// the built-in training images or, if none fits those, on fallback, which may
// be empty or unlabelled. Afterwards the network takes pixels in 0..1.
//
// It returns a line that says what it chose or assumed, or "" if the file
// states everything. A second call changes nothing.
func InferConventions(network *mlp.Network, fallback mnist.Set) (string, error) {
	candidates, missingKeys := listConventions(network)
	if len(missingKeys) == 0 {
		return "", nil
	}
	builtInSample, err := loadBuiltInSample()
	if err != nil {
		return "", err
	}

	fallbackSample, _ := fallback.Split(conventionSampleSize)
	fallbackSample.Raw = false
	for _, sample := range []mnist.Set{builtInSample, fallbackSample} {
		best, score, fits := selectConvention(network, candidates, sample)
		if fits {
			message := fmt.Sprintf("its metadata lacks %s: chose %s, which fit %d labelled images best (%.1f%% correct)",
				strings.Join(missingKeys, ", "), best.describe(network), sample.Len(), 100*score.Accuracy)
			best.apply(network)
			return message, nil
		}
	}
	message := fmt.Sprintf("no usual convention fits the labelled images at hand: assuming %s; to settle it, add the metadata %s",
		candidates[0].describe(network), strings.Join(missingKeys, ", "))
	candidates[0].apply(network)
	return message, nil
}

// listConventions returns the conventions that the network's metadata allows,
// with the default first, and the keys whose absence leaves them open.
func listConventions(network *mlp.Network) (candidates []convention, missingKeys []string) {
	activations := []mlp.Activation{network.Activation}
	if network.Metadata["hidden_activation"] == "" && len(network.Hidden) > 0 {
		missingKeys = append(missingKeys, "hidden_activation")
		for _, activation := range mlp.HiddenActivations() {
			if activation != network.Activation {
				activations = append(activations, activation)
			}
		}
	}
	// Save writes format_version, and Load has already applied a stated scaling.
	scalings := usualScalings[:1]
	if network.Metadata["format_version"] == "" && network.Metadata["input_std"] == "" {
		missingKeys = append(missingKeys, "input_mean", "input_std")
		scalings = usualScalings
	}
	for _, activation := range activations {
		for _, scaling := range scalings {
			candidates = append(candidates, convention{activation, scaling})
		}
	}
	return candidates, missingKeys
}

// selectConvention returns the candidate with the lowest loss on sample, and
// whether its accuracy is closer to 100% than to chance.
func selectConvention(network *mlp.Network, candidates []convention, sample mnist.Set) (best convention, bestScore mlp.Score, fits bool) {
	bestScore.Cost = math.Inf(1)
	for _, candidate := range candidates {
		// An error means that sample lacks labels, or has other classes than the network.
		score, err := candidate.score(network, sample)
		if err == nil && score.Cost < bestScore.Cost-lossTolerance {
			best = candidate
			bestScore = score
		}
	}
	return best, bestScore, bestScore.Accuracy > (1+sample.Chance())/2
}

// score evaluates a copy of network under the convention, with temperature
// scaling: it doubles the logits while that lowers the loss. Otherwise an
// underconfident network would favor whichever convention enlarges its inputs.
func (c convention) score(network *mlp.Network, sample mnist.Set) (mlp.Score, error) {
	const maxDoublings = 3
	clone := network.Clone()
	c.apply(clone)
	evaluator, err := clone.NewEvaluator(sample, mlp.CrossEntropy)
	if err != nil {
		return mlp.Score{}, err
	}
	Theta := clone.Theta[len(clone.Theta)-1]
	b := clone.B[len(clone.B)-1]
	best := mlp.Score{Cost: math.Inf(1)}
	for range maxDoublings + 1 {
		score, err := evaluator.Evaluate()
		if err != nil {
			return mlp.Score{}, err
		}
		if score.Cost >= best.Cost {
			break
		}
		best = score
		Theta.Scale(2, Theta)
		b.Scale(2, b)
	}
	return best, nil
}

// apply changes network to follow the convention, and records that in its metadata.
func (c convention) apply(network *mlp.Network) {
	network.Activation = c.activation
	network.FoldInputScaling(c.scaling.mean, c.scaling.deviation)
	if network.Metadata == nil {
		network.Metadata = make(map[string]string)
	}
	network.Metadata["hidden_activation"] = string(c.activation)
	network.Metadata["input_mean"] = "0"
	network.Metadata["input_std"] = "1"
}

func (c convention) describe(network *mlp.Network) string {
	pixels := c.scaling.description
	if network.Metadata["input_std"] != "" {
		pixels = "pixels scaled as stated"
	}
	if len(network.Hidden) == 0 {
		return fmt.Sprintf("%s outputs on %s", network.Output, pixels)
	}
	return fmt.Sprintf("%s with %s outputs on %s", c.activation, network.Output, pixels)
}

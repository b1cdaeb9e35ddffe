package cli

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"

	"digitnet/mnist"
)

// Training on new images alone causes catastrophic forgetting. Rehearsal
// prevents it, by mixing in images like those that the network already learned.

const (
	digitClassCount = 10
	// New images are repeated until there is one for so many rehearsed images.
	rehearsalRatio = 10

	syntheticImageCount = 10_000
	syntheticContrast   = 0.4 // a synthetic image is scaled by 1 ± this
	syntheticNoise      = 0.4 // the deviation of each pixel's multiplicative noise
)

// computeClassMeans returns the mean image of each class, in base64, for a model's metadata.
func computeClassMeans(set mnist.Set) string {
	classes := set.Classes()
	sums := make([][mnist.Pixels]int, len(classes))
	counts := make([]int, len(classes))
	for index, image := range set.Images {
		class, _ := slices.BinarySearch(classes, set.Labels[index])
		counts[class]++
		for offset, pixel := range image {
			sums[class][offset] += int(pixel)
		}
	}
	var means []byte
	for class, count := range counts {
		for _, sum := range sums[class] {
			means = append(means, byte(sum/count))
		}
	}
	return base64.StdEncoding.EncodeToString(means)
}

// synthesizeImages returns noisy blends of the model's class means, labelled by
// the model itself (pseudo-rehearsal). The set is empty if the model has no means.
func (m Model) synthesizeImages() (mnist.Set, error) {
	encoded := m.Metadata[keyClassMeans]
	if encoded == "" {
		return mnist.Set{}, nil
	}
	pixels, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(pixels) != len(m.Labels)*mnist.Pixels {
		return mnist.Set{}, fmt.Errorf("%s: its metadata %s is not %d images in base64", m.path, keyClassMeans, len(m.Labels))
	}
	means := slices.Collect(slices.Chunk(pixels, mnist.Pixels))
	random := rand.New(rand.NewPCG(1, 1))
	var set mnist.Set
	for range syntheticImageCount {
		first := means[random.IntN(len(means))]
		second := means[random.IntN(len(means))]
		set.Images = append(set.Images, blendImages(first, second, random))
	}
	predictions, err := m.Predict(set)
	if err != nil {
		return mnist.Set{}, err
	}
	for _, prediction := range predictions {
		set.Labels = append(set.Labels, prediction.Label)
	}
	return set, nil
}

func blendImages(first, second []byte, random *rand.Rand) []byte {
	weight := random.Float64()
	contrast := 1 + syntheticContrast*(2*random.Float64()-1)
	blend := make([]byte, mnist.Pixels)
	for offset := range blend {
		pixel := weight*float64(first[offset]) + (1-weight)*float64(second[offset])
		pixel *= contrast * (1 + syntheticNoise*random.NormFloat64())
		blend[offset] = byte(min(max(pixel, 0), 255))
	}
	return blend
}

// mixForRehearsal returns the old sets and newSet together, newSet repeated to its share.
func mixForRehearsal(newSet mnist.Set, oldSets ...mnist.Set) mnist.Set {
	var mixed mnist.Set
	for _, set := range oldSets {
		mixed.Images = append(mixed.Images, set.Images...)
		mixed.Labels = append(mixed.Labels, set.Labels...)
	}
	repeatCount := 1 + mixed.Len()/rehearsalRatio/newSet.Len()
	mixed.Images = append(mixed.Images, slices.Repeat(newSet.Images, repeatCount)...)
	mixed.Labels = append(mixed.Labels, slices.Repeat(newSet.Labels, repeatCount)...)
	return mixed
}

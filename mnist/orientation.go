package mnist

import (
	"math"
	"strings"
)

const (
	maxSampleSize = 2000 // images that are examined to classify a file

	minMajority        = 0.7 // the share of images that must favor an unexpected transposition
	minZScore          = 3   // of a significant majority, against a fair coin
	minDigitSimilarity = 0.7 // the mean cosine similarity above which unknown images count as digits
)

// sampleIndices returns at most maxSampleSize evenly spaced indices below count.
func sampleIndices(count int) []int {
	indices := make([]int, min(count, maxSampleSize))
	for i := range indices {
		indices[i] = int(int64(i) * int64(count) / int64(len(indices)))
	}
	return indices
}

// normalizeOrientation transposes the images if they are stored column by column.
func (d *decoder) normalizeOrientation(path string) error {
	if d.Transpose != nil {
		d.set.Transposed = *d.Transpose
	} else {
		isTransposed, err := d.detectTransposition(path)
		if err != nil {
			return err
		}
		d.set.Transposed = isTransposed
	}
	if d.set.Transposed {
		for _, image := range d.set.Images {
			transpose(image)
		}
	}
	return nil
}

// detectTransposition lets each image vote for the orientation in which it is
// more similar to a class of the training data, or to a digit if that is unknown.
func (d *decoder) detectTransposition(path string) (bool, error) {
	isLikely := d.reference.isTransposed || strings.HasPrefix(normalizeName(path), "emnist")
	centroids := d.reference.centroids
	isUnknown := len(centroids) == 0
	if isUnknown && d.KeepBackground {
		return isLikely, nil // the network learned its data without this detection
	}
	if isUnknown {
		digits, err := DigitsProfile.parse()
		if err != nil {
			return false, err
		}
		centroids = digits.centroids
	}

	votes := countOrientationVotes(d.set.Images, centroids)
	if isLikely && isUnknown {
		return !isSignificantMajority(votes.asStored, votes.transposed), nil
	}
	if isLikely {
		return votes.transposedSimilarity >= votes.asStoredSimilarity, nil
	}
	if isUnknown && votes.transposedSimilarity < minDigitSimilarity {
		return false, nil
	}
	isLargeMajority := votes.transposed > minMajority*(votes.asStored+votes.transposed)
	return isLargeMajority && isSignificantMajority(votes.transposed, votes.asStored), nil
}

// isSignificantMajority is a one-sided sign test.
func isSignificantMajority(votesFor, votesAgainst float64) bool {
	return votesFor > 0 && votesFor-votesAgainst >= minZScore*math.Sqrt(votesFor+votesAgainst)
}

type orientationVotes struct {
	asStored, transposed                     float64 // image counts
	asStoredSimilarity, transposedSimilarity float64 // means over the images
}

func countOrientationVotes(images [][]byte, centroids []thumbnail) orientationVotes {
	var votes orientationVotes
	sample := gather(images, sampleIndices(len(images)))
	for _, image := range sample {
		small := downsample(image)
		asStored := computeMaxSimilarity(&small, centroids)
		transpose(small[:])
		transposed := computeMaxSimilarity(&small, centroids)
		if asStored > transposed {
			votes.asStored++
		}
		if transposed > asStored {
			votes.transposed++
		}
		votes.asStoredSimilarity += asStored / float64(len(sample))
		votes.transposedSimilarity += transposed / float64(len(sample))
	}
	return votes
}

// computeMaxSimilarity returns the cosine similarity of image to the nearest centroid.
func computeMaxSimilarity(image *thumbnail, centroids []thumbnail) float64 {
	imageNorm := math.Sqrt(image.dot(image))
	maxSimilarity := 0.0
	for i := range centroids {
		centroid := &centroids[i]
		normProduct := imageNorm * math.Sqrt(centroid.dot(centroid))
		if normProduct > 0 {
			maxSimilarity = max(maxSimilarity, image.dot(centroid)/normProduct)
		}
	}
	return maxSimilarity
}

// transpose mirrors a square image about its diagonal, in place.
func transpose(image []byte) {
	side := int(math.Sqrt(float64(len(image))))
	for y := range side {
		for x := range y {
			image[y*side+x], image[x*side+y] = image[x*side+y], image[y*side+x]
		}
	}
}

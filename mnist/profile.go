package mnist

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"digitnet/mnist/internal/intensity"
)

// A Profile summarizes a training set, so that other files can be read with the
// same pixel range and orientation: see [ReadOptions]. It is ASCII text, for a
// model's metadata. The empty Profile means that the training set is unknown.
type Profile string

// DigitsProfile stands for the built-in MNIST digits.
const DigitsProfile Profile = "mnist"

const (
	// A Profile's fields: the pixel range, whether the file was transposed, and the centroids in base64.
	profileFormat = "%g %g %t %s"

	maxCentroids     = 64
	digitsSampleSize = 500
	thumbnailSide    = Side / 2
	thumbnailPixels  = thumbnailSide * thumbnailSide
)

// A profile is a parsed Profile.
type profile struct {
	pixelRange   intensity.Range
	isTransposed bool
	centroids    []thumbnail // the mean image of each class
}

// A thumbnail is an image at half its resolution.
type thumbnail [thumbnailPixels]byte

func downsample(image []byte) thumbnail {
	var small thumbnail
	for i := range small {
		block := image[2*(i/thumbnailSide*Side+i%thumbnailSide):]
		small[i] = byte((int(block[0]) + int(block[1]) + int(block[Side]) + int(block[Side+1])) / 4)
	}
	return small
}

func (t *thumbnail) dot(other *thumbnail) float64 {
	sum := 0
	for i := range t {
		sum += int(t[i]) * int(other[i])
	}
	return float64(sum)
}

// Profile summarizes s. It returns the empty Profile if s has no labeled images.
func (s Set) Profile() Profile {
	if len(s.Labels) == 0 {
		return ""
	}
	imagesByLabel := make(map[int][][]byte)
	for i, label := range s.Labels {
		imagesByLabel[label] = append(imagesByLabel[label], s.Images[i])
	}
	labels := slices.Sorted(maps.Keys(imagesByLabel))
	var centroids []byte
	for _, label := range labels[:min(len(labels), maxCentroids)] {
		centroid := computeCentroid(imagesByLabel[label])
		centroids = append(centroids, centroid[:]...)
	}
	encoded := base64.StdEncoding.EncodeToString(centroids)
	return Profile(fmt.Sprintf(profileFormat, s.pixelRange.Low, s.pixelRange.High, s.Transposed, encoded))
}

func computeCentroid(images [][]byte) thumbnail {
	sample := gather(images, sampleIndices(len(images)))
	var sums [thumbnailPixels]int
	for _, image := range sample {
		for i, pixel := range downsample(image) {
			sums[i] += int(pixel)
		}
	}
	var centroid thumbnail
	for i, sum := range sums {
		centroid[i] = byte(sum / len(sample))
	}
	return centroid
}

var computeDigitsProfile = sync.OnceValues(func() (Profile, error) {
	digits, err := readEmbeddedSet("train", digitsSampleSize)
	digits.pixelRange = intensity.Bytes
	return digits.Profile(), err
})

var errMalformedProfile = errors.New("the model's profile of its training data is malformed")

func (p Profile) parse() (profile, error) {
	if p == "" {
		return profile{}, nil
	}
	if p == DigitsProfile {
		digits, err := computeDigitsProfile()
		if err != nil {
			return profile{}, err
		}
		return digits.parse()
	}
	var parsed profile
	var encoded string
	_, err := fmt.Sscanf(string(p), profileFormat, &parsed.pixelRange.Low, &parsed.pixelRange.High, &parsed.isTransposed, &encoded)
	if err != nil {
		return profile{}, errMalformedProfile
	}
	centroids, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(centroids)%thumbnailPixels != 0 || len(centroids) > maxCentroids*thumbnailPixels {
		return profile{}, errMalformedProfile
	}
	for centroid := range slices.Chunk(centroids, thumbnailPixels) {
		parsed.centroids = append(parsed.centroids, thumbnail(centroid))
	}
	return parsed, nil
}

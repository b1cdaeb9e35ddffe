package intensity

import (
	"errors"
	"fmt"
	"slices"
)

const (
	maxOvershoot       = 0.25 // of the range: resampling overshoots less than this
	referenceTolerance = 0.05 // of the range: two files of one data set differ less than this
	maxOutlierRatio    = 2    // of the largest value to the typical image's largest
	maxFourBitValue    = 16   // in 0..255, an image this faint would be invisible
	minSaturatedImages = 10   // so many images must reach a maximum to establish it as full scale
)

// conventionalMaxima are the full-scale values of floating-point, 8-bit and 16-bit images.
var conventionalMaxima = []float32{1, 255, 65535}

// An OutlierError reports an image whose values do not fit the range of the others.
type OutlierError struct {
	Index            int
	Actual, Expected Range
}

func (e *OutlierError) Error() string {
	return fmt.Sprintf("its pixels are in %v, but most images' are in %v", e.Actual, e.Expected)
}

func (r Range) String() string { return fmt.Sprintf("%.5g..%.5g", r.Low, r.High) }

// contains reports whether other lies in r, extended at each end by tolerance times its width.
func (r Range) contains(other Range, tolerance float32) bool {
	margin := tolerance * (r.High - r.Low)
	return other.Low >= r.Low-margin && other.High <= r.High+margin
}

type imageSummary struct {
	Range
	corner       float32 // the first pixel, which is nearly always background
	hasFractions bool
}

// Statistics summarize the images of one file.
type Statistics struct {
	summaries     []imageSummary
	observed      Range
	hasFractions  bool
	pixelCount    int64
	negativeCount int64
}

// Record adds one image to s.
func (s *Statistics) Record(image []float32) {
	corner := image[0]
	summary := imageSummary{Range: Range{corner, corner}, corner: corner}
	for _, value := range image {
		if value < 0 {
			s.negativeCount++
		}
		if value == corner {
			continue
		}
		summary.Low = min(summary.Low, value)
		summary.High = max(summary.High, value)
		if value != float32(int32(value)) {
			summary.hasFractions = true
		}
	}
	if len(s.summaries) == 0 {
		s.observed = summary.Range
	}
	s.observed = Range{min(s.observed.Low, summary.Low), max(s.observed.High, summary.High)}
	s.hasFractions = s.hasFractions || summary.hasFractions
	s.pixelCount += int64(len(image))
	s.summaries = append(s.summaries, summary)
}

// computeMedian returns the median of a field over the images that are not blank.
func (s *Statistics) computeMedian(field func(imageSummary) float32) float32 {
	values := make([]float32, 0, len(s.summaries))
	for _, summary := range s.summaries {
		if summary.Low != summary.High {
			values = append(values, field(summary))
		}
	}
	if len(values) == 0 {
		return field(s.summaries[0])
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// Options adjust [Statistics.InferRange].
type Options struct {
	Reference Range // of the training data; preferred if the images span most of it
	KeepBytes bool  // values that fit in 0..255 and exceed 1 are not stretched
}

// InferRange returns the range that the images were scaled to.
func (s *Statistics) InferRange(options Options) (Range, error) {
	if options.KeepBytes && Bytes.contains(s.observed, 0) && s.observed.High > 1 {
		return Bytes, nil
	}
	background := s.computeMedian(func(image imageSummary) float32 { return image.corner })
	typicalLow := s.computeMedian(func(image imageSummary) float32 { return image.Low })
	typicalHigh := s.computeMedian(func(image imageSummary) float32 { return image.High })

	// Negative values are overshoot, unless the background or the strokes are negative.
	isSigned := background < 0 || typicalLow < -maxOvershoot*typicalHigh
	if background == 0 && s.negativeCount > s.pixelCount/3 {
		return Range{}, errors.New("each pixel column seems to be centered or standardized separately, which loses the images: save the unscaled pixels")
	}
	inferred := Range{0, s.inferFullScale(typicalHigh)}
	if isSigned {
		inferred = s.observed
		typical := Range{typicalLow, typicalHigh}
		if !typical.contains(s.observed, maxOvershoot) {
			inferred = typical // so that the outlier is reported, and does not compress the others
		}
		isSymmetric := inferred.Low == -1 || inferred.Low == -0.5
		if isSymmetric && inferred.High < -inferred.Low {
			inferred.High = -inferred.Low
		}
	}

	reference := options.Reference
	lowerHalf := Range{reference.Low, (reference.Low + reference.High) / 2}
	spansMost := inferred.contains(lowerHalf, referenceTolerance) && s.observed.High > lowerHalf.High
	if spansMost && reference.contains(s.observed, referenceTolerance) {
		inferred = reference
	}
	for index, image := range s.summaries {
		isUnitScaled := !isSigned && inferred.High >= 255 && image.High <= 1 && image.hasFractions
		if isUnitScaled || !inferred.contains(image.Range, maxOvershoot) {
			return Range{}, &OutlierError{index, image.Range, inferred}
		}
	}
	return inferred, nil
}

// inferFullScale returns the value of full intensity for a range that starts at 0.
func (s *Statistics) inferFullScale(typicalHigh float32) float32 {
	maximum := s.observed.High
	for _, high := range []float32{typicalHigh, maximum} {
		for _, conventional := range conventionalMaxima {
			if high > conventional/2 && high <= conventional*(1+maxOvershoot) {
				return conventional
			}
		}
	}
	// An unconventional range is told from faint images by how many reach the maximum.
	saturatedCount := 0
	for _, image := range s.summaries {
		if image.High >= (1-referenceTolerance)*maximum {
			saturatedCount++
		}
	}
	if maximum > 0 && saturatedCount >= max(minSaturatedImages, len(s.summaries)/4) {
		return maximum
	}
	if maximum <= 1 {
		return 1
	}
	if maximum > maxFourBitValue && maximum <= 255 {
		return 255
	}
	if maximum > maxOutlierRatio*typicalHigh && typicalHigh > 0 {
		return typicalHigh // so that the outlier is reported
	}
	return maximum
}

package picture

import (
	"cmp"
	"slices"
)

// partition returns the elements that satisfy predicate, and the others, in new slices.
func partition[S ~[]T, T any](elements S, predicate func(T) bool) (matching, others S) {
	for _, element := range elements {
		if predicate(element) {
			matching = append(matching, element)
		} else {
			others = append(others, element)
		}
	}
	return matching, others
}

// filter returns the elements that satisfy predicate, in a new slice.
func filter[S ~[]T, T any](elements S, predicate func(T) bool) S {
	matching, _ := partition(elements, predicate)
	return matching
}

// sortByKey sorts elements stably in ascending order of key.
func sortByKey[T any](elements []T, key func(T) float64) {
	slices.SortStableFunc(elements, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
}

// findMinByKey returns the first element with the lowest key. elements must not be empty.
func findMinByKey[T any](elements []T, key func(T) float64) T {
	return slices.MinFunc(elements, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
}

// computeMedian returns the upper median of key. elements must not be empty.
func computeMedian[T any](elements []T, key func(T) float64) float64 {
	keys := make([]float64, len(elements))
	for i, element := range elements {
		keys[i] = key(element)
	}
	slices.Sort(keys)
	return keys[len(keys)/2]
}

// sampleEvenly returns at most maxCount elements, evenly spaced.
func sampleEvenly[T any](elements []T, maxCount int) []T {
	sample := make([]T, min(maxCount, len(elements)))
	for i := range sample {
		sample[i] = elements[i*len(elements)/len(sample)]
	}
	return sample
}

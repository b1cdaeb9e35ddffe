package mnist

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBatchScalesPixels(t *testing.T) {
	set := newDigits(t, 3)
	scaled := set.Batch([]int{2, 0}, 0)
	set.Raw = true
	raw := set.Batch([]int{2, 0}, 0)
	for i, pixel := range set.Images[2] {
		if scaled.At(i, 0) != float64(pixel)/255 {
			t.Fatalf("scaled pixel %d = %v, expected %d/255", i, scaled.At(i, 0), pixel)
		}
		if raw.At(i, 0) != float64(pixel) {
			t.Fatalf("raw pixel %d = %v, expected %d", i, raw.At(i, 0), pixel)
		}
	}
}

func TestBatchIsEmptyForImageOfWrongSize(t *testing.T) {
	set := Set{Images: [][]byte{make([]byte, Pixels), make([]byte, 100)}}
	rowCount := set.Batch([]int{0, 1}, 0).Rows()
	if rowCount != 0 {
		t.Errorf("Batch has %d rows, expected 0", rowCount)
	}
}

// A saved model's held-out images must stay held out, so the permutation is fixed.
func TestSplitIsFixedPartition(t *testing.T) {
	set := newDigits(t, 50)
	for i := range set.Labels {
		set.Labels[i] = i
	}
	chosen, rest := set.Split(5)
	expected := rand.New(rand.NewPCG(0, 0)).Perm(50)
	if !slices.Equal(chosen.Labels, expected[:5]) || !slices.Equal(rest.Labels, expected[5:]) {
		t.Errorf("Split(5) = %v, %v, expected %v, %v", chosen.Labels, rest.Labels, expected[:5], expected[5:])
	}
}

func TestClassesAndChance(t *testing.T) {
	set := Set{Images: make([][]byte, 4), Labels: []int{9, 2, 9, 5}}
	if !slices.Equal(set.Classes(), []int{2, 5, 9}) {
		t.Errorf("Classes of %v = %v, expected [2 5 9]", set.Labels, set.Classes())
	}
	if set.Chance() != 0.5 {
		t.Errorf("Chance of %v = %v, expected 0.5", set.Labels, set.Chance())
	}
}

func TestRelabel(t *testing.T) {
	cases := []struct {
		name              string
		names, classNames []string
		expected          []int
		expectedError     string
	}{
		{name: "subset of the names", names: []string{"c", "b"}, classNames: []string{"a", "b", "c"}, expected: []int{2, 1}},
		{name: "integers among names", names: []string{"7", "3"}, classNames: []string{"3", "7", "A"}, expected: []int{1, 0}},
		{name: "integers", names: []string{"7", "-3"}, expected: []int{7, -3}},
		{name: "unknown name", names: []string{"a", "z"}, classNames: []string{"a", "b"}, expectedError: `2.png: the label "z" is not one of`},
		{name: "name for integer classes", names: []string{"7", "z"}, expectedError: `2.png: the label is "z"`},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			set := Set{ImageFiles: []string{"1.png", "2.png"}}
			set.Labels, set.ClassNames = EncodeClassNames(c.names)
			actual, err := set.Relabel(c.classNames)
			if c.expectedError != "" {
				assertError(t, err, c.expectedError)
				return
			}
			if err != nil || !slices.Equal(actual.Labels, c.expected) {
				t.Errorf("Relabel(%q) of %q = %v, %v, expected %v", c.classNames, c.names, actual.Labels, err, c.expected)
			}
		})
	}
}

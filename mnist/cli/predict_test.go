package cli

import (
	"encoding/csv"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const memorizeFlags = " -holdout 0 -recipe relu -hidden 30 -epochs 200 -save m"

func formatLetter(label int) string { return string(rune('a' + label)) }

func TestPredictPrintsClassNames(t *testing.T) {
	w := newWorkspace(t)
	w.writeCSV("bare.csv", w.digits, nil)
	w.writePNG("zero.png", w.digits.Images[slices.Index(w.digits.Labels, 0)])
	w.writePNG("blank.png", nil)
	cases := []struct {
		name        string
		formatLabel func(int) string
	}{
		{"integers from 11", func(label int) string { return strconv.Itoa(label + 11) }},
		{"letters", formatLetter},
	}
	for _, c := range cases {
		w.runCase(c.name, func(w workspace) {
			w.writeCSV("named.csv", w.digits, c.formatLabel)
			w.runCommand("-data named.csv"+memorizeFlags, 0, "")
			expected := "ImageId,Label\n"
			for index, label := range w.digits.Labels {
				expected += fmt.Sprintf("%d,%s\n", index+1, c.formatLabel(label))
			}
			actual := w.runCommand("predict bare.csv -load m", 0, "bare.csv: 600 images")
			if actual != expected {
				w.Errorf("predicted %.80q…, expected %.80q…", actual, expected)
			}

			actual = w.runCommand("predict -load m blank.png zero.png", 1, "blank.png: no digit found")
			pattern := `^zero.png: ` + c.formatLabel(0) + ` \(\d+\.\d%\)\n$`
			if !regexp.MustCompile(pattern).MatchString(actual) {
				w.Errorf("predicted %q, expected %s", actual, pattern)
			}
		})
	}
}

func TestPredictKeepsIDsAndPrintsProbabilities(t *testing.T) {
	w := newWorkspace(t)
	w.runCommand("-data d.csv"+memorizeFlags, 0, "")
	header := "id"
	for index := range 784 {
		header += fmt.Sprint(",pixel", index)
	}
	w.writeCSV("ids.csv", w.digits.Select([]int{0}), func(int) string { return header + "\n5002" })

	stdout := w.runCommand("predict -load m -probabilities ids.csv", 0, "")
	rows, err := csv.NewReader(strings.NewReader(stdout)).ReadAll()
	w.requireNoError(err)
	expectedStart := fmt.Sprintf("input,prediction,0,1,2,3,4,5,6,7,8,9\n5002,%d,", w.digits.Labels[0])
	if !strings.HasPrefix(stdout, expectedStart) {
		t.Fatalf("standard output is %q, expected it to start with %q", stdout, expectedStart)
	}
	sum := 0.0
	for _, cell := range rows[1][2:] {
		probability, err := strconv.ParseFloat(cell, 64)
		w.requireNoError(err)
		sum += probability
	}
	if math.Abs(sum-1) > 1e-6 {
		t.Errorf("the softmax outputs %v sum to %v, expected 1", rows[1][2:], sum)
	}
}

func TestEscapeCell(t *testing.T) {
	cases := []struct{ text, expected string }{
		{"cat", "cat"},
		{"-3", "-3"},
		{"+", "+"},
		{"=A1", "'=A1"},
		{" @SUM(A1)", "' @SUM(A1)"},
		{"a\x1b", `a\x1b`},
	}
	for _, c := range cases {
		t.Run(c.expected, func(t *testing.T) {
			actual := escapeCell(c.text)
			if actual != c.expected {
				t.Errorf("escapeCell(%q) = %q, expected %q", c.text, actual, c.expected)
			}
		})
	}
}

func TestDirectoriesOfPictures(t *testing.T) {
	w := newWorkspace(t)
	for index := range 100 {
		w.writePNG(fmt.Sprintf("pictures/%s/%d.png", formatLetter(w.digits.Labels[index]), index), w.digits.Images[index])
	}
	w.writeFile("pictures/a/notes.txt", "not a picture")
	w.runCommand("-data pictures -test pictures"+memorizeFlags, 0, "pictures: 100 images, 10 classes")

	accuracy := w.parseAccuracy(w.runCommand("eval -load m pictures", 0, ""), "accuracy")
	if accuracy != 100 {
		t.Errorf("eval gives %v%% on the training pictures, expected 100%%", accuracy)
	}
	stdout := w.runCommand("predict -load m pictures", 0, "")
	matches := regexp.MustCompile(`(?m)^pictures.(\w).\d+\.png: (\w) `).FindAllStringSubmatch(stdout, -1)
	if len(matches) != 100 {
		t.Errorf("predict printed %d results, expected 100:\n%s", len(matches), stdout)
	}
	for _, match := range matches {
		if match[1] != match[2] {
			t.Errorf("predicted %q, expected class %s", match[0], match[1])
		}
	}
	rowCount := strings.Count(w.runCommand("predict -load m pictures -probabilities", 0, ""), "\n")
	if rowCount != 101 {
		t.Errorf("-probabilities printed %d rows, expected a header and 100", rowCount)
	}
}

func TestPredictReadsAPipe(t *testing.T) {
	w := newWorkspace(t)
	w.runCommand("-data d.csv"+memorizeFlags, 0, "")
	w.writePNG("digit.png", w.digits.Images[0])
	for _, name := range []string{"digit.png", "d.csv"} {
		w.runCase(name, func(w workspace) {
			expected := strings.Replace(w.runCommand("predict -load m "+name, 0, ""), name, "-", 1)
			command := w.newCommand("predict -load m -")
			command.Stdin = strings.NewReader(w.readFile(name))
			actual, err := command.Output()
			w.requireNoError(err)
			if string(actual) != expected {
				w.Errorf("from a pipe %.80q, expected %.80q", actual, expected)
			}
		})
	}
}

func TestPicturesAgreeWithTheCSVOfAModelOfObjects(t *testing.T) {
	w := newWorkspace(t)
	// A gray block behind each digit makes it an object, which segmentation would alter.
	objects := mapPixels(w.digits, func(pixels []byte, row, column int) byte {
		if min(row, column) < 3 || max(row, column) > 24 {
			return 0
		}
		return max(60, pixels[row*28+column])
	})
	w.writeCSV("objects.csv", objects, strconv.Itoa)
	for index := range 100 {
		w.writePNG(fmt.Sprintf("pictures/%d/%d.png", objects.Labels[index], index), objects.Images[index])
	}
	objects.Images = objects.Images[:100]
	w.writeCSV("first.csv", objects, strconv.Itoa)
	w.runCommand("-data objects.csv -rate 0.1"+memorizeFlags, 0, "")
	expected := w.runCommand("eval -load m first.csv", 0, "")
	actual := w.runCommand("eval -load m pictures", 0, "whole pictures")
	if actual != expected {
		t.Errorf("the pictures give %q, expected the CSV's %q", actual, expected)
	}
}

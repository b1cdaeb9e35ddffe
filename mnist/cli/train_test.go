package cli

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"digitnet/mnist"
)

func TestEveryRecipeLearnsAndLoadsAgain(t *testing.T) {
	w := newWorkspace(t)
	cases := []struct {
		flags       string
		minAccuracy float64
	}{
		{"-recipe sigmoid -epochs 200", 85},
		{"-recipe published -epochs 300", 50},
		{"-recipe relu -epochs 100", 85},
		{"-recipe tuned -hidden 40 -batch 32 -rate 0.05 -epochs 15", 85},
		{"-hidden none -epochs 100", 85},
		{"-activation tanh -loss squared-error -optimizer adam -rate 0.01 -epochs 100", 85},
	}
	for _, c := range cases {
		w.runCase(c.flags, func(w workspace) {
			stdout := w.runCommand("train -data d.csv -save m "+c.flags, 0, "60 of 600")
			accuracy := w.parseAccuracy(stdout, "train accuracy")
			if accuracy < c.minAccuracy {
				w.Errorf("train accuracy %v%%, expected at least %v%%", accuracy, c.minAccuracy)
			}
			saved := w.readFile("m")
			again := w.runCommand("-data d.csv -load m -epochs 0 -seed 9 -save m", 0, "")
			if again != stdout {
				w.Errorf("the loaded model prints %q, expected %q", again, stdout)
			}
			if w.readFile("m") != saved {
				w.Error("-epochs 0 changed the file")
			}
		})
	}
}

func TestResumingEqualsOneRun(t *testing.T) {
	w := newWorkspace(t)
	cases := []struct {
		flags     string
		tolerance float64
	}{
		{"-recipe relu", 0},
		{"-loss squared-error -activation tanh -limit 100 -holdout 0.3", 0},
		{"-recipe published", 1e-26}, // its first layer is rounded in the file
	}
	for index, c := range cases {
		w.runCase(c.flags, func(w workspace) {
			whole := fmt.Sprint("whole", index)
			half := fmt.Sprint("half", index)
			halves := fmt.Sprint("halves", index)
			w.runCommand("-data d.csv -hidden 20 -rate 0.01 -epochs 20 -save "+whole+" "+c.flags, 0, "")
			w.runCommand("-data d.csv -hidden 20 -rate 0.01 -epochs 10 -save "+half+" "+c.flags, 0, "")
			w.runCommand("-data d.csv -load "+half+" -save "+halves, 0, "epoch 10/10")
			expected := w.loadModel(whole).Theta[1]
			difference := w.loadModel(halves).Theta[1]
			difference.Sub(difference, expected)
			relativeError := difference.Dot(difference) / expected.Dot(expected)
			if !(relativeError <= c.tolerance) {
				w.Errorf("squared relative error %v, expected at most %v", relativeError, c.tolerance)
			}
		})
	}
}

func TestModelDependsOnTheSeedAndNotOnTheCoreCount(t *testing.T) {
	w := newWorkspace(t)
	trainModel := func(coreCount, seed int) string {
		name := fmt.Sprint("m", coreCount, "-", seed)
		command := w.newCommand(fmt.Sprint("-data d.csv -recipe tuned -epochs 2 -save ", name, " -seed ", seed))
		command.Env = append(command.Environ(), fmt.Sprint("GOMAXPROCS=", coreCount))
		w.requireNoError(command.Run())
		return w.readFile(name)
	}
	expected := trainModel(1, 1)
	for _, coreCount := range []int{2, 3, 16} {
		if trainModel(coreCount, 1) != expected {
			t.Errorf("the model from %d cores differs from the model from 1", coreCount)
		}
	}
	if trainModel(1, 2) == expected {
		t.Error("seeds 1 and 2 give the same model")
	}
}

func TestFineTuningLearnsNewImagesAndKeepsMNIST(t *testing.T) {
	w := newWorkspace(t)
	stdout := w.runCommand("-recipe relu -hidden 32 -batch 100 -momentum 0.9 -rate 0.1 -decay -epochs 2 -save m", 0, "")
	before := w.parseAccuracy(stdout, "test accuracy")

	var sevens []int
	for index, label := range w.digits.Labels {
		if label == 7 && len(sevens) < 12 {
			sevens = append(sevens, index)
		}
	}
	mirrored := mapPixels(w.digits.Select(sevens), func(pixels []byte, row, column int) byte {
		return pixels[(row+1)*mnist.Side-1-column]
	})
	w.writeCSV("new.csv", mirrored, strconv.Itoa)
	// The second run must not take new.csv for the model's own training data.
	for run := range 2 {
		stdout = w.runCommand("-load m -data new.csv -transpose=false -epochs 1 -save m", 0, "% before, ")
		learned := w.parseAccuracy(stdout, "train accuracy")
		after := w.parseAccuracy(stdout, "test accuracy")
		if learned < 100 || after < before-0.5 {
			t.Errorf("run %d: %v%% on the new images and %v%% on MNIST, expected 100%% and about %v%%", run, learned, after, before)
		}
	}

	stdout = w.runCommand("-load m -limit 12 -epochs 1 -save m", 0, "% before, ")
	after := w.parseAccuracy(stdout, "test accuracy")
	if after < before-0.5 {
		t.Errorf("-limit 12 left %v%% on MNIST, expected about %v%%", after, before)
	}
}

func TestFineTuningKeepsOtherDataThanMNIST(t *testing.T) {
	w := newWorkspace(t)
	rotated := mapPixels(w.digits, func(pixels []byte, row, column int) byte {
		return pixels[mnist.Pixels-1-row*mnist.Side-column]
	})
	w.writeCSV("old.csv", rotated, formatLetter)
	newSet, _ := w.digits.Split(5)
	w.writeCSV("new.csv", newSet, func(int) string { return "c" })
	w.runCommand("-data old.csv"+memorizeFlags, 0, "")
	saved := w.readFile("m")

	stdout := w.runCommand("-load m -data new.csv -test old.csv -transpose=false -save m", 0, "10000 synthetic")
	learned := w.parseAccuracy(stdout, "train accuracy")
	kept := w.parseAccuracy(stdout, "test accuracy")
	if learned < 100 || kept < 90 {
		t.Errorf("%v%% on the new images and %v%% on the old, expected 100%% and at least 90%%", learned, kept)
	}

	withoutMeans := strings.Replace(saved, keyClassMeans, strings.ToUpper(keyClassMeans), 1)
	w.writeFile("m", withoutMeans)
	w.runCommand("-load m -data new.csv -transpose=false -epochs 30 -save m", 1, "m.fine-tuned")
	if w.readFile("m") != withoutMeans {
		t.Error("fine-tuning without rehearsal replaced its model")
	}
}

func TestHistory(t *testing.T) {
	w := newWorkspace(t)
	stdout := w.runCommand("-data d.csv -limit 50 -epochs 251 -history h.csv", 0, "50 of 540")
	rows, err := csv.NewReader(strings.NewReader(w.readFile("h.csv"))).ReadAll()
	w.requireNoError(err)
	if len(rows) != 252 || strings.Join(rows[0], ",") != "epoch,cost,test_cost,train_accuracy,test_accuracy" {
		t.Fatalf("%d rows from %q, expected a header and 251 epochs", len(rows), rows[0])
	}
	scoredCount := 0
	for _, row := range rows[1:] {
		if row[2] != "" {
			scoredCount++
		}
	}
	if scoredCount < 100 {
		t.Errorf("%d epochs are scored, expected at least 100", scoredCount)
	}
	accuracy, err := strconv.ParseFloat(rows[251][4], 64)
	w.requireNoError(err)
	if !strings.Contains(stdout, FormatAccuracy("test accuracy", accuracy)) {
		t.Errorf("the last test_accuracy is %v, expected that of %q", accuracy, stdout)
	}
}

func TestHoldoutZeroTrainsOnEverything(t *testing.T) {
	w := newWorkspace(t)
	stdout := w.runCommand("-data d.csv -holdout 0 -epochs 30 -save m -history h.csv -report r.html", 0, "")
	expected := "train " + w.runCommand("eval d.csv -load m", 0, "d.csv: 600 images")
	if stdout != expected {
		t.Errorf("standard output is %q, expected %q", stdout, expected)
	}
}

func TestLightBackgroundGivesTheSameWeights(t *testing.T) {
	w := newWorkspace(t)
	inverted := mapPixels(w.digits, func(pixels []byte, row, column int) byte { return 255 - pixels[row*mnist.Side+column] })
	w.writeCSV("light.csv", inverted, strconv.Itoa)
	w.runCommand("-data d.csv -epochs 20 -save dark", 0, "")
	w.runCommand("-data light.csv -epochs 20 -save light", 0, "light background inverted")
	difference := w.loadModel("light").Theta[1]
	difference.Sub(difference, w.loadModel("dark").Theta[1])
	if difference.Dot(difference) != 0 {
		t.Errorf("the weights' squared distance is %v, expected 0", difference.Dot(difference))
	}
}

func TestModelThatLearnedALightBackgroundKeepsItsAccuracy(t *testing.T) {
	w := newWorkspace(t)
	inverted := mapPixels(w.digits, func(pixels []byte, row, column int) byte { return 255 - pixels[row*mnist.Side+column] })
	w.writeCSV("light.csv", inverted, strconv.Itoa)
	w.runCommand("-data d.csv"+memorizeFlags, 0, "")

	// Make it take 1 − x, with only the metadata that the first release wrote.
	model := w.loadModel("m")
	model.FoldInputScaling(1, -1)
	model.Metadata = map[string]string{keyEmbeddedData: "false"}
	var file strings.Builder
	w.requireNoError(model.Save(&file))
	w.writeFile("m", file.String())
	accuracy := w.parseAccuracy(w.runCommand("eval -load m light.csv", 0, ""), "accuracy")
	if accuracy != 100 {
		t.Errorf("accuracy %v%% on its training file, expected 100%%", accuracy)
	}
}

func TestEvalReadsADirectoryWithOnlyATrainingSet(t *testing.T) {
	w := newWorkspace(t)
	w.runCommand("-data d.csv"+memorizeFlags, 0, "")
	w.writeFile("idx/train-images-idx3-ubyte", "\x00\x00\x08\x03\x00\x00\x00\x01\x00\x00\x00\x1c\x00\x00\x00\x1c"+string(w.digits.Images[0]))
	w.writeFile("idx/train-labels-idx1-ubyte", "\x00\x00\x08\x01\x00\x00\x00\x01"+string(rune(w.digits.Labels[0])))
	accuracy := w.parseAccuracy(w.runCommand("eval -load m idx", 0, "train-images"), "accuracy")
	if accuracy != 100 {
		t.Errorf("accuracy %v%% on a training image, expected 100%%", accuracy)
	}
}

func TestReportShowsTheRunAndEscapesFileNames(t *testing.T) {
	w := newWorkspace(t)
	const name = "it's&amp.csv"
	w.writeCSV(name, w.digits, strconv.Itoa)
	stdout := w.runCommand("-epochs 60 -save m -report a.html -data "+name, 0, "")
	w.runCommand("-epochs 0 -load m -report b.html -data "+name, 0, "")
	accuracy := fmt.Sprintf("%.2f%%", w.parseAccuracy(stdout, "test accuracy"))
	for _, file := range []string{"a.html", "b.html"} {
		for _, expected := range []string{accuracy, "&amp;amp.csv"} {
			if !strings.Contains(w.readFile(file), expected) {
				t.Errorf("%s lacks %q", file, expected)
			}
		}
	}
}

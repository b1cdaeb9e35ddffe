package cli

import (
	"strconv"
	"strings"
	"testing"
)

func TestWrongUsageExitsWith2(t *testing.T) {
	w := newWorkspace(t)
	w.runCommand("-data d.csv -epochs 0 -save m", 0, "")
	w.writeFile("foreign", strings.Replace(w.readFile("m"), `"recipe"`, `"Recipe"`, 1))
	cases := []struct{ line, expectedStderr string }{
		{"trian", "unknown command"},
		{"-x", "not defined"},
		{"-recipe best", "unknown recipe"},
		{"-save=", "is empty"},
		{"-epochs -1", "-epochs must"},
		{"-seed -1", "-seed must"},
		{"-rate NaN", "-rate must"},
		{"-hidden 0", "at least 1"},
		{"-hidden 5,,5", "integers"},
		{"-hidden 1000000000", "too large"},
		{"-hidden 256 128 -save m", `argument "128"`},
		{"-hidden none -activation relu", "has none"},
		{"-activation softmax", "-activation must"},
		{"-recipe relu -loss squared-error", "softmax"},
		{"-optimizer adam -momentum 0.9", "-momentum"},
		{"-limit 0", "-limit"},
		{"-holdout 1", "-holdout"},
		{"-holdout 0.2 -test d.csv", "give one"},
		{"-data d.csv -holdout 0.9999", "leaves none"},
		{"-transpose", "-data"},
		{"check -epochs 1", "not defined"},
		{"predict d.csv", "-load FILE"},
		{"predict -load m", "INPUT"},
		{"eval d.csv", "-load FILE"},
		{"-data d.csv -save ./d.csv", "also uses"},
		{"-save x -report x", "also uses"},
		{"-data d.csv -load m -report m", "also uses"},
		{"-report m", "not a web page"},
		{"-save d.csv", "not a model"},
		{"-history d.csv", "not a history"},
		{"-data d.csv -load m -hidden 9", "contradicts"},
		{"-data d.csv -load m -recipe relu", "contradicts"},
		{"-data d.csv -load m -activation tanh", "contradicts"},
		{"-load m a.jpg", "digitnet predict"},
		{"-load m", "-data"},
		{"-data d.csv -load foreign", "give a -recipe"},
	}
	for _, c := range cases {
		w.runCase(c.line, func(w workspace) { w.runCommand(c.line, 2, c.expectedStderr) })
	}
}

func TestFailuresExitWith1(t *testing.T) {
	w := newWorkspace(t)
	w.writeCSV("bare.csv", w.digits, nil)
	w.digits.Labels[4] = 12
	w.writeCSV("new-class.csv", w.digits, strconv.Itoa)
	w.runCommand("-data d.csv -epochs 0 -save m", 0, "")
	cases := []struct{ line, expectedStderr string }{
		{"-save missing/m", "missing/m: cannot write"},
		{"-report .", ".: cannot write"},
		{"-load d.csv", "d.csv: not a safetensors"},
		{"-load mlp\x1b", `mlp\x1b`},
		{"-data bare.csv", "bare.csv: "},
		{"-data d.csv -test new-class.csv", "new-class.csv: line 5"},
		{"-load m -data new-class.csv", "new-class.csv: line 5"},
		{"eval -load m new-class.csv", "new-class.csv: line 5"},
		{"-data d.csv -lambda 1e9 -save diverged", "no longer a finite number; try a smaller -rate"},
		{"eval -load diverged", "open diverged"},
	}
	for _, c := range cases {
		w.runCase(c.line, func(w workspace) {
			stdout := w.runCommand(c.line, 1, c.expectedStderr)
			if stdout != "" {
				w.Errorf("standard output is %q, expected nothing", stdout)
			}
		})
	}
}

func TestFailedRunDoesNotReplaceAModel(t *testing.T) {
	w := newWorkspace(t)
	w.runCommand("-data d.csv -epochs 20 -save m.st", 0, "")
	saved := w.readFile("m.st")
	w.runCommand("-data d.csv -recipe relu -rate 500 -epochs 20", 0, "no better than guessing; try")
	w.runCommand("-data d.csv -recipe relu -rate 500 -epochs 20 -save m.st", 1, "m.failed.st")
	if w.readFile("m.st") != saved {
		t.Error("m.st was replaced")
	}
}

func TestHelpFitsOneScreen(t *testing.T) {
	w := newWorkspace(t)
	help := w.runCommand("-h", 0, "")
	if strings.Count(help, "\n") > 23 {
		t.Errorf("the help has %d lines, expected at most 23", strings.Count(help, "\n"))
	}
	for _, names := range commandFlags {
		for _, name := range names {
			if !strings.Contains(help, "-"+name+" ") {
				t.Errorf("the help lacks -%s", name)
			}
		}
	}
}

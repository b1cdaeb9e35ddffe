package cli

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"digitnet/mnist"
)

// programPath is the built program, which the tests run as a user does.
var programPath string

func TestMain(m *testing.M) {
	directory, err := os.MkdirTemp("", "digitnet-test")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(directory)
	programPath = filepath.Join(directory, "digitnet.exe")
	output, err := exec.Command("go", "build", "-o", programPath, "digitnet").CombinedOutput()
	if err != nil {
		panic(fmt.Sprintf("go build: %v\n%s", err, output))
	}
	m.Run()
}

// A workspace is a test's own directory. In it, d.csv holds 600 labelled digits.
type workspace struct {
	*testing.T
	directory string
	digits    mnist.Set
}

func newWorkspace(t *testing.T) workspace {
	t.Parallel()
	w := workspace{T: t, directory: t.TempDir()}
	_, err := os.Stat("../../main.go") // go test's cache then depends on it
	w.requireNoError(err)
	sets, err := loadBuiltInSets()
	w.requireNoError(err)
	w.digits, _ = sets[0].Split(600)
	w.writeCSV("d.csv", w.digits, strconv.Itoa)
	return w
}

// runCase runs a subtest in the same directory.
func (w workspace) runCase(name string, test func(w workspace)) {
	w.Run(name, func(t *testing.T) { test(workspace{t, w.directory, w.digits}) })
}

func (w workspace) requireNoError(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w workspace) writeFile(name, contents string) {
	w.Helper()
	path := filepath.Join(w.directory, name)
	w.requireNoError(os.MkdirAll(filepath.Dir(path), 0o777))
	w.requireNoError(os.WriteFile(path, []byte(contents), 0o666))
}

func (w workspace) readFile(name string) string {
	w.Helper()
	contents, err := os.ReadFile(filepath.Join(w.directory, name))
	w.requireNoError(err)
	return string(contents)
}

// writeCSV writes set, with no label column if formatLabel is nil.
func (w workspace) writeCSV(name string, set mnist.Set, formatLabel func(label int) string) {
	var text []byte
	for index, pixels := range set.Images {
		if formatLabel != nil {
			text = append(text, formatLabel(set.Labels[index])+","...)
		}
		for _, pixel := range pixels {
			text = strconv.AppendInt(text, int64(pixel), 10)
			text = append(text, ',')
		}
		text[len(text)-1] = '\n'
	}
	w.writeFile(name, string(text))
}

func (w workspace) writePNG(name string, pixels []byte) {
	picture := image.NewGray(image.Rect(0, 0, mnist.Side, mnist.Side))
	copy(picture.Pix, pixels)
	var file bytes.Buffer
	w.requireNoError(png.Encode(&file, picture))
	w.writeFile(name, file.String())
}

func (w workspace) newCommand(line string) *exec.Cmd {
	command := exec.Command(programPath, strings.Fields(line)...)
	command.Dir = w.directory
	return command
}

// runCommand checks a command's exit status and standard error, and returns its standard output.
func (w workspace) runCommand(line string, expectedStatus int, expectedStderr string) string {
	w.Helper()
	var stderr strings.Builder
	command := w.newCommand(line)
	command.Stderr = &stderr
	stdout, _ := command.Output()
	status := command.ProcessState.ExitCode()
	if status != expectedStatus || !strings.Contains(stderr.String(), expectedStderr) {
		w.Fatalf("digitnet %s: status %d, expected %d and %q in:\n%s", line, status, expectedStatus, expectedStderr, &stderr)
	}
	return string(stdout)
}

// parseAccuracy returns the percentage on the line "name: 12.34%".
func (w workspace) parseAccuracy(stdout, name string) float64 {
	w.Helper()
	match := regexp.MustCompile(`(?m)^` + name + `: (\d+\.\d\d)%$`).FindStringSubmatch(stdout)
	if match == nil {
		w.Fatalf("standard output is %q, expected a line for %q", stdout, name)
	}
	accuracy, err := strconv.ParseFloat(match[1], 64)
	w.requireNoError(err)
	return accuracy
}

func (w workspace) loadModel(name string) Model {
	w.Helper()
	model, err := LoadModel(filepath.Join(w.directory, name))
	w.requireNoError(err)
	return model
}

func mapPixels(set mnist.Set, getPixel func(pixels []byte, row, column int) byte) mnist.Set {
	mapped := mnist.Set{Labels: set.Labels}
	for _, pixels := range set.Images {
		result := make([]byte, mnist.Pixels)
		for index := range result {
			result[index] = getPixel(pixels, index/mnist.Side, index%mnist.Side)
		}
		mapped.Images = append(mapped.Images, result)
	}
	return mapped
}

package cli

import (
	"bufio"
	"io"
	"os"
	ossignal "os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestSignalSavesBesideTheOldModel(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			if signal == syscall.SIGHUP && ossignal.Ignored(signal) {
				t.Skip("the tests run under nohup")
			}
			w := newWorkspace(t)
			w.runCommand("-data d.csv -epochs 0 -save m.st", 0, "")
			saved := w.readFile("m.st")

			var stdout strings.Builder
			command := w.newCommand("-data d.csv -epochs 3000 -save m.st")
			command.Stdout = &stdout
			stderr, err := command.StderrPipe()
			w.requireNoError(err)
			w.requireNoError(command.Start())
			for lines := bufio.NewScanner(stderr); lines.Scan(); {
				if strings.Contains(lines.Text(), "cost") {
					break
				}
			}
			w.requireNoError(command.Process.Signal(signal))
			io.Copy(io.Discard, stderr)
			command.Wait()

			if command.ProcessState.ExitCode() != 1 {
				t.Errorf("%v, expected exit status 1", command.ProcessState)
			}
			scored := w.runCommand("-data d.csv -load m.interrupted.st -epochs 0", 0, "")
			if scored != stdout.String() {
				t.Errorf("the saved model prints %q, expected %q", scored, &stdout)
			}
			if w.readFile("m.st") != saved {
				t.Error("m.st was replaced")
			}
		})
	}
}

// redirectCommand runs a command with its standard output appended to path, and returns its exit status.
func (w workspace) redirectCommand(line, path string) int {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	w.requireNoError(err)
	defer file.Close()
	command := w.newCommand(line)
	command.Stdout = file
	command.Run()
	return command.ProcessState.ExitCode()
}

func TestStandardOutputAsAFile(t *testing.T) {
	w := newWorkspace(t)
	w.runCommand("-data d.csv -epochs 20 -save expected", 0, "")
	w.redirectCommand("-data d.csv -epochs 20 -save /dev/stdout", filepath.Join(w.directory, "m"))
	if w.readFile("m") != w.readFile("expected") {
		t.Error("the model on standard output differs from the model in a file")
	}

	w.writeFile("log", "earlier\n")
	w.redirectCommand("-data d.csv -epochs 20 -report /dev/stdout", filepath.Join(w.directory, "log"))
	if !strings.HasPrefix(w.readFile("log"), "earlier\n<") {
		t.Errorf("the log starts with %.20q, expected its old line and then the page", w.readFile("log"))
	}

	for _, line := range []string{"-h", "check -hidden 2", "-data d.csv -epochs 1", "eval -load m d.csv", "predict -load m d.csv"} {
		status := w.redirectCommand(line, "/dev/full")
		if status != 1 {
			t.Errorf("digitnet %s > /dev/full: status %d, expected 1", line, status)
		}
	}
}

func TestFailedWriteSavesElsewhere(t *testing.T) {
	w := newWorkspace(t)
	expected := w.runCommand("-data d.csv -epochs 20 -save /dev/full", 1, "saved the network to digitnet-recovered.safetensors")
	actual := w.runCommand("-data d.csv -epochs 0 -load digitnet-recovered.safetensors", 0, "")
	if actual != expected {
		t.Errorf("the recovered model prints %q, expected %q", actual, expected)
	}
}

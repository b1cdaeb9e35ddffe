package safefile

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func writeText(s string, result error) func(io.Writer) error {
	return func(w io.Writer) error {
		io.WriteString(w, s)
		return result
	}
}

func Example() {
	directory, err := os.MkdirTemp("", "")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(directory)
	path := filepath.Join(directory, "model")

	Write(path, writeText("old", nil))
	Write(path, writeText("half of the n", errors.New("the disk is full")))
	contents, _ := os.ReadFile(path)
	files, _ := os.ReadDir(directory)
	fmt.Println(string(contents), len(files))
	// Output: old 1
}

func TestCheckNamesThePath(t *testing.T) {
	cases := []struct{ name, suffix string }{
		{"a directory", ""},
		{"in a missing directory", "/missing/m"},
		{"a missing directory", "/missing/"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			path := t.TempDir() + c.suffix
			err := Check(path)
			if err == nil || !strings.HasPrefix(err.Error(), path+": cannot write") {
				t.Errorf("Check(%q) = %v, expected an error that names the path", path, err)
			}
		})
	}
}

func TestCheckLeavesNoFile(t *testing.T) {
	directory := t.TempDir()
	requireNoError(t, Check(filepath.Join(directory, "m")))
	files, err := os.ReadDir(directory)
	requireNoError(t, err)
	if len(files) > 0 {
		t.Errorf("Check left %v, expected no file", files)
	}
}

func TestWriteKeepsALinkAndAMode(t *testing.T) {
	directory := t.TempDir()
	target := filepath.Join(directory, "target")
	link := filepath.Join(directory, "link")
	requireNoError(t, os.WriteFile(target, nil, 0o600))
	err := os.Symlink(target, link)
	if err != nil {
		t.Skip(err)
	}
	before, err := os.Stat(target)
	requireNoError(t, err)

	requireNoError(t, Write(link, writeText("new", nil)))
	contents, err := os.ReadFile(target)
	requireNoError(t, err)
	if string(contents) != "new" {
		t.Errorf("the link's target holds %q, expected %q", contents, "new")
	}
	after, err := os.Stat(target)
	requireNoError(t, err)
	if after.Mode() != before.Mode() {
		t.Errorf("the mode is %v, expected %v", after.Mode(), before.Mode())
	}
}

func TestSameOnFilesThatDoNotExist(t *testing.T) {
	directory := t.TempDir()
	cases := []struct {
		other    string
		expected bool
	}{
		{"/./m.bin", true},
		{"/n.bin", false},
	}
	for _, c := range cases {
		t.Run(c.other, func(t *testing.T) {
			actual := Same(directory+"/m.bin", directory+c.other)
			if actual != c.expected {
				t.Errorf("Same(/m.bin, %s) = %v, expected %v", c.other, actual, c.expected)
			}
		})
	}
}

func TestUnusedNumbersItsNames(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m.bin")
	for _, expected := range []string{"m.bin", "m.tag.bin", "m.tag-2.bin", "m.tag-3.bin"} {
		actual := Unused(path, "tag")
		if filepath.Base(actual) != expected {
			t.Errorf("Unused = %s, expected %s", actual, expected)
		}
		requireNoError(t, Write(actual, writeText("", nil)))
	}
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

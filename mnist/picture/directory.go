package picture

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// pictureExtensions mark a file as a picture whatever its content, so that a
// damaged or unsupported one is reported and not skipped.
var pictureExtensions = []string{".png", ".jpg", ".jpeg", ".gif", ".heic", ".heif", ".avif", ".webp", ".tif", ".tiff", ".bmp"}

// List returns the paths of the pictures under directory, recursively, in lexical
// order. It follows symbolic links, and skips hidden files and other kinds of file.
func List(directory string) ([]string, error) {
	return listRecursively(directory, nil)
}

// listRecursively skips a directory that is among its ancestors, which is a symbolic link cycle.
func listRecursively(directory string, ancestors []fs.FileInfo) ([]string, error) {
	info, err := os.Stat(directory)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", directory, stripPath(err))
	}
	if slices.ContainsFunc(ancestors, func(ancestor fs.FileInfo) bool { return os.SameFile(ancestor, info) }) {
		return nil, nil
	}
	files, subdirectories, err := readDirectory(directory)
	if err != nil {
		return nil, err
	}
	paths := slices.DeleteFunc(files, func(path string) bool { return !isPictureFile(path) })
	for _, subdirectory := range subdirectories {
		nested, err := listRecursively(subdirectory, append(ancestors, info))
		if err != nil {
			return nil, err
		}
		paths = append(paths, nested...)
	}
	slices.Sort(paths)
	return paths, nil
}

// readDirectory returns the paths of directory's files and subdirectories that are not hidden.
func readDirectory(directory string) (files, subdirectories []string, err error) {
	entries, err := os.ReadDir(directory)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", directory, stripPath(err))
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX" {
			continue
		}
		path := filepath.Join(directory, entry.Name())
		mode := entry.Type()
		if mode&fs.ModeSymlink != 0 {
			mode = 0 // a broken link is listed as a file, so that reading it reports the error
			target, err := os.Stat(path)
			if err == nil {
				mode = target.Mode()
			}
		}
		if mode.IsDir() {
			subdirectories = append(subdirectories, path)
		}
		if mode.IsRegular() {
			files = append(files, path)
		}
	}
	return files, subdirectories, nil
}

// isPictureFile reports whether path has a picture's extension or a supported format's signature.
func isPictureFile(path string) bool {
	if slices.Contains(pictureExtensions, strings.ToLower(filepath.Ext(path))) {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	header, err := io.ReadAll(io.LimitReader(file, SignatureSize))
	signature, _ := findSignature(header)
	return err == nil && signature.supported
}

// splitDirectories returns the training and test subdirectories of directory. Without
// a training subdirectory, directory is the training set. test is "" if there is none.
func splitDirectories(directory string) (train, test string, err error) {
	_, subdirectories, err := readDirectory(directory)
	if err != nil {
		return "", "", err
	}
	for _, subdirectory := range subdirectories {
		switch strings.ToLower(filepath.Base(subdirectory)) {
		case "train", "training":
			train = subdirectory
		case "test", "testing":
			test = subdirectory
		}
	}
	if train != "" && (test != "" || hasSubdirectory(train)) {
		return train, test, nil
	}
	if test != "" && hasSubdirectory(test) && len(subdirectories) == 1 {
		return test, "", nil
	}
	return directory, "", nil // "train" or "test" alone, with no subdirectories, is a class
}

func hasSubdirectory(directory string) bool {
	_, subdirectories, err := readDirectory(directory)
	return err == nil && len(subdirectories) > 0
}

// errNoClasses is the error for a directory with no class subdirectory that has a picture.
var errNoClasses = errors.New("no pictures in a subdirectory: each class needs a subdirectory of pictures, named by its label")

// HasClasses reports whether directory has pictures in subdirectories, as [Load] requires.
func HasClasses(directory string) bool {
	_, subdirectories, _ := readDirectory(directory)
	return slices.ContainsFunc(subdirectories, func(subdirectory string) bool {
		paths, _ := List(subdirectory)
		return len(paths) > 0
	})
}

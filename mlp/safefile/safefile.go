// Package safefile writes files so that a kill or a full disk loses nothing:
// a path holds all of its old contents or all of its new ones, never a part.
package safefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// Check reports whether [Write] could write to path, and changes no contents.
func Check(path string) error {
	return wrapError(path, checkWritable(path))
}

func checkWritable(path string) error {
	if isStream(path) {
		return nil
	}
	// Renaming would replace a file that its owner has made read-only.
	old, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		old.Close()
		err = checkStickyDirectory(resolveLinks(path))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	temporary, err := createTemporary(resolveLinks(path))
	if err != nil {
		return err
	}
	temporary.Close()
	return os.Remove(temporary.Name())
}

// checkStickyDirectory returns an error if path is in a sticky directory, such as
// /tmp, and belongs to another user. Renaming over it would fail.
func checkStickyDirectory(path string) error {
	directory := filepath.Dir(path)
	info, err := os.Stat(directory)
	if err != nil || info.Mode()&fs.ModeSticky == 0 {
		return err
	}
	if isOwned(path) || isOwned(directory) {
		return nil
	}
	return errors.New("it belongs to another user, in a sticky directory")
}

// isOwned sets the mode of path to what it already is, which only an owner may do.
func isOwned(path string) bool {
	info, err := os.Stat(path)
	return err == nil && os.Chmod(path, info.Mode()) == nil
}

// Write replaces the file at path with what fill writes. It fills a temporary
// file, and renames that only once it is complete and on the disk. A device, a
// pipe or an open descriptor, such as /dev/stdout, is appended to.
func Write(path string, fill func(io.Writer) error) error {
	switch {
	case IsStdout(path):
		return wrapError(path, fill(os.Stdout))
	case isOpenAs(path, os.Stderr):
		return wrapError(path, fill(os.Stderr))
	case isStream(path):
		return wrapError(path, appendToStream(path, fill))
	}
	return wrapError(path, replaceFile(resolveLinks(path), fill))
}

func appendToStream(path string, fill func(io.Writer) error) error {
	stream, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer stream.Close()
	err = fill(stream)
	if err != nil {
		return err
	}
	return stream.Close()
}

func replaceFile(path string, fill func(io.Writer) error) error {
	temporary, err := createTemporary(path)
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	defer temporary.Close()
	old, err := os.Stat(path)
	if err == nil {
		temporary.Chmod(old.Mode().Perm()) // some file systems have no modes, which is no reason to fail
	}
	err = fill(temporary)
	if err != nil {
		return err
	}
	err = temporary.Sync()
	if err != nil {
		return err
	}
	err = temporary.Close()
	if err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}

// Replaces reports whether [Write] would replace an existing file at path.
func Replaces(path string) bool {
	_, err := os.Stat(path)
	return err == nil && !isStream(path)
}

// Unused returns path if writing to it replaces nothing. Otherwise it returns a
// free name beside it, such as model.tag.safetensors or model.tag-2.safetensors.
func Unused(path, tag string) string {
	if !Replaces(path) {
		return path
	}
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension) + "." + tag
	name := stem + extension
	for number := 2; Replaces(name); number++ {
		name = fmt.Sprintf("%s-%d%s", stem, number, extension)
	}
	return name
}

// Same reports whether two paths name one file, whether or not it exists yet.
func Same(a, b string) bool {
	a = resolveLinks(a)
	b = resolveLinks(b)
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil && errB != nil && filepath.Base(a) == filepath.Base(b) {
		infoA, errA = os.Stat(filepath.Dir(a))
		infoB, errB = os.Stat(filepath.Dir(b))
	}
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// IsStdout reports whether path names the process's standard output.
func IsStdout(path string) bool {
	return isOpenAs(path, os.Stdout)
}

func isOpenAs(path string, file *os.File) bool {
	pathInfo, pathErr := os.Stat(path)
	fileInfo, fileErr := file.Stat()
	return pathErr == nil && fileErr == nil && os.SameFile(pathInfo, fileInfo)
}

// isStream reports whether path is a device, a pipe or an open descriptor.
func isStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	isDescriptor := strings.HasPrefix(path, "/dev/fd/") || IsStdout(path) || isOpenAs(path, os.Stderr)
	return isDescriptor || !info.Mode().IsRegular()
}

// resolveLinks follows symbolic links, so that a link stays a link.
func resolveLinks(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	return target
}

// createTemporary is os.CreateTemp with the permissions of an ordinary file.
func createTemporary(path string) (*os.File, error) {
	name := filepath.Join(filepath.Dir(path), fmt.Sprintf(".digitnet-%x.tmp", rand.Uint64()))
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// wrapError names the user's path in an error, in place of the temporary one.
func wrapError(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: cannot write: %w", path, cmp.Or(errors.Unwrap(err), err))
}

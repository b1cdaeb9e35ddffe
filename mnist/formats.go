package mnist

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

const (
	inputBufferSize = 1 << 16
	signatureSize   = 256
)

// decompress returns a file's content, decompressed if it is gzipped. It
// rejects an empty file, and formats that are often mistaken for IDX or CSV.
func decompress(file io.Reader) (*bufio.Reader, error) {
	input := bufio.NewReaderSize(file, inputBufferSize)
	if hasPrefix(input, "\x1f\x8b") {
		decompressed, err := gzip.NewReader(input)
		if err != nil {
			return nil, wrapReadError(err, "in its header")
		}
		input = bufio.NewReaderSize(decompressed, inputBufferSize)
	}
	head, err := input.Peek(signatureSize)
	if len(head) > 0 {
		return input, rejectOtherFormats(string(head))
	}
	if err == io.EOF {
		return nil, errors.New("the file is empty")
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, wrapReadError(err, "at its start")
	}
	return nil, err
}

func hasPrefix(input *bufio.Reader, prefix string) bool {
	head, _ := input.Peek(len(prefix)) // the next read meets any error again
	return bytes.Equal(head, []byte(prefix))
}

// rejectOtherFormats returns an error that names the format whose signature begins head, if it is known.
func rejectOtherFormats(head string) error {
	const saveCSV = `numpy.savetxt("train.csv", numpy.c_[y, x.reshape(len(x), -1)], "%g", ",")`
	isZip := strings.HasPrefix(head, "PK\x03\x04")
	switch {
	case strings.HasPrefix(strings.TrimLeft(head, "\ufeff \t\r\n"), "<"):
		return errors.New("is an HTML page, not data: the download probably failed")
	case strings.HasPrefix(head, "version https://git-lfs"):
		return errors.New("is a Git LFS pointer, not the data: run git lfs pull in its repository")
	case isZip && strings.Contains(head, ".npy"):
		return errors.New(`is a NumPy .npz archive: convert it in Python with d = numpy.load(path); x, y = d["x_train"], d["y_train"]; ` + saveCSV)
	case strings.HasPrefix(head, "\x93NUMPY"):
		return errors.New("is a NumPy .npy array: numpy.load the images as x and the labels as y, then " + saveCSV)
	case isZip:
		return errors.New("is a zip archive or a spreadsheet: unzip it, or save it as CSV")
	}
	return nil
}

// wrapReadError explains a read error at a position such as "in its header".
func wrapReadError(err error, position string) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the file is cut off %s: download it again", position)
	}
	return fmt.Errorf("the file is damaged %s: %w", position, err)
}

// wrapPathError prefixes err with path, which the result names only once.
func wrapPathError(path string, err error) error {
	pathErr, ok := errors.AsType[*fs.PathError](err)
	if ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

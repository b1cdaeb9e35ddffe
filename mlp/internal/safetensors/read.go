package safetensors

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
)

const (
	maxHeaderSize = 100_000_000 // the format's own limit
	maxTensorSize = 1 << 40     // in bytes; keeps offsets from overflowing
)

// ReadHeader reads the metadata and each tensor's name and shape, so that the
// caller can refuse a file before [File.ReadValues] reads the rest.
func ReadHeader(r io.Reader) (*File, error) {
	header, err := readHeaderBytes(r)
	if err != nil {
		return nil, err
	}
	var entries map[string]jsontext.Value
	err = json.Unmarshal(header, &entries)
	if err != nil {
		return nil, fmt.Errorf("its header is not valid JSON: %w", err)
	}

	file := new(File)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		err = file.addEntry(name, entries[name])
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(file.Tensors, func(a, b *Tensor) int { return slices.Compare(a.offsets[:], b.offsets[:]) })
	return file, nil
}

func readHeaderBytes(r io.Reader) ([]byte, error) {
	prefix, err := readBytes(r, wordSize+1)
	if err != nil {
		return nil, fmt.Errorf("its header: %w", err)
	}
	size := binary.LittleEndian.Uint64(prefix)
	firstByte := prefix[wordSize:]
	switch {
	case bytes.HasPrefix(prefix, []byte("PK\x03\x04")):
		return nil, errors.New("a zip archive, not a safetensors file: in PyTorch, use safetensors.torch.save_file")
	case bytes.HasPrefix(prefix, []byte("version h")):
		return nil, errors.New("a Git LFS pointer, not a safetensors file: run git lfs pull")
	case size == 0 || size > maxHeaderSize || !bytes.ContainsAny(firstByte, "{ \t\r\n"):
		return nil, errors.New("not a safetensors file")
	}
	rest, err := readBytes(r, int64(size)-1)
	if err != nil {
		return nil, fmt.Errorf("its header: %w", err)
	}
	return append(firstByte, rest...), nil
}

func (f *File) addEntry(name string, value jsontext.Value) error {
	if name == metadataKey {
		err := json.Unmarshal(value, &f.Metadata)
		if err != nil {
			return errors.New("its metadata does not map strings to strings")
		}
		return nil
	}
	var entry headerEntry
	err := json.Unmarshal(value, &entry)
	tensor := &Tensor{Name: name, Shape: entry.Shape, dataType: entry.DataType, offsets: entry.Offsets}
	if err != nil {
		return tensor.Errorf("its entry in the header is malformed")
	}
	f.Tensors = append(f.Tensors, tensor)
	return nil
}

// ReadValues reads the tensors' elements, which must be finite and must fill
// the rest of r exactly.
func (f *File) ReadValues(r io.Reader) error {
	var offset int64
	for _, tensor := range f.Tensors {
		err := tensor.readValues(r, offset)
		if err != nil {
			return tensor.Errorf("%w", err)
		}
		offset = tensor.offsets[1]
	}
	_, err := io.ReadFull(r, make([]byte, 1))
	switch err {
	case io.EOF:
		return nil
	case nil:
		return errors.New("it has more data after its last tensor")
	}
	return err
}

func (t *Tensor) readValues(r io.Reader, offset int64) error {
	format, ok := dataTypes[t.dataType]
	if !ok {
		return fmt.Errorf("its type is %.20q, expected one of %v", t.dataType, slices.Sorted(maps.Keys(dataTypes)))
	}
	size := int64(format.size)
	for _, length := range t.Shape {
		if length < 0 || length > maxTensorSize/cmp.Or(size, 1) {
			return fmt.Errorf("its dimension %d is negative or too large", length)
		}
		size *= length
	}
	expectedOffsets := [2]int64{offset, offset + size}
	if t.offsets != expectedOffsets {
		return fmt.Errorf("its offsets are %d, expected %d from its shape and the tensors before it", t.offsets, expectedOffsets)
	}

	data, err := readBytes(r, size)
	if err != nil {
		return err
	}
	t.Values = make([]float64, len(data)/format.size)
	for i := range t.Values {
		value := format.decode(data[i*format.size:])
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Errorf("element %d is %v", i, value)
		}
		t.Values[i] = value
	}
	return nil
}

// readBytes reads size bytes. It does not preallocate, since size is untrusted.
func readBytes(r io.Reader, size int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, size))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) < size {
		return nil, errors.New("the file is truncated")
	}
	return data, nil
}

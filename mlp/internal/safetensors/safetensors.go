// Package safetensors reads and writes named tensors in the safetensors format:
// a little-endian uint64 N, N bytes of JSON that describe the tensors, and then
// their elements. See https://github.com/huggingface/safetensors.
package safetensors

import (
	"bufio"
	"encoding/binary"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"math"
)

// A File is some tensors, in the order of their data, and their metadata.
type File struct {
	Metadata map[string]string
	Tensors  []*Tensor
}

// A Tensor is a named array of any number of dimensions.
type Tensor struct {
	Name   string
	Shape  []int64
	Values []float64 // in row-major order

	dataType string
	offsets  [2]int64
}

// Errorf returns an error that starts with the tensor's name.
func (t *Tensor) Errorf(format string, args ...any) error {
	return fmt.Errorf("tensor %.80q: %w", t.Name, fmt.Errorf(format, args...))
}

// A headerEntry is the JSON description of one tensor.
type headerEntry struct {
	DataType string   `json:"dtype"`
	Shape    []int64  `json:"shape"`
	Offsets  [2]int64 `json:"data_offsets"` // in bytes, from the end of the header
}

const (
	metadataKey = "__metadata__"
	wordSize    = 8 // bytes in the header's length, and in an F64
)

// Write writes the file with F64 elements. Equal files give equal bytes.
func (f *File) Write(w io.Writer) error {
	header, err := f.encodeHeader()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // keeps the first error for Flush
	out.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(header))))
	out.Write(header)
	for _, tensor := range f.Tensors {
		for _, value := range tensor.Values {
			out.Write(binary.LittleEndian.AppendUint64(out.AvailableBuffer(), math.Float64bits(value)))
		}
	}
	return out.Flush()
}

// encodeHeader returns the JSON, padded with spaces so that the data is aligned.
func (f *File) encodeHeader() ([]byte, error) {
	entries := map[string]any{metadataKey: f.Metadata}
	var offset int64
	for _, tensor := range f.Tensors {
		end := offset + wordSize*int64(len(tensor.Values))
		entries[tensor.Name] = headerEntry{DataType: "F64", Shape: tensor.Shape, Offsets: [2]int64{offset, end}}
		offset = end
	}
	header, err := json.Marshal(entries, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	for len(header)%wordSize != 0 {
		header = append(header, ' ')
	}
	return header, nil
}

package safetensors

import (
	"bytes"
	"encoding/binary"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// The entries are not in the order of their data.
const testHeader = `{"a":{"dtype":"F16","shape":[1],"data_offsets":[4,6]},"b":{"dtype":"F16","shape":[1,2],"data_offsets":[0,4]}}`

var testData = []byte{0x00, 0x3c, 0x00, 0x40, 0x00, 0x42} // 1, 2, 3

func encodeFile(header string, data []byte) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), data)
}

func decodeFile(data []byte) (*File, error) {
	r := bytes.NewReader(data)
	file, err := ReadHeader(r)
	if err != nil {
		return nil, err
	}
	return file, file.ReadValues(r)
}

func TestReadToleratesWhitespace(t *testing.T) {
	for _, padding := range []string{"", " ", "\n\t\r  "} {
		file, err := decodeFile(encodeFile(padding+testHeader+padding, testData))
		if err != nil {
			t.Fatalf("padding %q: %v", padding, err)
		}
		actual := slices.Concat(file.Tensors[0].Values, file.Tensors[1].Values)
		expected := []float64{1, 2, 3}
		if !slices.Equal(actual, expected) {
			t.Errorf("padding %q: values = %v, expected %v", padding, actual, expected)
		}
	}
}

func TestDataTypes(t *testing.T) {
	cases := []struct {
		name     string
		dataType string
		bits     uint64
		expected float64
	}{
		{"F64", "F64", 0xc004000000000000, -2.5},
		{"F32", "F32", 0xc0200000, -2.5},
		{"BF16", "BF16", 0xc020, -2.5},
		{"F16", "F16", 0xc100, -2.5},
		{"F16 zero", "F16", 0, 0},
		{"F16 smallest subnormal", "F16", 1, 0x1p-24},
		{"F16 smallest normal", "F16", 0x0400, 0x1p-14},
		{"F16 largest", "F16", 0x7bff, 65504},
		{"F16 infinity", "F16", 0xfc00, math.Inf(-1)},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			format := dataTypes[c.dataType]
			actual := format.decode(binary.LittleEndian.AppendUint64(nil, c.bits)[:format.size])
			if actual != c.expected {
				t.Errorf("decode(%#x) = %v, expected %v", c.bits, actual, c.expected)
			}
		})
	}
}

func TestReadRefusesInvalidFiles(t *testing.T) {
	const maxAllocation = 1 << 20
	editHeader := func(replacements ...string) []byte {
		return encodeFile(strings.NewReplacer(replacements...).Replace(testHeader), testData)
	}
	cases := []struct {
		name          string
		file          []byte
		expectedError string
	}{
		{"HTML", []byte("<!DOCTYPE html>"), "not a safetensors file"},
		{"torch.save", []byte("PK\x03\x04 and so on"), "zip archive"},
		{"Git LFS", []byte("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"},
		{"header past the limit", append(binary.LittleEndian.AppendUint64(nil, 8<<30), '{'), "not a safetensors file"},
		{"truncated header", append(binary.LittleEndian.AppendUint64(nil, 99_000_000), '{'), "header: the file is truncated"},
		{"truncated tensor", editHeader("[1]", "[50000000]", "[4,6]", "[4,100000004]"), `"a": the file is truncated`},
		{"invalid JSON", editHeader("}}", "}"), "not valid JSON"},
		{"duplicate name", editHeader(`"b"`, `"a"`), "duplicate"},
		{"malformed entry", editHeader("[1]", `"1"`), "malformed"},
		{"numeric metadata", editHeader(`{"a"`, `{"__metadata__":{"k":1},"a"`), "strings to strings"},
		{"size overflow", editHeader("[1,2]", "[4294967296,4294967296]"), "too large"},
		{"negative dimension", editHeader("[1,2]", "[-1,-2]"), "negative"},
		{"overlap", editHeader("[4,6]", "[2,4]"), "offsets are [2 4], expected [4 6]"},
		{"integer type", editHeader("F16", "I16"), `type is "I16"`},
		{"trailing data", append(editHeader(), 0), "more data"},
		{"NaN", encodeFile(testHeader, []byte{0, 0, 0, 0x7e, 0, 0}), `"b": element 1 is NaN`},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := decodeFile(c.file)
			runtime.ReadMemStats(&after)
			if err == nil || !strings.Contains(err.Error(), c.expectedError) {
				t.Errorf("error = %v, expected %q", err, c.expectedError)
			}
			allocation := after.TotalAlloc - before.TotalAlloc
			if allocation > maxAllocation {
				t.Errorf("allocated %d bytes, expected at most %d", allocation, maxAllocation)
			}
		})
	}
}

func TestReadRefusesEveryTruncation(t *testing.T) {
	file := encodeFile(testHeader, testData)
	for size := range file {
		_, err := decodeFile(file[:size])
		if err == nil {
			t.Errorf("read the first %d of %d bytes, expected an error", size, len(file))
		}
	}
}

func FuzzReadWriteRoundTrip(f *testing.F) {
	f.Add(encodeFile(testHeader, testData))
	f.Add(encodeFile(` {"__metadata__":{"k":"v"},"s":{"dtype":"BF16","shape":[],"data_offsets":[0,2]}}`, testData[:2]))
	f.Fuzz(func(t *testing.T, data []byte) {
		expected, err := decodeFile(data)
		if err != nil {
			return
		}
		var buffer bytes.Buffer
		err = expected.Write(&buffer)
		if err != nil {
			t.Fatalf("Write: %v", err)
		}
		actual, err := decodeFile(buffer.Bytes())
		if err != nil {
			t.Fatalf("reading what Write wrote: %v", err)
		}
		isEqual := slices.EqualFunc(actual.Tensors, expected.Tensors, func(a, b *Tensor) bool {
			return a.Name == b.Name && slices.Equal(a.Shape, b.Shape) && slices.Equal(a.Values, b.Values)
		})
		if !isEqual {
			t.Errorf("the tensors of %q changed in %q", data, buffer.Bytes())
		}
	})
}

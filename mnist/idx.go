package mnist

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// An IDX file is two zero bytes, its element type, its dimension count, the
// size of each dimension as a big-endian uint32, and then the elements.

const (
	idxUint8        = 0x08
	idxInt32        = 0x0c
	maxLabelColumns = 64 // QMNIST has 8: the class, then facts about the writer
	recordsPerBlock = 1024
)

type idxHeader struct {
	elementType byte
	shape       []uint32
}

// readIDXHeader reads the header of a file of recordKind, "images" or "labels".
func readIDXHeader(input io.Reader, recordKind string) (idxHeader, error) {
	var magic [4]byte
	_, err := io.ReadFull(input, magic[:])
	if err != nil {
		return idxHeader{}, wrapReadError(err, "in its header")
	}
	if magic[0] != 0 || magic[1] != 0 || magic[3] == 0 {
		return idxHeader{}, fmt.Errorf("is not an IDX file of %s", recordKind)
	}
	header := idxHeader{elementType: magic[2], shape: make([]uint32, magic[3])}
	err = binary.Read(input, binary.BigEndian, header.shape)
	if err != nil {
		return idxHeader{}, wrapReadError(err, "in its header")
	}
	if header.shape[0] == 0 {
		return idxHeader{}, fmt.Errorf("holds no %s", recordKind)
	}
	if header.shape[0] > MaxImages {
		return idxHeader{}, fmt.Errorf("claims %d %s, and the limit is %d", header.shape[0], recordKind, MaxImages)
	}
	return header, nil
}

// labelSize returns the bytes in each record if h describes labels, and otherwise 0.
func (h idxHeader) labelSize() int {
	columnCount := uint32(1)
	if len(h.shape) == 2 {
		columnCount = h.shape[1]
	}
	if h.elementType == idxUint8 && len(h.shape) <= 2 && columnCount == 1 {
		return 1
	}
	if h.elementType == idxInt32 && len(h.shape) <= 2 && columnCount <= maxLabelColumns {
		return 4 * int(columnCount)
	}
	return 0
}

// readIDXRecords reads count records of recordSize bytes. It allocates as the
// bytes arrive, because the count in a damaged header may be huge.
func readIDXRecords(input io.Reader, recordKind string, count, recordSize int) ([][]byte, error) {
	var records [][]byte
	for len(records) < count {
		block := make([]byte, recordSize*min(count-len(records), recordsPerBlock))
		byteCount, err := io.ReadFull(input, block)
		if err != nil {
			return nil, wrapReadError(err, fmt.Sprintf("after %d of %d %s", len(records)+byteCount/recordSize, count, recordKind))
		}
		records = slices.AppendSeq(records, slices.Chunk(block, recordSize))
	}
	return records, nil
}

// expectEOF reads the end of the file, which also makes gzip verify its checksum.
func expectEOF(input io.Reader, recordKind string, count int) error {
	_, err := io.ReadFull(input, make([]byte, 1))
	if err == nil {
		return fmt.Errorf("has more data after the %d %s that its header counts", count, recordKind)
	}
	if err != io.EOF {
		return wrapReadError(err, "at its end")
	}
	return nil
}

// readIDXImages reads a file's images as stored, but no more than maxCount.
func readIDXImages(input io.Reader, maxCount int) ([][]byte, error) {
	header, err := readIDXHeader(input, "images")
	if err != nil {
		return nil, err
	}
	switch {
	case header.labelSize() > 0:
		return nil, errors.New("holds labels, not images: name the file of images, and the labels beside it will be found")
	case header.elementType != idxUint8:
		return nil, fmt.Errorf("holds IDX elements of type %#02x, but images must be unsigned bytes (0x08)", header.elementType)
	case len(header.shape) != 3:
		return nil, fmt.Errorf("has %d dimensions, but a file of images has 3", len(header.shape))
	case header.shape[1] != Side || header.shape[2] != Side:
		return nil, fmt.Errorf("its images are %d×%d, not 28×28", header.shape[1], header.shape[2])
	}
	count := int(header.shape[0])
	images, err := readIDXRecords(input, "images", min(count, maxCount), Pixels)
	if err != nil || count > maxCount {
		return images, err
	}
	return images, expectEOF(input, "images", count)
}

// readIDXLabels reads one byte per label, or rows of int32 whose first column is the label.
func readIDXLabels(input io.Reader) ([]int, error) {
	header, err := readIDXHeader(input, "labels")
	if err != nil {
		return nil, err
	}
	if header.labelSize() == 0 {
		return nil, fmt.Errorf("holds IDX elements of type %#02x in %d dimensions, but labels are a vector of bytes or rows of int32", header.elementType, len(header.shape))
	}
	records, err := readIDXRecords(input, "labels", int(header.shape[0]), header.labelSize())
	if err != nil {
		return nil, err
	}
	labels := make([]int, len(records))
	for i, record := range records {
		if header.elementType == idxInt32 {
			labels[i] = int(int32(binary.BigEndian.Uint32(record)))
		} else {
			labels[i] = int(record[0])
		}
	}
	return labels, expectEOF(input, "labels", len(labels))
}

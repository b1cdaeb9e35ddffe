package picture

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
)

// An orientation is the value of EXIF's Orientation tag, from 1 to 8. A camera
// stores pixels in sensor order and records the rotation in this tag, which
// the standard library's decoders ignore.
type orientation int

const upright orientation = 1

const (
	pngMagic   = "\x89PNG\r\n\x1a\n"
	jpegMagic  = "\xff\xd8"
	exifPrefix = "Exif\x00\x00"
)

// JPEG marker codes.
const (
	markerPrefix      = 0xff
	markerProgressive = 0xc2 // SOF2
	markerRestart0    = 0xd0
	markerRestart7    = 0xd7
	markerEndOfImage  = 0xd9
	markerEXIF        = 0xe1 // APP1
)

// parseOrientation returns the orientation of a JPEG or PNG file, or upright if it has none.
func parseOrientation(file []byte) orientation {
	for marker, payload := range iterateJPEGSegments(file) {
		tiff, found := bytes.CutPrefix(payload, []byte(exifPrefix))
		if marker == markerEXIF && found {
			return parseOrientationTag(tiff)
		}
	}
	for chunkType, payload := range iteratePNGChunks(file) {
		if chunkType == "eXIf" {
			return parseOrientationTag(bytes.TrimPrefix(payload, []byte(exifPrefix)))
		}
	}
	return upright
}

func isProgressiveJPEG(file []byte) bool {
	for marker := range iterateJPEGSegments(file) {
		if marker == markerProgressive {
			return true
		}
	}
	return false
}

// iterateJPEGSegments yields each segment's marker and payload. Like
// image/jpeg, it skips fill bytes and any other bytes between segments.
func iterateJPEGSegments(file []byte) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		rest, isJPEG := bytes.CutPrefix(file, []byte(jpegMagic))
		for isJPEG {
			_, rest, _ = bytes.Cut(rest, []byte{markerPrefix})
			if len(rest) < 3 || rest[0] == markerEndOfImage {
				return
			}
			marker := rest[0]
			if marker == 0 || marker == markerPrefix || markerRestart0 <= marker && marker <= markerRestart7 {
				continue // no length follows
			}
			length := max(2, int(binary.BigEndian.Uint16(rest[1:]))) // includes its own 2 bytes
			end := min(1+length, len(rest))
			if !yield(marker, rest[3:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// iteratePNGChunks yields each chunk's type and payload.
func iteratePNGChunks(file []byte) iter.Seq2[string, []byte] {
	const headerSize, checksumSize = 8, 4
	return func(yield func(string, []byte) bool) {
		rest, isPNG := bytes.CutPrefix(file, []byte(pngMagic))
		for isPNG && len(rest) >= headerSize {
			end := headerSize + int64(binary.BigEndian.Uint32(rest))
			if end+checksumSize > int64(len(rest)) || !yield(string(rest[4:headerSize]), rest[headerSize:end]) {
				return
			}
			rest = rest[end+checksumSize:]
		}
	}
}

// parseOrientationTag searches the first image file directory of a TIFF structure.
func parseOrientationTag(tiff []byte) orientation {
	const headerSize, entrySize, valueOffset, orientationTag = 8, 12, 8, 0x0112
	if len(tiff) < headerSize {
		return upright
	}
	var byteOrder binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		byteOrder = binary.LittleEndian
	}
	offset := byteOrder.Uint32(tiff[4:])
	if offset > uint32(len(tiff)-2) {
		return upright
	}
	entries := tiff[offset+2:]
	entryCount := min(int(byteOrder.Uint16(tiff[offset:])), len(entries)/entrySize)
	for entry := range slices.Chunk(entries[:entryCount*entrySize], entrySize) {
		value := orientation(byteOrder.Uint16(entry[valueOffset:]))
		if byteOrder.Uint16(entry) == orientationTag && 1 <= value && value <= 8 {
			return value
		}
	}
	return upright
}

// apply returns stored as it is to be displayed. Orientations 2, 3 and 4 flip it
// horizontally, on both axes and vertically. 5 to 8 transpose it, then act as 1 to 4.
func (o orientation) apply(stored raster) raster {
	if o > 4 {
		stored = stored.transpose()
		o -= 4
	}
	if o == upright {
		return stored
	}
	displayed := newRaster(stored.width, stored.height)
	for y := range stored.height {
		sourceY := y
		if o == 3 || o == 4 {
			sourceY = stored.height - 1 - y
		}
		copy(displayed.row(y), stored.row(sourceY))
		if o == 2 || o == 3 {
			slices.Reverse(displayed.row(y))
		}
	}
	return displayed
}

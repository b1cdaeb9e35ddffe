package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // registers the format with image.Decode
	_ "image/jpeg"
	_ "image/png"
	"io"
	"slices"
)

const (
	// MaxPixels is the pixel count of the largest picture that is decoded.
	MaxPixels = 210_000_000
	// SignatureSize is the number of leading bytes that [IsPicture] needs.
	SignatureSize = 16

	maxFileSize = 1 << 30

	// Upper estimates of the memory that reading a picture takes.
	bytesPerPixel            = 10
	progressiveBytesPerPixel = 26
	pipelineBytes            = 32 << 20
)

// A signature is the magic number of a file format.
type signature struct {
	format    string
	offset    int
	magic     string
	supported bool
}

var signatures = []signature{
	{"PNG", 0, pngMagic, true},
	{"JPEG", 0, jpegMagic, true},
	{"GIF", 0, "GIF87a", true},
	{"GIF", 0, "GIF89a", true},
	{"AVIF", 4, "ftypavi", false},
	{"HEIC", 4, "ftyphe", false},
	{"HEIC", 4, "ftypmif1", false},
	{"WebP", 8, "WEBPVP8", false},
	{"PDF", 0, "%PDF-", false},
	{"TIFF", 0, "II*\x00", false},
	{"TIFF", 0, "MM\x00*", false},
	{"BMP", 0, "BM", false},
}

// IsPicture reports whether a file that starts with header is in a picture
// format. It includes formats that [Read] names and rejects, such as HEIC.
func IsPicture(header []byte) bool {
	_, found := findSignature(header)
	return found
}

func findSignature(header []byte) (signature, bool) {
	index := slices.IndexFunc(signatures, func(s signature) bool {
		if s.format == "BMP" && !bytes.Contains(header, []byte{0}) {
			return false // text that starts with "BM"
		}
		return len(header) > s.offset && bytes.HasPrefix(header[s.offset:], []byte(s.magic))
	})
	if index < 0 {
		return signature{}, false
	}
	return signatures[index], true
}

// An encodedPicture is a file whose header has been read and validated.
type encodedPicture struct {
	content     bytes.Buffer // the bytes read so far
	remainder   io.Reader
	pixelCount  int64
	progressive bool
}

// readHeader reads input as far as the picture's dimensions.
func readHeader(input io.Reader) (*encodedPicture, error) {
	encoded := &encodedPicture{remainder: io.LimitReader(input, maxFileSize)}
	_, err := io.CopyN(&encoded.content, encoded.remainder, SignatureSize)
	if err != nil && err != io.EOF {
		return nil, err
	}
	header := bytes.Clone(encoded.content.Bytes())
	signature, found := findSignature(header)
	if !found {
		return nil, ErrNotPicture
	}
	if !signature.supported {
		return nil, fmt.Errorf("%s is not supported: convert it to PNG or JPEG", signature.format)
	}
	recorder := io.TeeReader(encoded.remainder, &encoded.content)
	config, _, err := image.DecodeConfig(io.MultiReader(bytes.NewReader(header), recorder))
	if err != nil {
		return nil, encoded.wrapDecodeError(err)
	}
	encoded.pixelCount = int64(config.Width) * int64(config.Height)
	if encoded.pixelCount > MaxPixels {
		return nil, fmt.Errorf("is %d×%d, and the limit is %d megapixels", config.Width, config.Height, MaxPixels/1_000_000)
	}
	encoded.progressive = isProgressiveJPEG(encoded.content.Bytes())
	return encoded, nil
}

// estimateMemory returns the bytes needed to decode and prepare the picture.
func (e *encodedPicture) estimateMemory() int64 {
	if e.progressive {
		return pipelineBytes + progressiveBytesPerPixel*e.pixelCount
	}
	return pipelineBytes + bytesPerPixel*e.pixelCount
}

// decode reads the rest of the file, and returns the image and its EXIF orientation.
func (e *encodedPicture) decode() (image.Image, orientation, error) {
	_, err := e.content.ReadFrom(e.remainder)
	if err != nil {
		return nil, 0, err
	}
	decoded, _, err := image.Decode(bytes.NewReader(e.content.Bytes()))
	if err != nil {
		return nil, 0, e.wrapDecodeError(err)
	}
	return decoded, parseOrientation(e.content.Bytes()), nil
}

func (e *encodedPicture) wrapDecodeError(err error) error {
	// image/jpeg rejects valid progressive files that have both chroma
	// subsampling and restart markers.
	if e.progressive && !errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("this progressive JPEG could not be decoded (%w): save it again as PNG", err)
	}
	return fmt.Errorf("the picture is cut off or damaged: %w", err)
}

package picture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func encodeJPEG(t testing.TB, img image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	err := jpeg.Encode(&file, img, nil)
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// encodeTIFF returns EXIF data with a Make tag and an Orientation tag.
func encodeTIFF(byteOrder binary.AppendByteOrder, value int) []byte {
	tiff := []byte("MM")
	if byteOrder == binary.LittleEndian {
		tiff = []byte("II")
	}
	tiff = byteOrder.AppendUint32(byteOrder.AppendUint16(tiff, 42), 8)
	for _, field := range []int{2, 0x010f, 2, 0, 0, 0, 0, 0x0112, 3, 0, 0, value, 0} {
		tiff = byteOrder.AppendUint16(tiff, uint16(field))
	}
	return tiff
}

// insertJPEGEXIF inserts padding and an APP1 segment after file's first marker.
func insertJPEGEXIF(file []byte, padding string, tiff []byte) []byte {
	header := []byte{markerPrefix, markerEXIF, 0, byte(2 + len(exifPrefix) + len(tiff))}
	return slices.Concat(file[:2], []byte(padding), header, []byte(exifPrefix), tiff, file[2:])
}

// insertPNGEXIF inserts an eXIf chunk before file's IEND chunk.
func insertPNGEXIF(file, tiff []byte) []byte {
	const endChunkSize = 12
	body := slices.Concat([]byte("eXIf"), tiff)
	length := binary.BigEndian.AppendUint32(nil, uint32(len(tiff)))
	checksum := binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(body))
	end := len(file) - endChunkSize
	return slices.Concat(file[:end], length, body, checksum, file[end:])
}

func TestEXIFOrientation(t *testing.T) {
	const width, height = 120, 160
	displayed := newCanvas(width, height, white).drawText("5", 10, 30, 100)
	// Each case is named by where the stored top row and left column are displayed.
	cases := []struct {
		name        string
		toDisplayed func(x, y int) (int, int)
	}{
		{"top left", func(x, y int) (int, int) { return x, y }},
		{"top right", func(x, y int) (int, int) { return width - 1 - x, y }},
		{"bottom right", func(x, y int) (int, int) { return width - 1 - x, height - 1 - y }},
		{"bottom left", func(x, y int) (int, int) { return x, height - 1 - y }},
		{"left top", func(x, y int) (int, int) { return y, x }},
		{"right top", func(x, y int) (int, int) { return width - 1 - y, x }},
		{"right bottom", func(x, y int) (int, int) { return width - 1 - y, height - 1 - x }},
		{"left bottom", func(x, y int) (int, int) { return y, height - 1 - x }},
	}
	for i, test := range cases {
		stored := newCanvas(width, height, white)
		if i >= 4 {
			stored = newCanvas(height, width, white)
		}
		for y := range stored.Rect.Dy() {
			for x := range stored.Rect.Dx() {
				stored.Set(x, y, displayed.At(test.toDisplayed(x, y)))
			}
		}
		tiff := encodeTIFF([]binary.AppendByteOrder{binary.BigEndian, binary.LittleEndian}[i%2], i+1)
		for container, file := range map[string][]byte{
			"JPEG":                  insertJPEGEXIF(encodeJPEG(t, stored), "", tiff),
			"JPEG with fill bytes":  insertJPEGEXIF(encodeJPEG(t, stored), "\xff\xff\xff", tiff),
			"JPEG with extra bytes": insertJPEGEXIF(encodeJPEG(t, stored), "\x00\x01\xff\x00", tiff),
			"PNG":                   insertPNGEXIF(encodePNG(t, stored), tiff),
		} {
			t.Run(fmt.Sprintf("%s/%s", test.name, container), func(t *testing.T) {
				page, err := Read(bytes.NewReader(file), Handwriting)
				assertText(t, page, err, "5")
			})
		}
	}
}

func TestReadDitheredGIFFromStream(t *testing.T) {
	photo := newCanvas(400, 300, cream).setStroke(5, color.RGBA{60, 60, 150, 255}).drawText("7", 120, 50, 200).addShading()
	var file bytes.Buffer
	err := gif.Encode(&file, photo, nil)
	if err != nil {
		t.Fatal(err)
	}
	page, err := Read(iotest.OneByteReader(&file), Handwriting)
	assertText(t, page, err, "7")
}

func TestReadErrors(t *testing.T) {
	sheet := newCanvas(100, 100, white).drawText("7", 10, 10, 80)
	oversized := encodePNG(t, sheet)
	binary.BigEndian.PutUint64(oversized[16:], 15000<<32|15000)
	binary.BigEndian.PutUint32(oversized[29:], crc32.ChecksumIEEE(oversized[12:29]))
	// A baseline scan under a progressive frame header is complete, but fails to decode.
	progressive := bytes.Replace(encodeJPEG(t, sheet), []byte{markerPrefix, 0xc0}, []byte{markerPrefix, markerProgressive}, 1)
	cases := []struct{ name, file, expected string }{
		{"HEIC", "\x00\x00\x00\x18ftypheic", "HEIC is not supported: convert"},
		{"WebP", "RIFF....WEBPVP8 ", "WebP is not supported"},
		{"PDF", "%PDF-1.7", "PDF is not supported"},
		{"CSV", "BMI,label,pixel0", "not a PNG"},
		{"empty", "", "not a PNG"},
		{"truncated", string(encodePNG(t, sheet)[:100]), "cut off"},
		{"oversized", string(oversized), "is 15000×15000, and the limit"},
		{"progressive", string(progressive), "save it again as PNG"},
	}
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			_, err := Read(strings.NewReader(test.file), Handwriting)
			if err == nil || !strings.Contains(err.Error(), test.expected) {
				t.Errorf("error is %v, expected %q", err, test.expected)
			}
		})
	}
}

func FuzzParseOrientation(f *testing.F) {
	f.Add(insertJPEGEXIF([]byte(jpegMagic), "\xff", encodeTIFF(binary.BigEndian, 6)))
	f.Add(insertPNGEXIF(encodePNG(f, newCanvas(1, 1, white)), encodeTIFF(binary.LittleEndian, 3)))
	f.Fuzz(func(t *testing.T, file []byte) {
		actual := parseOrientation(file)
		if actual < 1 || actual > 8 {
			t.Errorf("orientation is %d, expected 1 to 8", actual)
		}
	})
}

// BenchmarkPhoto compares reading a 12-megapixel JPEG with only decoding it.
func BenchmarkPhoto(b *testing.B) {
	photo := newCanvas(4000, 3000, cream).setStroke(20, black).drawText("20457", 600, 800, 400).drawText("1752", 600, 1600, 400)
	file := encodeJPEG(b, photo.addShading())
	b.Run("decode", func(b *testing.B) {
		for b.Loop() {
			_, err := jpeg.Decode(bytes.NewReader(file))
			if err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			_, err := Read(bytes.NewReader(file), Handwriting)
			if err != nil {
				b.Fatal(err)
			}
		}
	})
}

package intensity

import (
	"bytes"
	"strings"
	"testing"
)

func TestBufferRequantizesEarlierBlocks(t *testing.T) {
	var buffer Buffer
	for range imagesPerBlock {
		buffer.Append([]float32{0, 1})
	}
	buffer.Append([]float32{3, 15})
	images := buffer.Finish(Range{0, 15})
	actual := bytes.Join([][]byte{images[0], images[imagesPerBlock]}, nil)
	expected := []byte{0, 17, 51, 255}
	if !bytes.Equal(actual, expected) {
		t.Errorf("first and last image = %v, expected %v", actual, expected)
	}
}

func TestInferRangeClampsResamplingOvershoot(t *testing.T) {
	var statistics Statistics
	statistics.Record([]float32{0, 0, -21.5, 280.5})
	actual, err := statistics.InferRange(Options{})
	if err != nil || actual != Bytes {
		t.Errorf("range of -21.5..280.5 on 0 = %v, %v, expected %v", actual, err, Bytes)
	}
}

func TestInferRangeRejectsStandardizedColumns(t *testing.T) {
	var statistics Statistics
	statistics.Record([]float32{0, -0.7, -0.7, 1.4})
	statistics.Record([]float32{0, -0.7, 1.4, -0.7})
	statistics.Record([]float32{0, 1.4, -0.7, -0.7})
	_, err := statistics.InferRange(Options{})
	if err == nil || !strings.Contains(err.Error(), "standardized separately") {
		t.Errorf("error = %v, expected one about separate standardization", err)
	}
}

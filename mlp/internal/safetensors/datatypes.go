package safetensors

import (
	"encoding/binary"
	"math"
)

// A dataType is a little-endian floating-point format.
type dataType struct {
	size   int // in bytes
	decode func([]byte) float64
}

var dataTypes = map[string]dataType{
	"F64":  {size: 8, decode: decodeF64},
	"F32":  {size: 4, decode: decodeF32},
	"F16":  {size: 2, decode: decodeF16},
	"BF16": {size: 2, decode: decodeBF16},
}

func decodeF64(data []byte) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(data))
}

func decodeF32(data []byte) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
}

// decodeBF16 decodes a bfloat16, which is the upper half of a float32.
func decodeBF16(data []byte) float64 {
	return float64(math.Float32frombits(uint32(binary.LittleEndian.Uint16(data)) << 16))
}

// decodeF16 decodes IEEE 754 binary16: 1 sign bit, 5 of exponent and 10 of fraction.
func decodeF16(data []byte) float64 {
	const exponentBias, maxExponent = 15, 0x1f
	bits := binary.LittleEndian.Uint16(data)
	sign := 1 - 2*float64(bits>>15)
	exponent := int(bits >> 10 & maxExponent)
	fraction := float64(bits&0x3ff) / (1 << 10)
	switch {
	case exponent == 0: // subnormal
		return sign * math.Ldexp(fraction, 1-exponentBias)
	case exponent < maxExponent:
		return sign * math.Ldexp(1+fraction, exponent-exponentBias)
	case fraction == 0:
		return sign * math.Inf(1)
	}
	return math.NaN()
}

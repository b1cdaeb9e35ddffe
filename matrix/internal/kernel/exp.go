//go:build (amd64 || arm64) && !purego

package kernel

// The vector kernels compute eˣ as 2ᵏ·eʳ, where k is the integer nearest x/ln 2
// and r = x − k·ln 2. Adding 1.5·2⁵² + 1022 rounds x/ln 2 and leaves k + 1022 in
// the low bits which, shifted into the exponent, are the number 2ᵏ⁻¹.
//
// As |r| < 0.35, the Padé approximant of degree 6 gives eʳ to rounding. With E for
// the even terms of its numerator and O for the odd ones, either use takes one division:
//
//	eʳ = (E + O) / (E − O) = 1 + 2O / (E − O)
//	a / (1 + eˣ) = a(E − O) / (E − O + 2ᵏ(E + O))

//lint:ignore U1000 only the assembly reads it
var expConstants = [6]float64{
	-708.4,                 // the least x: below it, 2ᵏ⁻¹ comes out as 0
	710,                    // the greatest x: above it, eˣ overflows
	1.4426950408889634,     // 1/ln 2
	1.5*(1<<52) + 1022,     // rounds to an integer
	0.6931471803691238,     // ln 2: its leading bits,
	1.9082149292705877e-10, // and the rest
}

// expCoefficients holds those of r⁰ to r⁶ in E + O. Each is repeated, because AVX2
// cannot broadcast an operand of an FMA.
//
//lint:ignore U1000 only the assembly reads it
var expCoefficients = func() (table [7][4]float64) {
	for n, c := range [7]float64{1, 1. / 2, 5. / 44, 1. / 66, 1. / 792, 1. / 15840, 1. / 665280} {
		table[n] = [4]float64{c, c, c, c}
	}
	return table
}()

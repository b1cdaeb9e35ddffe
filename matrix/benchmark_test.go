package matrix_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"digitnet/matrix"
)

var shapes = flag.String("shapes",
	"256x256x256-NN,512x512x512-TN,1024x1024x1024-NN,1024x1024x1024-NT,2048x2048x2048-NN,"+
		"60000x784x25-NN,784x60000x25-TN,3000x3000x1-NN,1x3000x3000-NN,3000x3x1-NN",
	"products for BenchmarkMul, as MxKxN-NN; a T marks an operand that is stored transposed")

func BenchmarkMul(b *testing.B) {
	for shape := range strings.SplitSeq(*shapes, ",") {
		b.Run(shape, func(b *testing.B) {
			var m, k, n int
			var layoutA, layoutB rune
			_, err := fmt.Sscanf(shape, "%dx%dx%d-%c%c", &m, &k, &n, &layoutA, &layoutB)
			if err != nil {
				b.Fatalf("shape %q is not MxKxN-NN: %v", shape, err)
			}
			x, y, z := newOperand(m, k, layoutA), newOperand(k, n, layoutB), matrix.New(m, n)
			for b.Loop() {
				z.Mul(x, y)
			}
			b.ReportMetric(2*float64(m)*float64(k)*float64(n)*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
		})
	}
}

func newOperand(rows, cols int, layout rune) matrix.Matrix {
	if layout == 'T' {
		return newOperand(cols, rows, 'N').T()
	}
	random := rand.New(rand.NewPCG(1, 2))
	m := matrix.New(rows, cols)
	return m.Map(func(float64) float64 { return random.Float64() }, m)
}

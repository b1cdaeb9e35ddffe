package matrix_test

import (
	"fmt"

	"digitnet/matrix"
)

// One layer of a network, with two inputs and three units, on two examples.
func Example() {
	theta := matrix.FromRows([]float64{1, 0, -1}, []float64{2, 1, 0}) // inputs × units
	b := matrix.FromRows([]float64{0.5, 0.5, 0.5}).T()                // units × 1
	a := matrix.FromRows([]float64{1, 3}, []float64{2, 4})            // inputs × examples

	z := matrix.New(3, 2)
	z.Mul(theta.T(), a).Add(b) // z = Θᵀa + b
	fmt.Println(z)
	// Output:
	// [ 5.5000 11.5000]
	// [ 2.5000  4.5000]
	// [-0.5000 -2.5000]
}

package mlp_test

import (
	"context"
	"fmt"
	"log"

	"digitnet/matrix"
	"digitnet/mlp"
)

// A network learns exclusive or, which no single layer can.
func Example() {
	X := matrix.FromRows([]float64{0, 0}, []float64{0, 1}, []float64{1, 0}, []float64{1, 1}).T()
	dataset := mlp.Columns{X: X, Labels: []int{0, 1, 1, 0}}

	design := mlp.Design{Inputs: 2, Hidden: []int{8}, Labels: []int{0, 1}, Activation: mlp.Sigmoid, Output: mlp.Softmax}
	network, err := mlp.New(design, 1)
	if err != nil {
		log.Fatal(err)
	}
	err = network.Train(context.Background(), dataset, mlp.Settings{Epochs: 2000, Rate: 1}, nil)
	if err != nil {
		log.Fatal(err)
	}
	predictions, err := network.Predict(dataset)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(predictions[0].Label, predictions[1].Label, predictions[2].Label, predictions[3].Label)
	// Output: 0 1 1 0
}

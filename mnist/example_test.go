package mnist

import (
	"fmt"
	"log"
)

func Example() {
	train, test, err := Embedded()
	if err != nil {
		log.Fatal(err)
	}
	X := train.Batch([]int{0, 1, 2}, 0)
	fmt.Println(train.Len(), test.Len(), train.Labels[:3], X.Rows(), X.Cols())
	for y := 5; y < 25; y += 3 {
		row := []byte("|                            |")
		for x := range Side {
			if X.At(y*Side+x, 0) > 0.5 {
				row[1+x] = '#'
			}
		}
		fmt.Printf("%s\n", row)
	}
	// Output:
	// 60000 10000 [5 0 4] 784 3
	// |                 ## ###     |
	// |        ##########          |
	// |           ###              |
	// |              ###           |
	// |                 ###        |
	// |            ######          |
	// |     ########               |
}

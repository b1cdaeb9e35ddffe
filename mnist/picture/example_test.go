package picture_test

import (
	"fmt"
	"image"
	"image/color"
	"log"
	"os"
	"strconv"

	"digitnet/mlp"
	"digitnet/mnist"
	"digitnet/mnist/picture"
)

// A thin stroke in the corner of a large picture becomes a thick one in the center.
func ExampleDigits() {
	sheet := image.NewGray(image.Rect(0, 0, 600, 400))
	for y := 30; y < 150; y++ {
		sheet.SetGray(100-y/4, y, color.Gray{255})
	}
	digits, err := picture.Digits(sheet)
	if err != nil {
		log.Fatal(err)
	}
	for y := 2; y < mnist.Side; y += 4 {
		row := []byte("|                            |")
		for x := range mnist.Side {
			if digits[0][y*mnist.Side+x] > 127 {
				row[1+x] = '#'
			}
		}
		fmt.Printf("%s\n", row)
	}
	// Output:
	// |                            |
	// |               ###          |
	// |              ###           |
	// |             ###            |
	// |            ###             |
	// |           ###              |
	// |                            |
}

// This reads a picture with a model that "digitnet -recipe tuned -save m.safetensors" saved.
func ExampleReadFile() {
	file, err := os.Open("m.safetensors")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	network, err := mlp.Load(file)
	if err != nil {
		log.Fatal(err)
	}
	page, err := picture.ReadFile("photo.jpg", picture.Handwriting)
	if err != nil {
		log.Fatal(err)
	}
	predictions, err := network.Predict(mnist.Set{Images: page.Images()})
	if err != nil {
		log.Fatal(err)
	}
	var labels []string
	for _, prediction := range predictions {
		labels = append(labels, strconv.Itoa(prediction.Label))
	}
	fmt.Println(page.Format(labels, ""))
}

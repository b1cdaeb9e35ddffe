package cli

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json/v2"
	"fmt"
	"os"
	"strconv"

	"digitnet/mlp"
	"digitnet/mnist"
	"digitnet/mnist/picture"
)

// The metadata keys that describe a model's training data.
const (
	keyEmbeddedData   = "embedded_data"
	keyDataHash       = "data_hash"
	keyDataProfile    = "data_profile"
	keyKeepBackground = "keep_background"
	keyClassMeans     = "class_means"
	keyPreparation    = "picture_preparation"
	keyClassNames     = "class_names"
)

// minDigitAccuracy is the accuracy on MNIST from which a network counts as a digit classifier.
const minDigitAccuracy = 0.7

// A Model is a network as a file holds it, and the names of its classes.
type Model struct {
	*mlp.Network
	ClassNames []string // nil if the classes are integers
	path       string
}

// LoadModel reads a model file. Call [InferConventions] before using a file
// that another tool may have written.
func LoadModel(path string) (Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return Model{}, err
	}
	defer file.Close()
	network, err := mlp.Load(file)
	if err != nil {
		return Model{}, fmt.Errorf("%s: %w", path, err)
	}
	if network.Inputs != mnist.Pixels {
		return Model{}, fmt.Errorf("%s: the network takes %d inputs, not the 784 pixels of a 28×28 image", path, network.Inputs)
	}
	err = picture.Preparation(network.Metadata[keyPreparation]).Validate()
	if err != nil {
		return Model{}, fmt.Errorf("%s: %w", path, err)
	}
	model := Model{Network: network, path: path}
	if network.Metadata[keyClassNames] == "" {
		return model, nil
	}
	err = json.Unmarshal([]byte(network.Metadata[keyClassNames]), &model.ClassNames)
	if err != nil {
		return Model{}, fmt.Errorf("%s: its metadata %s is not a JSON array of strings", path, keyClassNames)
	}
	for _, label := range network.Labels {
		if label < 0 || label >= len(model.ClassNames) {
			return Model{}, fmt.Errorf("%s: its metadata %s has no name for label %d", path, keyClassNames, label)
		}
	}
	return model, nil
}

// FormatLabel returns the name of a label's class.
func (m Model) FormatLabel(label int) string {
	return mnist.Set{ClassNames: m.ClassNames}.FormatLabel(label)
}

// settleConventions calls InferConventions, and logs its choice.
func (m Model) settleConventions(fallback mnist.Set, console Console) error {
	message, err := InferConventions(m.Network, fallback)
	if message != "" {
		console.logf("%s: %s", m.path, message)
	}
	return err
}

// recognizesDigits reports whether the network classifies MNIST, whatever it was trained on.
func (m Model) recognizesDigits() bool {
	sample, err := loadBuiltInSample()
	if err != nil || m.ClassNames != nil {
		return false
	}
	accuracy, err := m.Accuracy(sample)
	return err == nil && accuracy >= minDigitAccuracy
}

// Preparation returns the method that makes pictures resemble the model's training images.
func (m Model) Preparation() picture.Preparation {
	return *m.getInputFormat(nil).preparation
}

// getInputFormat returns the format that reads input as the model's training data was read.
func (m Model) getInputFormat(transpose *bool) inputFormat {
	format := inputFormat{Transpose: transpose}
	switch {
	case m.Network == nil:
	case m.Metadata[keyDataHash] != "":
		format.Reference = mnist.Profile(m.Metadata[keyDataProfile])
		format.KeepBackground = m.Metadata[keyKeepBackground] == "true"
		format.preparation = new(picture.Preparation(m.Metadata[keyPreparation]))
	case m.Metadata[keyEmbeddedData] == "true" || m.recognizesDigits():
		format.Reference = mnist.DigitsProfile
		format.preparation = new(picture.Handwriting)
	default:
		// A model of digitnet's without a hash learned its file's pixels as stored.
		format.KeepBackground = m.Metadata[keyEmbeddedData] == "false"
		format.preparation = new(picture.Passthrough)
	}
	return format
}

// matchLabels returns set with the model's labels, or an error that locates
// the first image of a class that the model lacks.
func (m Model) matchLabels(set mnist.Set) (mnist.Set, error) {
	if set.Len() == 0 {
		return set, nil
	}
	set, err := set.Relabel(m.ClassNames)
	if err != nil {
		return set, err
	}
	hasOutput := make(map[int]bool)
	for _, label := range m.Labels {
		hasOutput[label] = true
	}
	for index, label := range set.Labels {
		if !hasOutput[label] {
			return set, fmt.Errorf("%s: the network has no output for class %s", set.Locate(index), set.FormatLabel(label))
		}
	}
	return set, nil
}

// describeData returns the metadata that describes a training set.
func describeData(set mnist.Set, isBuiltIn bool, format inputFormat) (map[string]string, error) {
	metadata := map[string]string{keyEmbeddedData: strconv.FormatBool(isBuiltIn)}
	if isBuiltIn {
		return metadata, nil
	}
	metadata[keyDataHash] = hashData(set)
	metadata[keyDataProfile] = string(set.Profile())
	metadata[keyClassMeans] = computeClassMeans(set)
	metadata[keyPreparation] = string(*format.preparation)
	if format.KeepBackground {
		metadata[keyKeepBackground] = "true"
	}
	if set.ClassNames != nil {
		names, err := json.Marshal(set.ClassNames)
		if err != nil {
			return nil, fmt.Errorf("the class names are not UTF-8: %w", err)
		}
		metadata[keyClassNames] = string(names)
	}
	return metadata, nil
}

// hashData identifies a data set by its pixels and labels, whatever its file's name or format.
func hashData(set mnist.Set) string {
	hash := sha256.New()
	for index, image := range set.Images {
		hash.Write(image)
		hash.Write(binary.AppendVarint(nil, int64(set.Labels[index])))
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

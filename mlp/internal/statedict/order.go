package statedict

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxGroups bounds the search through the permutations of groups.
const maxGroups = 8

var numberPattern = regexp.MustCompile(`[0-9]+`)

// orderLayers sorts the layers by name, in natural order. If their shapes do
// not chain in that order, as with input, hidden and output, it returns the
// only order in which they do.
func orderLayers(layers []Layer) ([]Layer, error) {
	sortKeys := make(map[Layer]string)
	for _, layer := range layers {
		sortKeys[layer] = getNaturalSortKey(layer.Weight.Name)
	}
	slices.SortStableFunc(layers, func(a, b Layer) int { return strings.Compare(sortKeys[a], sortKeys[b]) })
	chainErr := checkChain(layers)
	if chainErr == nil {
		return layers, nil
	}

	groups := groupByStem(layers)
	if len(groups) > maxGroups {
		return nil, chainErr
	}
	chains := findChains(nil, groups)
	switch len(chains) {
	case 0:
		return nil, chainErr
	case 1:
		return chains[0], nil
	}
	return nil, errors.New("neither names nor shapes determine the order of its layers: number them, as in fc1, fc2, fc3")
}

// getNaturalSortKey prefixes each number with its length, so that 2 sorts before 10.
func getNaturalSortKey(name string) string {
	return numberPattern.ReplaceAllStringFunc(name, func(number string) string {
		number = strings.TrimLeft(number, "0")
		return fmt.Sprintf("%09d%s", len(number), number)
	})
}

// groupByStem groups adjacent layers whose names differ only in their numbers.
func groupByStem(layers []Layer) [][]Layer {
	var groups [][]Layer
	previousStem := ""
	for _, layer := range layers {
		stem := numberPattern.ReplaceAllString(layer.Weight.Name, "0")
		if stem != previousStem {
			groups = append(groups, nil)
		}
		last := len(groups) - 1
		groups[last] = append(groups[last], layer)
		previousStem = stem
	}
	return groups
}

// findChains returns the ways to extend prefix with all the groups so that the
// shapes chain. It stops at the second, which proves the order ambiguous.
func findChains(prefix []Layer, groups [][]Layer) [][]Layer {
	if checkChain(prefix) != nil {
		return nil
	}
	if len(groups) == 0 {
		return [][]Layer{prefix}
	}
	var chains [][]Layer
	for i, group := range groups {
		otherGroups := slices.Concat(groups[:i], groups[i+1:])
		chains = append(chains, findChains(slices.Concat(prefix, group), otherGroups)...)
		if len(chains) > 1 {
			break
		}
	}
	return chains
}

// checkChain returns an error unless each layer takes the previous one's output.
func checkChain(layers []Layer) error {
	for i := 1; i < len(layers); i++ {
		previous := layers[i-1]
		if layers[i].InputCount() != previous.OutputCount() {
			return layers[i].Weight.Errorf("it takes %d inputs, but %.80q gives %d: the layers do not form one chain",
				layers[i].InputCount(), previous.Weight.Name, previous.OutputCount())
		}
	}
	return nil
}

package scan

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var holdsDigit = regexp.MustCompile(`[^/]*\d[^/]*`)

// kinds learns from the pages that were visited which addresses lead to more of the same.
type kinds struct {
	shapes map[string]bool
	// repeats counts, for each trait of an address, the visits that found a page of a known shape.
	repeats map[string]int
}

// patternOf is an address without its IDs and its values.
func patternOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	route, _, _ := strings.Cut(parsed.Fragment, "?")
	path := holdsDigit.ReplaceAllString(strings.TrimSuffix(parsed.Path+route, "/"), "*")
	return path + "?" + strings.Join(slices.Sorted(maps.Keys(parsed.Query())), "&")
}

// traitsOf lists what an address may share with others of its kind: its pattern, the folders that it lies in, its
// parameters, and its last part at its depth.
func traitsOf(address string) []string {
	pattern := patternOf(address)
	path, parameters, _ := strings.Cut(pattern, "?")
	parts := strings.Split(strings.TrimPrefix(path, "/"), "/")
	traits := []string{pattern, fmt.Sprint("ends ", len(parts), parts[len(parts)-1])}
	for depth := 1; depth < len(parts); depth++ {
		traits = append(traits, "in "+strings.Join(parts[:depth], "/"))
	}
	traits = append(traits, fmt.Sprint("beside ", parts[:len(parts)-1]))
	if parameters != "" {
		traits = append(traits, "with "+parameters)
	}
	return traits
}

// learn takes note of the shape that an address has led to.
func (k kinds) learn(address, shape string) {
	if shape == "" {
		return
	}
	if k.shapes[shape] {
		for _, trait := range traitsOf(address) {
			k.repeats[trait]++
		}
	}
	k.shapes[shape] = true
}

// sameness is 0 for an address that is like none that has led to a known page, and never falls.
func (k kinds) sameness(address string) (sum int) {
	for _, trait := range traitsOf(address) {
		sum += k.repeats[trait]
	}
	return sum
}

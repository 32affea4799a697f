package judge

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"referee/models"
	"referee/referee/gate"
)

// difference is a value that the finder reported, with what a replay saw in its place.
type difference struct {
	name          string
	claimed, seen models.Value
}

// differences compares the finder's values with the attempts that reproduced. It returns nothing if any of them
// agrees with the finder, and otherwise the differences from the first.
func (c Case) differences(run models.Run) []difference {
	if c.Check.Claimed != nil {
		return nil // The finder's values are those of its claim.
	}
	var first []difference
	for _, attempt := range run.Attempts {
		if attempt.Result != models.ResultReproduced {
			continue
		}
		found := c.compare(attempt.Comparable())
		if len(found) == 0 {
			return nil
		}
		if first == nil {
			first = found
		}
	}
	return first
}

func (c Case) compare(attempt models.Attempt) []difference {
	var found []difference
	claims := c.Check.Bundle.Observed
	for _, name := range slices.Sorted(maps.Keys(claims)) {
		seen, read := attempt.Observed[name]
		agrees := !read || gate.SameValue(claims[name], seen)
		if _, own := c.Check.Observe[name]; !own {
			seen, agrees = c.compareBuiltIn(name, claims[name], attempt)
		}
		if !agrees {
			found = append(found, difference{name, claims[name], seen})
		}
	}
	return found
}

// compareBuiltIn is lenient, since a finder's tools word things in their own ways. An attempt keeps only what its rule
// reads, and what it lacks cannot disagree.
func (c Case) compareBuiltIn(name string, claim models.Value, attempt models.Attempt) (seen models.Value, agrees bool) {
	switch name {
	case "url":
		claimed, err := url.Parse(claim.Text)
		return models.Text(attempt.URL), err != nil || gate.SamePage(c.Project, claimed.Path, models.PathOf(attempt.URL))
	case "title":
		return models.Text(attempt.Title), attempt.Title == "" || gate.SameValue(claim, models.Text(attempt.Title))
	case "status":
		return models.Number(float64(attempt.Status)), attempt.Status == 0 || claim.Number == float64(attempt.Status)
	}
	seen = models.Texts()
	for _, signal := range attempt.Signals {
		if string(signal.Kind) == name {
			seen.Texts = append(seen.Texts, signal.Text)
		}
	}
	return seen, len(seen.Texts) == 0 || slices.ContainsFunc(claim.Texts, func(claimed string) bool {
		return slices.ContainsFunc(seen.Texts, func(text string) bool { return sharesMostWords(claimed, text) })
	})
}

// sharesMostWords reports whether more than half of the shorter text's words are in the other.
func sharesMostWords(a, b string) bool {
	wordsOf := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) })
	}
	shorter, longer := wordsOf(a), wordsOf(b)
	if len(shorter) > len(longer) {
		shorter, longer = longer, shorter
	}
	words := len(shorter)
	return 2*len(slices.DeleteFunc(shorter, func(word string) bool { return !slices.Contains(longer, word) })) > words
}

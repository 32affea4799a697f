package models

import "slices"

// Reading is how an observation reads its matches.
type Reading string

// The ways of reading.
const (
	AsText     Reading = "text"
	AsNumber   Reading = "number"
	AsValue    Reading = "value"
	AsTexts    Reading = "texts"
	AsNumbers  Reading = "numbers"
	AsCount    Reading = "count"
	AsVisible  Reading = "visible"
	AsAppeared Reading = "appeared"
	AsEnabled  Reading = "enabled"
	AsChecked  Reading = "checked"
	AsBox      Reading = "box"
	AsDates    Reading = "dates"
	AsExpect   Reading = "expect"
)

// Matches is how many matches a reading needs.
type Matches string

// The numbers of matches.
const (
	MatchesOne  Matches = "one"
	MatchesSome Matches = "some"
	// MatchesAny does without a match.
	MatchesAny Matches = "any"
)

// ReadingSpec says what a reading needs and gives. The reader, the schema, the settings pages and the replay follow it.
type ReadingSpec struct {
	Reading Reading
	Kind    Kind
	Matches Matches
	// OfText is set if it reads the text of its matches, for which an attribute may stand in.
	OfText bool
	// Label names it for people.
	Label string
}

var readingSpecs = []ReadingSpec{
	{Reading: AsText, Kind: KindText, Matches: MatchesOne, OfText: true, Label: "One text"},
	{Reading: AsNumber, Kind: KindNumber, Matches: MatchesOne, OfText: true, Label: "One number"},
	{Reading: AsValue, Kind: KindText, Matches: MatchesOne, Label: "A control’s value"},
	{Reading: AsTexts, Kind: KindTexts, Matches: MatchesSome, OfText: true, Label: "List of texts"},
	{Reading: AsNumbers, Kind: KindNumbers, Matches: MatchesSome, OfText: true, Label: "List of numbers"},
	{Reading: AsDates, Kind: KindTexts, Matches: MatchesSome, OfText: true, Label: "List of dates"},
	{Reading: AsCount, Kind: KindNumber, Matches: MatchesAny, Label: "Count of matches"},
	{Reading: AsVisible, Kind: KindBool, Matches: MatchesAny, Label: "Whether visible"},
	{Reading: AsAppeared, Kind: KindBool, Matches: MatchesAny, Label: "Whether it appeared"},
	{Reading: AsEnabled, Kind: KindBool, Matches: MatchesOne, Label: "Whether enabled"},
	{Reading: AsChecked, Kind: KindBool, Matches: MatchesOne, Label: "Whether ticked"},
	{Reading: AsBox, Kind: KindBox, Matches: MatchesOne, Label: "Position and size"},
	{Reading: AsExpect, Kind: KindText, Matches: MatchesAny, Label: "A Playwright expect"},
}

// Readings lists every reading with its spec.
func Readings() []ReadingSpec { return slices.Clone(readingSpecs) }

// Spec returns the reading's row of the table. An unknown reading gives a text.
func (r Reading) Spec() ReadingSpec {
	for _, spec := range readingSpecs {
		if spec.Reading == r {
			return spec
		}
	}
	return ReadingSpec{Kind: KindText}
}

// Kind is the kind of value that the reading gives.
func (r Reading) Kind() Kind { return r.Spec().Kind }

// Observation is something to read from the page.
type Observation struct {
	Selector  string  `json:"selector"`
	As        Reading `json:"as"`
	Attribute string  `json:"attribute,omitempty"`
	// Matcher and TimeoutMS are those of an expect, which needs no selector if it is about the page.
	Matcher   string `json:"matcher,omitempty"`
	TimeoutMS int    `json:"timeout_ms,omitempty"`
	// Early lets a bundle's observe step read a rule's observation before the last step.
	Early bool `json:"early,omitempty"`
}

// Observations are observations by the name that conditions know them by.
type Observations map[string]Observation

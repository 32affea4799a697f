package models

// Reading is how an observation reads its matches.
type Reading string

// The ways of reading.
const (
	AsText    Reading = "text"
	AsNumber  Reading = "number"
	AsValue   Reading = "value"
	AsTexts   Reading = "texts"
	AsNumbers Reading = "numbers"
	AsCount   Reading = "count"
	AsVisible Reading = "visible"
)

// Kind is the kind of value that the reading gives.
func (r Reading) Kind() Kind {
	switch r {
	case AsNumber, AsCount:
		return KindNumber
	case AsTexts:
		return KindTexts
	case AsNumbers:
		return KindNumbers
	case AsVisible:
		return KindBool
	default:
		return KindText
	}
}

// Observation is something to read from the page.
type Observation struct {
	Selector  string  `json:"selector"`
	As        Reading `json:"as"`
	Attribute string  `json:"attribute,omitempty"`
	// Early lets a bundle's observe step read a rule's observation before the last step.
	Early bool `json:"early,omitempty"`
}

// Observations are observations by the name that conditions know them by.
type Observations map[string]Observation

package models

// Cohort is a number of scored findings that the settings in question route alike, and that people decided alike.
type Cohort struct {
	Oracle Oracle
	// PassedBar is false for those that no score can lift out of the suspects.
	PassedBar bool
	// Gateway is true for those that a gateway's error, their environment or having only been backed keeps from being filed automatically.
	Gateway bool
	Grade   Grade
	K, N    int
	// Precision is that of the rule, as their verdicts have it.
	Precision float64
	// Path is that of one of them. The others lie on the same surfaces.
	Path string
	// Choice is empty while no decision stands.
	Choice Choice
	Count  int
}

// Tally is a number of findings of one source that went the same way.
type Tally struct {
	Source string
	Route  Route
	Reason Reason
	// Reproduced is true if some attempt of the verdict reproduced.
	Reproduced bool
	// Band is the tenth of the scale that their scores lie in, from 0 to 9, or -1 if they have no score.
	Band int
	// Choice is empty while no decision stands.
	Choice Choice
	Count  int
}

// Add returns the record with more decisions of one kind. An empty choice adds nothing.
func (r Record) Add(choice Choice, count int) Record {
	switch choice {
	case ChoiceApprove:
		r.Confirmed += count
	case ChoiceFalsePositive:
		r.FalsePositive += count
	case ChoiceWontFix:
		r.WontFix += count
	}
	return r
}

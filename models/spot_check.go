package models

const (
	// youngRule is the number of decisions before which each of a rule's candidates is offered as a spot check.
	youngRule = 10
	// spotCheckEvery is how many candidates of an older rule share one spot check.
	spotCheckEvery = 10
)

// MayBeSpotChecked reports whether the finding is a suspect that passed the bar. Unless people see some of these, a rule
// can never earn the precision that would lift its findings into the queue, nor a source a record.
func (f Finding) MayBeSpotChecked() bool {
	return f.Standing() == StateSuspect && f.Reason == ReasonScore && f.Code == nil
}

// DueForSpotCheck reports whether the finding is to be offered as a spot check.
func (f Finding) DueForSpotCheck() bool {
	return f.MayBeSpotChecked() && (f.Score.Record.Decided() < youngRule || f.SpotTurn%spotCheckEvery == 1)
}

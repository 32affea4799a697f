package models

import "time"

// Diagnosis is what further replays found out for a finding's ticket. They count in no score.
type Diagnosis struct {
	// Shortest has the numbers, from 1, of the steps that are enough. It is empty unless those are fewer than all,
	// and reproduced 3 of 3 times with the evidence of the verdict.
	Shortest []int `json:"shortest,omitempty"`
	// Note says in a sentence how the search for the shortest steps ended.
	Note     string    `json:"note"`
	Controls []Control `json:"controls,omitempty"`
	Replays  int       `json:"replays"`
}

// Control is the outcome of replaying a finding with one thing of its setup changed.
type Control struct {
	// Varied is the name of that thing, such as Viewport.
	Varied string `json:"varied"`
	// Result is held if the failure went away, and blocked if the control tells nothing.
	Result Result `json:"result"`
	// Text says so for people.
	Text string `json:"text"`
}

// ShortestOf picks the shortest steps from the bundle's.
func (d Diagnosis) ShortestOf(steps []Step) []Step {
	var picked []Step
	for _, number := range d.Shortest {
		picked = append(picked, steps[number-1])
	}
	return picked
}

// DiagnosisRequest is a diagnosis that has been asked for. Its Result is nil until a worker has made it.
type DiagnosisRequest struct {
	At     time.Time
	Result *Diagnosis
}

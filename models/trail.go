package models

import "time"

// Trail is the way that an attempt took. It tells whether the attempt got to the place that its finding is about.
// Its addresses have {{name}} in place of fresh values.
type Trail struct {
	// Steps has an entry for each step that was begun.
	Steps []StepTrail `json:"steps,omitempty"`
	// Failures are the first-party requests that answered 5xx, or got no answer.
	Failures []Failure `json:"failures,omitempty"`
	// Writes are the forms that the steps sent, and their first-party requests that may have changed something.
	Writes []Write `json:"writes,omitempty"`
	// Status, Title and Landmarks describe the final page. A landmark is a main heading or a region, by its role and name.
	Status    int      `json:"status,omitempty"`
	Title     string   `json:"title,omitempty"`
	Landmarks []string `json:"landmarks,omitempty"`
	// Elements has, for each selector that matched, a hash of where its matches stand in the document. Two selectors
	// with one hash found the same elements.
	Elements map[string]string `json:"elements,omitempty"`
	// LastStepAt is when the last step began. It is zero if the attempt never came to it.
	LastStepAt time.Time `json:"last_step_at,omitzero"`
}

// StepTrail is where a step began and ended.
type StepTrail struct {
	From string `json:"from,omitempty"`
	// Via are the pages that the step asked for with GET or passed through, in order.
	Via []string `json:"via,omitempty"`
	To  string   `json:"to,omitempty"`
	// Status is that of the page on which it ended.
	Status int `json:"status,omitempty"`
}

// Failure is a request that the site did not serve. Its status is 0 if it got no answer.
type Failure struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Status int    `json:"status"`
	// Document is set if it asked for a page.
	Document bool `json:"document,omitempty"`
}

// Write is a request that may have changed the site's data, and how it was answered.
type Write struct {
	Step   int    `json:"step"`
	Method string `json:"method"`
	URL    string `json:"url"`
	Status int    `json:"status"`
}

package models

// Promotion is what a lead adds to an agent's condition to make a rule of it. Only the ID is required.
type Promotion struct {
	ID    string
	Title string
	// Oracle is specified, and Severity major, unless they are set.
	Oracle   Oracle
	Severity Severity
	Match    string
}

// Promoted is a new rule, with the number of waiting findings that are being judged again under it.
type Promoted struct {
	Rule     Rule `json:"rule"`
	Rejudged int  `json:"rejudged"`
}

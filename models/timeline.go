package models

// Timeline is what happened during an attempt, with secrets removed. Times are milliseconds since it began.
type Timeline struct {
	Steps    []TimedStep    `json:"steps"`
	Console  []ConsoleLine  `json:"console"`
	Requests []TimedRequest `json:"requests"`
	// Dropped counts the console lines and requests past the number that an attempt keeps.
	Dropped int `json:"dropped,omitempty"`
}

// TimedStep is a step as it was done. It ends when the page has settled.
type TimedStep struct {
	Title   string  `json:"title"`
	StartMS float64 `json:"start_ms"`
	EndMS   float64 `json:"end_ms"`
	// URL is the page after the step.
	URL string `json:"url,omitempty"`
	// Failure says why the step could not be done.
	Failure string `json:"failure,omitempty"`
}

// ConsoleLine is a console message, an uncaught error, a dialog or a download.
type ConsoleLine struct {
	// Step is the step that was under way, counted from 1.
	Step   int     `json:"step"`
	TimeMS float64 `json:"time_ms"`
	// Level is log, debug, info, warning or error; or exception, dialog or download.
	Level string `json:"level"`
	Text  string `json:"text"`
	URL   string `json:"url,omitempty"`
	Line  int    `json:"line,omitempty"`
	// Stack has a line for each call that led to an error, the innermost first.
	Stack string `json:"stack,omitempty"`
}

// TimedRequest is a request as it went.
type TimedRequest struct {
	Request
	// Step is the step that was under way, counted from 1.
	Step       int     `json:"step"`
	StartMS    float64 `json:"start_ms"`
	DurationMS float64 `json:"duration_ms"`
	// Type is the browser's word for the resource, such as Document, Script or Fetch.
	Type     string `json:"type,omitempty"`
	MimeType string `json:"mime_type,omitempty"`
	// Failure is the network error, or the boundary's reason for refusing it.
	Failure string `json:"failure,omitempty"`
	// Sent and Answer are the starts of the bodies of a first-party call that answered 400 or above.
	Sent   string `json:"sent,omitempty"`
	Answer string `json:"answer,omitempty"`
}

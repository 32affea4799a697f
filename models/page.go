package models

// PageState is what a condition is asked about: the observations, and what the page did since the first step.
type PageState struct {
	Observed Values
	URL      string
	Title    string
	// Status is the HTTP status of the final page.
	Status   int
	Signals  []Signal
	Requests []Request
}

// SignalKind is a kind of trouble. Its value is the name of its list in conditions.
type SignalKind string

// The kinds of signal.
const (
	SignalJSError      SignalKind = "js_errors"
	SignalConsoleError SignalKind = "console_errors"
	SignalServerError  SignalKind = "server_errors"
	SignalBrokenImage  SignalKind = "broken_images"
)

// Signal is one sign of trouble that is wrong on any site.
type Signal struct {
	Kind SignalKind `json:"kind"`
	// Text is the entry as conditions see it: the message, "STATUS METHOD URL", or the image's URL.
	Text string `json:"text"`
	// URL is the script, request or image at fault.
	URL        string `json:"url,omitempty"`
	ThirdParty bool   `json:"third_party,omitempty"`
}

// Request is one request of the page. Its status is 0 if it got no answer.
type Request struct {
	Method     string `json:"method"`
	URL        string `json:"url"`
	Status     int    `json:"status"`
	ThirdParty bool   `json:"third_party,omitempty"`
}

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
	// Language is that of the page, by which its texts may be sorted.
	Language string
	Happenings
}

// Happenings are what the page did that leaves no mark on it.
type Happenings struct {
	Dialogs   []Dialog   `json:"dialogs,omitempty"`
	Downloads []Download `json:"downloads,omitempty"`
	// Notices are the texts that live regions showed.
	Notices []string `json:"notices,omitempty"`
	// StepMS is the time from the start of the last step until the page had settled.
	StepMS float64 `json:"step_ms,omitempty"`
}

// Dialog is an alert, a confirm, a prompt or a beforeunload that the page opened.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

// Download is a file that the page handed over. Its size is in bytes.
type Download struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
}

// SignalKind is a kind of trouble. Its value is the name of its list in conditions.
type SignalKind string

// The kinds of signal.
const (
	SignalJSError         SignalKind = "js_errors"
	SignalConsoleError    SignalKind = "console_errors"
	SignalServerError     SignalKind = "server_errors"
	SignalBrokenImage     SignalKind = "broken_images"
	SignalFailedRequest   SignalKind = "failed_requests"
	SignalMissingResource SignalKind = "missing_resources"
	SignalGarbledText     SignalKind = "garbled_texts"
	SignalDeadControl     SignalKind = "dead_controls"
	SignalLostInput       SignalKind = "lost_inputs"
	SignalWideElement     SignalKind = "wide_elements"
	SignalOverlap         SignalKind = "overlaps"
)

// SignalKinds lists every kind of signal.
func SignalKinds() []SignalKind {
	return []SignalKind{
		SignalJSError, SignalConsoleError, SignalServerError, SignalBrokenImage, SignalFailedRequest,
		SignalMissingResource, SignalGarbledText, SignalDeadControl, SignalLostInput, SignalWideElement, SignalOverlap,
	}
}

// Signal is one sign of trouble that is wrong on any site.
type Signal struct {
	Kind SignalKind `json:"kind"`
	// Text is the entry as conditions see it: the message, "STATUS METHOD URL", "METHOD URL ERROR", the image's URL, or what
	// was seen on the page, in words.
	Text string `json:"text"`
	// URL is the script, request or image at fault.
	URL        string `json:"url,omitempty"`
	ThirdParty bool   `json:"third_party,omitempty"`
	// Subject is the control, field or text at fault, in a form that is the same each time that the bug shows.
	Subject string `json:"subject,omitempty"`
}

// Request is one request of the page. Its status is 0 if it got no answer.
type Request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Status int    `json:"status"`
	// Body is the first 64 KiB of a first-party text or JSON answer to a fetch or a request step, where the condition reads it.
	Body       string `json:"body,omitempty"`
	ThirdParty bool   `json:"third_party,omitempty"`
}

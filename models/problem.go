package models

// Problem is an error as the API answers it: an RFC 9457 problem document.
type Problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	// Detail says everything in one line, the faults included.
	Detail string  `json:"detail"`
	Errors []Fault `json:"errors,omitempty"`
}

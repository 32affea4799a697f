package trace

import (
	"encoding/json"
	"time"
)

// The events of trace.trace.

type size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

type browserOptions struct {
	Viewport size `json:"viewport"`
}

type contextOptions struct {
	Type          string         `json:"type"`
	Version       int            `json:"version"`
	Origin        string         `json:"origin"`
	BrowserName   string         `json:"browserName"`
	Title         string         `json:"title"`
	Options       browserOptions `json:"options"`
	WallTime      int64          `json:"wallTime"`
	MonotonicTime float64        `json:"monotonicTime"`
}

type before struct {
	Type      string   `json:"type"`
	CallID    string   `json:"callId"`
	StartTime float64  `json:"startTime"`
	Title     string   `json:"title"`
	Class     string   `json:"class"`
	Method    string   `json:"method"`
	Params    struct{} `json:"params"`
	PageID    string   `json:"pageId"`
}

type after struct {
	Type          string   `json:"type"`
	CallID        string   `json:"callId"`
	EndTime       float64  `json:"endTime"`
	AfterSnapshot string   `json:"afterSnapshot,omitempty"`
	Error         *failure `json:"error,omitempty"`
}

type failure struct {
	Name    string `json:"name"`
	Message string `json:"message"`
}

type testError struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

type screencastFrame struct {
	Type   string `json:"type"`
	PageID string `json:"pageId"`
	File   string `json:"sha1"`
	size
	Timestamp float64 `json:"timestamp"`
}

type frameSnapshot struct {
	Type     string   `json:"type"`
	Snapshot snapshot `json:"snapshot"`
}

type snapshot struct {
	CallID            string          `json:"callId"`
	Name              string          `json:"snapshotName"`
	PageID            string          `json:"pageId"`
	FrameID           string          `json:"frameId"`
	FrameURL          string          `json:"frameUrl"`
	Doctype           string          `json:"doctype"`
	Viewport          size            `json:"viewport"`
	Timestamp         float64         `json:"timestamp"`
	WallTime          int64           `json:"wallTime"`
	CollectionTime    float64         `json:"collectionTime"`
	IsMainFrame       bool            `json:"isMainFrame"`
	ResourceOverrides []struct{}      `json:"resourceOverrides"`
	HTML              json.RawMessage `json:"html"`
}

type consoleMessage struct {
	Type        string     `json:"type"`
	Time        float64    `json:"time"`
	PageID      string     `json:"pageId"`
	MessageType string     `json:"messageType"`
	Text        string     `json:"text"`
	Args        []struct{} `json:"args"`
	Location    location   `json:"location"`
}

type location struct {
	URL    string `json:"url"`
	Line   int    `json:"lineNumber"`
	Column int    `json:"columnNumber"`
}

// The entries of trace.network, which are HAR's.

type resourceSnapshot struct {
	Type     string   `json:"type"`
	Snapshot harEntry `json:"snapshot"`
}

type harEntry struct {
	PageRef       string      `json:"pageref"`
	Started       time.Time   `json:"startedDateTime"`
	Time          float64     `json:"time"`
	MonotonicTime float64     `json:"_monotonicTime"`
	Request       harRequest  `json:"request"`
	Response      harResponse `json:"response"`
	Cache         struct{}    `json:"cache"`
	Timings       harTimings  `json:"timings"`
}

type harRequest struct {
	Method      string     `json:"method"`
	URL         string     `json:"url"`
	Headers     []struct{} `json:"headers"`
	Cookies     []struct{} `json:"cookies"`
	Query       []struct{} `json:"queryString"`
	HeadersSize int        `json:"headersSize"`
	BodySize    int        `json:"bodySize"`
}

type harResponse struct {
	Status      int        `json:"status"`
	StatusText  string     `json:"statusText"`
	Failure     string     `json:"_failureText,omitempty"`
	Headers     []struct{} `json:"headers"`
	Cookies     []struct{} `json:"cookies"`
	Content     harContent `json:"content"`
	HeadersSize int        `json:"headersSize"`
	BodySize    int        `json:"bodySize"`
}

type harContent struct {
	Size     int    `json:"size"`
	MimeType string `json:"mimeType"`
}

type harTimings struct {
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

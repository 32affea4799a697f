package recording

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	maxCalls      = 50_000
	oldestVersion = 6
)

// event has the fields of every type of event that is read.
type event struct {
	Type      string  `json:"type"`
	CallID    string  `json:"callId"`
	StepID    string  `json:"stepId"`
	PageID    string  `json:"pageId"`
	StartTime float64 `json:"startTime"`
	Class     string  `json:"class"`
	Method    string  `json:"method"`
	Title     string  `json:"title"`
	APIName   string  `json:"apiName"`
	Message   string  `json:"message"`
	// Params and Result have another shape for each method.
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *struct {
		Message string `json:"message"`
	} `json:"error"`
}

// opening is the first event of a list.
type opening struct {
	Version     int     `json:"version"`
	Origin      string  `json:"origin"`
	BrowserName string  `json:"browserName"`
	Title       string  `json:"title"`
	Options     options `json:"options"`
}

// call is all that a trace says of one call.
type call struct {
	event
	in      *context
	failed  bool
	failure string
	// firstAt and lastAt are the page's address when the call acted, and when it had ended.
	firstAt, lastAt string
	target          element
	// tree is the last ARIA snapshot before a call that names a ref.
	tree string
}

// context is one list of events: a browser context, an API context, or the test runner.
type context struct {
	opening
	name  string
	calls []*call
	byID  map[string]*call
	// popups are the pages that another has opened, in order.
	popups    []string
	passwords []string
	// errors are the runner's: what has failed the test.
	errors []string
	tree   string
}

func readContext(list eventList) (*context, error) {
	c := &context{name: list.name, byID: map[string]*call{}}
	return c, list.eachLine(c.read)
}

func (c *context) read(line []byte) error {
	// Most of a trace is pictures and snapshots, so those are not decoded.
	switch {
	case bytes.HasPrefix(line, []byte(`{"type":"screencast-frame"`)), bytes.HasPrefix(line, []byte(`{"type":"console"`)):
		return nil
	case bytes.HasPrefix(line, []byte(`{"type":"frame-snapshot"`)):
		c.readSnapshot(line)
		return nil
	}
	var e event
	// Other types of event use some of these keys for other things.
	if err := json.Unmarshal(line, &e); err != nil && !isMisfit(err) {
		return errors.New("it is not JSON")
	}
	known := cmp.Or(c.byID[e.CallID], &call{})
	switch e.Type {
	case "context-options":
		return c.open(line)
	case "before":
		return c.begin(e)
	case "after":
		c.end(known, e)
	case "log":
		if resolved, is := strings.CutPrefix(strings.TrimSpace(e.Message), "locator resolved to <"); is {
			known.target.noteLogged(resolved)
		}
	case "event":
		c.notePopup(e)
	case "error":
		c.errors = addOnce(c.errors, e.Message)
	}
	return nil
}

func isMisfit(err error) bool {
	_, is := errors.AsType[*json.UnmarshalTypeError](err)
	return is
}

func (c *context) open(line []byte) error {
	if err := json.Unmarshal(line, &c.opening); err != nil && !isMisfit(err) {
		return err
	}
	if c.Version < oldestVersion {
		return fmt.Errorf("the trace has version %d, and the oldest that is known is %d; record it with a newer Playwright", c.Version, oldestVersion)
	}
	return nil
}

func (c *context) begin(e event) error {
	if len(c.calls) == maxCalls {
		return fmt.Errorf("the trace has more than %d calls", maxCalls)
	}
	// No step has such parameters, and a mock's answer may be large.
	const longestParams = 64 << 10
	if len(e.Params) > longestParams {
		e.Params = nil
	}
	begun := &call{event: e, in: c}
	if bytes.Contains(e.Params, []byte(refEngine)) {
		begun.tree = c.tree
	}
	c.calls, c.byID[e.CallID] = append(c.calls, begun), begun
	return nil
}

func (c *context) end(ended *call, e event) {
	if e.Error != nil {
		ended.failed, ended.failure = true, e.Error.Message
	}
	if ended.Method != "ariaSnapshot" && ended.Method != "snapshotForAI" {
		return
	}
	var result struct{ Snapshot, Full string }
	if json.Unmarshal(e.Result, &result) == nil {
		c.tree = cmp.Or(result.Snapshot, result.Full, c.tree)
	}
}

func (c *context) notePopup(e event) {
	var page struct{ PageID, OpenerPageID string }
	if e.Method == "page" && json.Unmarshal(e.Params, &page) == nil && page.OpenerPageID != "" {
		c.popups = append(c.popups, page.PageID)
	}
}

// element is what a trace shows of the element that a call acted on.
type element struct {
	known      bool
	isPassword bool
	id         string
}

var loggedPassword = regexp.MustCompile(`(?i)^input\b[^>]* type="password"`)

func (e *element) noteLogged(tag string) {
	// A label stands for a field whose type the log does not show.
	e.known = e.known || strings.HasPrefix(tag, "input") || strings.HasPrefix(tag, "textarea")
	e.isPassword = e.isPassword || loggedPassword.MatchString(tag)
}

// attributes are those of an element in a DOM snapshot.
type attributes struct {
	Type  string `json:"type"`
	ID    string `json:"id"`
	Value string `json:"__playwright_value_"`
}

func (c *context) readSnapshot(line []byte) {
	for rest := line; ; {
		at := bytes.Index(rest, []byte(`ype":"password"`)) // A search is quick if its first byte is rare.
		if at < 0 {
			break
		}
		if value := attributesAround(rest, at).Value; value != "" && !slices.Contains(c.passwords, value) && len(c.passwords) < maxCalls {
			c.passwords = append(c.passwords, value)
		}
		rest = rest[at+1:]
	}

	head, _, _ := bytes.Cut(line, []byte(`,"html":`))
	var event struct {
		Snapshot struct{ CallID, PageID, FrameURL, Phase, SnapshotName string }
	}
	if json.Unmarshal(append(slices.Clip(head), "}}"...), &event) != nil || c.byID[event.Snapshot.CallID] == nil {
		return
	}
	snapshot, of := event.Snapshot, c.byID[event.Snapshot.CallID]
	of.PageID = cmp.Or(of.PageID, snapshot.PageID)
	if bytes.Contains(line[max(0, len(line)-200):], []byte(`"isMainFrame":true`)) {
		if of.lastAt = snapshot.FrameURL; !strings.HasPrefix(snapshot.Phase+snapshot.SnapshotName, "after") {
			of.firstAt = snapshot.FrameURL
		}
	}
	if at := bytes.Index(line, []byte(`__playwright_target__"`)); at >= 0 && snapshot.Phase == "action" {
		target := attributesAround(line, at)
		of.target.id, of.target.isPassword = target.ID, of.target.isPassword || strings.EqualFold(target.Type, "password")
	}
}

// attributesAround decodes the one object in which a key stands.
func attributesAround(line []byte, key int) (read attributes) {
	if start := bytes.LastIndex(line[:key+1], []byte(`",{"`)); start >= 0 {
		_ = json.NewDecoder(bytes.NewReader(line[start+2:])).Decode(&read) // What cannot be read is not known.
	}
	return read
}

// Package trace writes an attempt in the format of Playwright's trace viewer, version 8. Newer viewers upgrade it.
package trace

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"referee/models"
)

// Trace is what goes into a trace.zip.
type Trace struct {
	Title    string
	Began    time.Time
	Viewport models.Viewport
	Attempt  models.Attempt
	Timeline models.Timeline
	// Frames has a JPEG, or nil, for each step.
	Frames [][]byte
	// Document is the final page, if it was kept. The viewer shows it in place of the last frame.
	Document Document
}

const pageID = "page@1"

// Zip packs the trace.
func Zip(t Trace) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, flate.BestSpeed) })
	add := func(name string, content []byte) error {
		// But for a DOM, nearly all of a trace is JPEG, which deflating would only spend time on.
		header := &zip.FileHeader{Name: name, Method: zip.Store, Modified: t.Began}
		if name == "trace.trace" && len(t.Document) > 0 {
			header.Method = zip.Deflate
		}
		file, err := archive.CreateHeader(header)
		if err == nil {
			_, err = file.Write(content)
		}
		return err
	}
	events, network := t.events(), t.network()
	err := errors.Join(events.err, network.err, add("trace.trace", events.Bytes()), add("trace.network", network.Bytes()))
	for i, frame := range t.Frames {
		if frame != nil {
			err = errors.Join(err, add("resources/"+frameName(i), frame))
		}
	}
	if err = errors.Join(err, archive.Close()); err != nil {
		return nil, fmt.Errorf("write the trace: %w", err)
	}
	return packed.Bytes(), nil
}

func frameName(step int) string { return fmt.Sprintf("step-%02d.jpeg", step+1) }

// lines is a file of JSON Lines in the making.
type lines struct {
	bytes.Buffer
	err error
}

func write[Event any](to *lines, event Event) {
	to.err = errors.Join(to.err, json.NewEncoder(to).Encode(event))
}

// monotonic shifts a time off zero, which the viewer takes for a missing one.
func monotonic(ms float64) float64 { return ms + 1 }

func (t Trace) events() *lines {
	out := &lines{}
	screen := size{t.Viewport.Width, t.Viewport.Height}
	write(out, contextOptions{
		Type: "context-options", Version: 8, Origin: "library", BrowserName: "chromium", Title: t.Title,
		Options: browserOptions{screen}, WallTime: t.Began.UnixMilli(), MonotonicTime: monotonic(0),
	})
	for i, step := range t.Timeline.Steps {
		call := fmt.Sprintf("call@%d", i+1)
		write(out, before{
			Type: "before", CallID: call, StartTime: monotonic(step.StartMS), Title: step.Title, Class: "Frame", Method: "step", PageID: pageID,
		})
		end := after{Type: "after", CallID: call, EndTime: monotonic(step.EndMS)}
		if step.Failure != "" {
			end.Error = &failure{Name: "Blocked", Message: step.Failure}
		}
		frame := t.Frames[i]
		if frame != nil {
			end.AfterSnapshot = "after@" + call
		}
		// The viewer drops a snapshot that no earlier event has named.
		write(out, end)
		if frame != nil {
			write(out, screencastFrame{Type: "screencast-frame", PageID: pageID, File: frameName(i), size: screen, Timestamp: end.EndTime})
			write(out, frameSnapshot{Type: "frame-snapshot", Snapshot: snapshot{
				CallID: call, Name: end.AfterSnapshot, PageID: pageID, FrameID: "frame@1", FrameURL: step.URL, Doctype: "html",
				Viewport: screen, Timestamp: end.EndTime, WallTime: t.Began.UnixMilli() + int64(step.EndMS), IsMainFrame: true,
				ResourceOverrides: []struct{}{}, HTML: t.pageAfter(i),
			}})
		}
	}
	for _, line := range t.Timeline.Console {
		write(out, consoleMessage{
			Type: "console", Time: monotonic(line.TimeMS), PageID: pageID, MessageType: consoleType(line.Level), Text: strings.TrimSpace(line.Text + "\n" + line.Stack),
			Args: []struct{}{}, Location: location{URL: line.URL, Line: max(line.Line-1, 0)},
		})
	}
	if t.Attempt.Message != "" {
		write(out, testError{Type: "error", Message: t.Attempt.Message})
	}
	return out
}

func (t Trace) pageAfter(step int) json.RawMessage {
	if step == len(t.Frames)-1 && len(t.Document) > 0 {
		return t.Document.html()
	}
	return picture(t.Frames[step])
}

// picture is a document that shows a screenshot, since the viewer's main pane stays blank without a document.
func picture(jpeg []byte) json.RawMessage {
	return json.RawMessage(`["HTML",{},["BODY",{"style":"margin:0"},["IMG",{"style":"display:block;width:100%","src":"data:image/jpeg;base64,` +
		base64.StdEncoding.EncodeToString(jpeg) + `"}]]]`)
}

func consoleType(level string) string {
	switch level {
	case "exception":
		return "error"
	case "dialog", "download":
		return "info"
	default:
		return level
	}
}

// network lists the requests without their headers and bodies, which is where secrets travel.
func (t Trace) network() *lines {
	out := &lines{}
	none := []struct{}{}
	for _, r := range t.Timeline.Requests {
		status := r.Status
		if status == 0 {
			status = -1
		}
		write(out, resourceSnapshot{Type: "resource-snapshot", Snapshot: harEntry{
			PageRef: pageID, Started: t.Began.Add(time.Duration(r.StartMS) * time.Millisecond).UTC(), Time: r.DurationMS,
			MonotonicTime: monotonic(r.StartMS), Timings: harTimings{Wait: r.DurationMS},
			Request: harRequest{Method: r.Method, URL: r.URL, Headers: none, Cookies: none, Query: none, HeadersSize: -1, BodySize: -1},
			Response: harResponse{
				Status: status, Failure: r.Failure, Headers: none, Cookies: none, HeadersSize: -1, BodySize: -1,
				Content: harContent{Size: -1, MimeType: r.MimeType},
			},
		}})
	}
	return out
}

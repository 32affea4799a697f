package replay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
)

// source is a place in a script.
type source struct {
	URL  string `json:"url"`
	Line int    `json:"lineNumber"`
}

type stackTrace struct {
	Frames []struct {
		source
		Function string `json:"functionName"`
		Column   int    `json:"columnNumber"`
	} `json:"callFrames"`
}

// String leaves out evaluated code, which is ours.
func (s stackTrace) String() string {
	var lines []string
	for _, frame := range s.Frames {
		if frame.URL != "" {
			lines = append(lines, fmt.Sprintf("at %s (%s:%d:%d)", cmp.Or(frame.Function, "<anonymous>"), frame.URL, frame.Line+1, frame.Column+1))
		}
	}
	return strings.Join(lines, "\n")
}

// stack is the one that an error carries from where it was made, likewise.
func (v *remoteValue) stack() string {
	if v == nil || v.Subtype != "error" {
		return ""
	}
	var lines []string
	for line := range strings.Lines(v.Description) {
		if strings.HasPrefix(line, "    at ") && strings.Contains(line, "://") {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return strings.Join(lines, "\n")
}

// origin is the innermost frame that came from a server. Evaluated code, ours included, has no URL.
func (s stackTrace) origin() source {
	for _, frame := range s.Frames {
		if models.Origin(frame.URL) != "" {
			return frame.source
		}
	}
	return source{}
}

// remoteValue is a JavaScript value as the browser describes it.
type remoteValue struct {
	Type        string          `json:"type"`
	Subtype     string          `json:"subtype"`
	Value       json.RawMessage `json:"value"`
	Description string          `json:"description"`
	Preview     struct {
		Properties []struct{ Name, Value string } `json:"properties"`
	} `json:"preview"`
}

func (v remoteValue) String() string {
	var text string
	switch {
	case v.Type == "string" && json.Unmarshal(v.Value, &text) == nil:
		return text
	case v.Subtype == "error":
		message, _, _ := strings.Cut(v.Description, "\n    at ")
		return message
	case v.Type == "object" && len(v.Preview.Properties) > 0:
		fields := make([]string, len(v.Preview.Properties))
		for i, property := range v.Preview.Properties {
			fields[i] = property.Name + ": " + property.Value
		}
		return "{" + strings.Join(fields, ", ") + "}"
	default:
		return cmp.Or(v.Description, string(v.Value), v.Type)
	}
}

type consoleCall struct {
	Type  string        `json:"type"`
	Args  []remoteValue `json:"args"`
	Stack stackTrace    `json:"stackTrace"`
}

func (w *watcher) consoleCalled(call consoleCall) {
	words := make([]string, len(call.Args))
	var stack string
	for i, arg := range call.Args {
		words[i], stack = arg.String(), cmp.Or(stack, arg.stack())
	}
	text, from := strings.Join(words, " "), call.Stack.origin()
	switch call.Type {
	case "error", "assert":
		w.logWithStack("error", text, from, cmp.Or(stack, call.Stack.String()))
		w.signal(models.SignalConsoleError, text, from.URL, 0)
	case "warning", "info", "debug":
		w.log(call.Type, text, from)
	default:
		w.log("log", text, from)
	}
}

type thrownException struct {
	Details struct {
		source
		ID        int                             `json:"exceptionId"`
		World     proto.RuntimeExecutionContextID `json:"executionContextId"`
		Text      string                          `json:"text"`
		Exception *remoteValue                    `json:"exception"`
		Stack     stackTrace                      `json:"stackTrace"`
	} `json:"exceptionDetails"`
}

func (w *watcher) exceptionThrown(in *tab, thrown thrownException) {
	details := thrown.Details
	if in != nil && in.isOurWorld(details.World) {
		w.abort(failed(models.CauseBrowser, "our script failed in the page: %s", cmp.Or(details.Exception, &remoteValue{Description: details.Text})))
		return
	}
	// The error of a script from another origin comes only as text.
	text := strings.TrimPrefix(strings.TrimPrefix(details.Text, "Uncaught "), "(in promise) ")
	if details.Exception != nil {
		text = details.Exception.String()
	}
	from := details.source
	if models.Origin(from.URL) == "" {
		from = cmp.Or(details.Stack.origin(), originInStack(details.Exception))
	}
	w.logWithStack("exception", text, from, cmp.Or(details.Exception.stack(), details.Stack.String()))
	w.signal(models.SignalJSError, text, from.URL, details.ID)
}

// originInStack finds the script in the stack that an error carries, for a rejection that was reported from nowhere.
func originInStack(exception *remoteValue) source {
	if exception == nil {
		return source{}
	}
	_, stack, _ := strings.Cut(exception.Description, "\n    at ")
	for word := range strings.FieldsSeq(stack) {
		address := strings.Trim(word, "()")
		for range 2 {
			address = address[:max(0, strings.LastIndex(address, ":"))]
		}
		if models.Origin(address) != "" {
			return source{URL: address}
		}
	}
	return source{}
}

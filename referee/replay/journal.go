package replay

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
)

// A page may log and request without end. An attempt keeps this much of it.
const (
	maxLines    = 1000
	maxRequests = 2000
	// maxSignals holds for each kind, and for the site and third parties apart, so that noise cannot crowd out a fault.
	maxSignals = 50
	maxText    = 2000
	// Past maxLogged bytes the attempt ends, since the browser queues whatever we are too slow to read.
	maxLogged = 32 << 20
)

// journal is what the page has said and asked for since the first step.
type journal struct {
	console   []models.ConsoleLine
	requests  []*request
	signals   []heardSignal
	refused   []string
	dialogs   []models.Dialog
	notices   []string
	downloads []*download
	// bodies are those that have been kept, by the IDs of their requests.
	bodies     map[string]string
	bodiesSize int
	dropped    int
	logged     int
	// firstDocument is where the journal stood when the last action first replaced a tab's document, if it has.
	firstDocument *mark
}

// mark is a place in the journal.
type mark struct{ signals, requests, dialogs int }

func (j *journal) mark() mark { return mark{len(j.signals), len(j.requests), len(j.dialogs)} }

func (j *journal) documentBegan() {
	if j.firstDocument == nil {
		j.firstDocument = new(j.mark())
	}
}

type heardSignal struct {
	models.Signal
	// exception is the browser's id, by which it takes back a rejection that the page handles after all.
	exception int
}

func clip(text string) string {
	if len(text) > maxText {
		text = strings.ToValidUTF8(text[:maxText], "") + "…"
	}
	return text
}

func (j *journal) addRequest(r *request) {
	if len(j.requests) >= maxRequests {
		j.dropped++
		return
	}
	j.requests = append(j.requests, r)
}

func (j *journal) refuse(address string) {
	if len(j.refused) < maxSignals && !slices.Contains(j.refused, address) {
		j.refused = append(j.refused, address)
	}
}

func (j *journal) revoke(exception int) {
	j.signals = slices.DeleteFunc(j.signals, func(heard heardSignal) bool { return heard.exception == exception })
}

func (w *watcher) mayLog(size int) bool {
	if w.journal.logged += size; w.journal.logged > maxLogged {
		w.abort(blocked(models.CauseUnsettled, "the page never settled: it logged more than %d MB", maxLogged>>20))
	}
	return w.journal.logged <= maxLogged
}

func (w *watcher) log(level, text string, from source) {
	if len(w.journal.console) >= maxLines {
		w.journal.dropped++
		return
	}
	line := models.ConsoleLine{Step: w.step, TimeMS: w.nowMS(), Level: level, Text: clip(text), URL: clip(from.URL)}
	if from.URL != "" && level != "dialog" && level != "download" {
		line.Line = from.Line + 1
	}
	w.journal.console = append(w.journal.console, line)
}

func (w *watcher) signal(kind models.SignalKind, text, address string, exception int) {
	signal := models.Signal{Kind: kind, Text: clip(text), URL: clip(address), ThirdParty: w.job.IsThirdParty(address)}
	if ignores(w.job.Project.IgnoreErrors, signal) {
		return
	}
	alike := 0
	for _, heard := range w.journal.signals {
		if heard.Signal == signal {
			return
		}
		if heard.Kind == kind && heard.ThirdParty == signal.ThirdParty {
			alike++
		}
	}
	if alike < maxSignals {
		w.journal.signals = append(w.journal.signals, heardSignal{signal, exception})
	}
}

// source is a place in a script.
type source struct {
	URL  string `json:"url"`
	Line int    `json:"lineNumber"`
}

type stackTrace struct {
	Frames []source `json:"callFrames"`
}

// origin is the innermost frame that came from a server. Evaluated code, ours included, has no URL.
func (s stackTrace) origin() source {
	for _, frame := range s.Frames {
		if models.Origin(frame.URL) != "" {
			return frame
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
	for i, arg := range call.Args {
		words[i] = arg.String()
	}
	text, from := strings.Join(words, " "), call.Stack.origin()
	switch call.Type {
	case "error", "assert":
		w.log("error", text, from)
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
	w.log("exception", text, from)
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

func (w *watcher) thirdPartyHosts() []string {
	return locked(w, func() (hosts []string) {
		for _, r := range w.journal.requests {
			if address, err := url.Parse(r.URL); err == nil && r.ThirdParty {
				hosts = append(hosts, address.Host)
			}
		}
		slices.Sort(hosts)
		return slices.Compact(hosts)
	})
}

// unanswered lists the requests that settling gave up on, and that are open still.
func (w *watcher) unanswered() []string {
	return locked(w, func() (open []string) {
		for _, r := range w.traffic.open {
			if r.overdue {
				open = append(open, r.Method+" "+r.URL)
			}
		}
		slices.Sort(open)
		open = slices.Compact(open)
		return open[:min(len(open), maxSignals)]
	})
}

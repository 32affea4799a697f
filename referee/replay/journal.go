package replay

import (
	"net/url"
	"slices"
	"strings"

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
	// maxWorkerLines is the quota of js/quota.js.
	maxWorkerLines = 3000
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
	// failedCalls has the bodies of the calls that failed, by the IDs of their requests.
	failedCalls map[string]failedCall
	dropped     int
	logged      int
	workerLines int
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

func clip(text string) string { return clipTo(maxText, text) }

func clipTo(size int, text string) string {
	if len(text) > size {
		text = strings.ToValidUTF8(text[:size], "") + "…"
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

// mayLog takes a line of a tab, or with none of a worker. A page that logs without end hangs, and so is blocked. A worker
// that does would go on unseen, with a core to itself.
func (w *watcher) mayLog(from *tab, size int) bool {
	if from == nil {
		if w.journal.workerLines++; w.journal.workerLines >= maxWorkerLines {
			w.abort(blocked(models.CauseUnsettled, "the page never settled: its workers logged %d lines or more", maxWorkerLines))
			return false
		}
	}
	if w.journal.logged += size; w.journal.logged > maxLogged {
		w.abort(blocked(models.CauseUnsettled, "the page never settled: it logged more than %d MB", maxLogged>>20))
	}
	return w.journal.logged <= maxLogged
}

func (w *watcher) log(level, text string, from source) { w.logWithStack(level, text, from, "") }

func (w *watcher) logWithStack(level, text string, from source, stack string) {
	if len(w.journal.console) >= maxLines {
		w.journal.dropped++
		return
	}
	line := models.ConsoleLine{Step: w.step, TimeMS: w.nowMS(), Level: level, Text: clip(text), URL: clip(from.URL), Stack: clip(stack)}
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

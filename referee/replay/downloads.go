package replay

import (
	"slices"
	"strings"

	"referee/models"
)

const (
	maxDownloads = 100
	// maxDownloadSize bounds what a page can make us write to disk.
	maxDownloadSize = 100 << 20
)

// download is a file that the page has handed over. It is written to disk only where the condition reads its size.
type download struct {
	models.Download
	id string
	// state is inProgress, completed or canceled.
	state string
}

type downloadEvent struct {
	ID       string  `json:"guid"`
	URL      string  `json:"url"`
	Filename string  `json:"suggestedFilename"`
	Received float64 `json:"receivedBytes"`
	State    string  `json:"state"`
}

func (w *watcher) downloadBegan(event downloadEvent) {
	w.log("download", event.Filename, source{URL: event.URL})
	w.downloadIn = w.traffic.step
	// A file that the page has made itself begins with no request.
	if !strings.HasPrefix(event.URL, "http") {
		w.traffic.oweDownloads(-1)
	}
	if !w.job.reads("downloads") {
		return
	}
	if len(w.journal.downloads) >= maxDownloads {
		w.abort(blocked(models.CauseUnsettled, "the page never settled: it began more than %d downloads", maxDownloads))
		return
	}
	w.journal.downloads = append(w.journal.downloads, &download{Download: models.Download{Name: clip(event.Filename)}, id: event.ID, state: "inProgress"})
	w.traffic.expect(event.ID, settleLimit)
}

func (w *watcher) downloadProgressed(event downloadEvent) {
	at := slices.IndexFunc(w.journal.downloads, func(d *download) bool { return d.id == event.ID })
	if at < 0 {
		return
	}
	d := w.journal.downloads[at]
	if d.Size, d.state = int64(event.Received), event.State; d.state != "inProgress" {
		w.traffic.met(event.ID)
	}
	if d.Size > maxDownloadSize {
		w.abort(blocked(models.CauseUnreadable, "the download %s is larger than the limit of %d MiB", d.Name, maxDownloadSize>>20))
	}
}

// requireDownloads blocks a condition that would be given the size of half a file.
func (w *watcher) requireDownloads() error {
	return locked(w, func() error {
		for _, d := range w.journal.downloads {
			if d.state == "inProgress" {
				return blocked(models.CauseUnsettled, "the download %s had not ended after %s", d.Name, seconds(settleLimit))
			}
		}
		return nil
	})
}

// finishedDownloads leaves out those that failed, of which a person would have no file.
func (j *journal) finishedDownloads() (finished []models.Download) {
	for _, d := range j.downloads {
		if d.state == "completed" {
			finished = append(finished, d.Download)
		}
	}
	return finished
}

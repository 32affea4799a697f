package replay

import (
	"net/http"
	"slices"
	"sync"

	"referee/models"
)

// outageWatch tells a site that is down from one of its addresses that is. It probes as soon as a request fails,
// since a site that restarts may be back by the end of the attempt.
type outageWatch struct {
	probe func() error

	mu      sync.Mutex
	probing chan struct{}
	// unexplained is set by a failure that came after the first probe had ended.
	unexplained bool
	down        error
}

// suspect takes note of a failed request. It does not block.
func (o *outageWatch) suspect() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.probing == nil {
		o.probing = make(chan struct{})
		go func() {
			defer close(o.probing)
			o.confirm(o.probe())
		}()
	}
	select {
	case <-o.probing:
		o.unexplained = true
	default:
	}
}

func (o *outageWatch) confirm(down error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.down == nil {
		o.down = down
	}
}

// verdict returns what is wrong if the whole site was down during the attempt. With inDoubt, it probes in any case.
func (o *outageWatch) verdict(inDoubt bool) error {
	o.mu.Lock()
	probing := o.probing
	o.mu.Unlock()
	if probing != nil {
		<-probing
	}
	o.mu.Lock()
	down, again := o.down, inDoubt || o.unexplained
	o.mu.Unlock()
	if down == nil && again {
		return o.probe()
	}
	return down
}

// suspectOutage looks at a request that has just been answered, or has failed.
func (w *watcher) suspectOutage(r *request) {
	project := w.job.Project
	unreachable := r.Status == 0 && r.Failure != "" && r.Failure != aborted
	switch {
	case !unreachable && !isGatewayError(r.Status), !project.IsFirstParty(r.URL):
	case r.Failure == "net::ERR_CONNECTION_REFUSED" && models.Origin(r.URL) == models.Origin(project.BaseURL):
		// The refusal came before any path was named, so the base URL was unreachable too.
		w.outage.confirm(models.Errorf(models.ErrUnavailable, "the site is down: %s is unreachable (connection refused)", project.BaseURL))
	default:
		w.outage.suspect()
	}
}

// awaitsOwnDocument reports whether a page of the site has been asked for, and has not answered.
func (w *watcher) awaitsOwnDocument() bool {
	return locked(w, func() bool {
		return slices.ContainsFunc(w.journal.requests, func(r *request) bool {
			return r.Type == "Document" && r.Status == 0 && r.Failure == "" && w.job.Project.IsFirstParty(r.URL)
		})
	})
}

func isGatewayError(status int) bool {
	return status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
}

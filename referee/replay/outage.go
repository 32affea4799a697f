package replay

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"sync"

	"referee/models"
	"referee/referee/internal/arrival"
	"referee/referee/replay/internal/boundary"
)

// outageWatch tells a site that is down from one of its addresses that is. It probes as soon as there is a sign of that,
// since a site that restarts may be back by the end of the attempt.
type outageWatch struct {
	probe func() arrival.Site

	mu      sync.Mutex
	probing chan struct{}
	// unexplained is set by a sign that came after the first probe had ended.
	unexplained bool
	site        arrival.Site
}

// suspect takes note of a sign of an outage. It does not block.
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

func (o *outageWatch) confirm(site arrival.Site) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.site.Down == "" {
		o.site = site
	}
}

// verdict says whether the whole site was down during the attempt. With inDoubt, it probes in any case.
func (o *outageWatch) verdict(inDoubt bool) arrival.Site {
	o.mu.Lock()
	probing := o.probing
	o.mu.Unlock()
	if probing != nil {
		<-probing
	}
	o.mu.Lock()
	site, again := o.site, inDoubt || o.unexplained
	o.unexplained = false
	o.mu.Unlock()
	if site.Down == "" && again {
		return o.probe()
	}
	return site
}

// siteDuring gathers what the attempt has learnt of the site as a whole.
func (a *attempt) siteDuring(result models.Attempt) arrival.Site {
	access := locked(a.watch, func() *boundary.AccessError { return a.watch.untrusted })
	for _, v := range a.visitors {
		access = cmp.Or(access, v.proxy.Failure())
	}
	if access != nil {
		return arrival.Site{Access: accessMiss(access)}
	}
	if result.Cause == models.CauseBrowser {
		return arrival.Site{}
	}
	// A session's steps are many, and none of them is a verdict.
	asksHealth := a.job.Project.Health.URL != "" && (a.job.Drive == nil || len(a.steps) == 0)
	site := a.watch.outage.verdict(result.Result == models.ResultError || asksHealth || a.watch.awaitsOwnDocument())
	// The browser may trust a certificate that the probe does not, and it is the browser's access that counts.
	site.Access = nil
	return site
}

// suspectOutage looks at a request that has just been answered, or has failed.
func (w *watcher) suspectOutage(r *request) {
	project := w.job.Project
	failedPage := r.Type == "Document" && r.Status >= http.StatusInternalServerError
	switch {
	case !r.gotNoAnswer() && !failedPage && !arrival.IsGatewayError(r.Status), !project.IsFirstParty(asHTTP(r.URL)):
	case strings.Contains(r.Failure, "net::ERR_CERT"):
		w.untrusted = cmp.Or(w.untrusted, boundary.Untrusted(r.URL, r.Failure))
	case r.Failure == "net::ERR_CONNECTION_REFUSED" && models.Origin(r.URL) == models.Origin(project.BaseURL):
		// The refusal came before any path was named, so the base URL was unreachable too.
		w.outage.confirm(siteDown("%s is unreachable (connection refused)", project.BaseURL))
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

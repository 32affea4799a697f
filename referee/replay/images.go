package replay

import (
	"context"
	"net/http"
	"slices"

	"referee/models"
)

// findBrokenImages looks through the frames of the tab in use. A frame that goes away meanwhile has nothing to show.
func (a *attempt) findBrokenImages(ctx context.Context) []string {
	if !a.job.WatchImages {
		return nil
	}
	var broken []string
	for _, in := range a.watch.framesInUse() {
		found, _ := runIn[[]string](ctx, a, in, "the page", "brokenImages", arguments{Failed: a.failedImages()})
		broken = append(broken, found...)
	}
	return broken
}

func (a *attempt) failedImages() (failed []string) {
	for _, r := range a.timedRequests() {
		if r.Type == "Image" && (r.Status >= http.StatusBadRequest || (r.Failure != "" && r.Failure != aborted)) {
			failed = append(failed, r.URL)
		}
	}
	return failed
}

// imageSignals leaves out the images that we refused ourselves, and the counting pixels that were never meant to show.
func (a *attempt) imageSignals(broken []string) []models.Signal {
	if len(broken) == 0 {
		return nil
	}
	skipped := map[string]bool{}
	for _, r := range a.timedRequests() {
		skipped[r.URL] = r.Status == http.StatusNoContent
	}
	refused := a.refused()
	var signals []models.Signal
	for _, address := range broken {
		if address = clip(address); !skipped[address] && !slices.Contains(refused, models.Endpoint(address)) && len(signals) < 2*maxSignals {
			skipped[address] = true
			signals = append(signals, models.Signal{Kind: models.SignalBrokenImage, Text: address, URL: address, ThirdParty: a.job.IsThirdParty(address)})
		}
	}
	return signals
}

package handlers

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"referee/models"
	"referee/views"
)

// placeOf is the list that holds a finding, as the query narrows it. A blocked suspect is among its kind.
func placeOf(finding models.Finding, query url.Values) views.ListPlace {
	place := views.PlaceIn(finding.Project, finding.State, query)
	if finding.Reason == models.ReasonBlocked && place.Query().WithoutBlocked {
		place.Reason, place.Show = models.ReasonBlocked, ""
	}
	return place
}

// neighbours are the findings on either side of one, in its list or its sample.
func (p *Pages) neighbours(ctx context.Context, place views.ListPlace, id int64) (models.Neighbours, error) {
	if place.Sample == 0 {
		return p.store.Neighbours(ctx, place.Query(), id)
	}
	drawn, err := p.sampled(ctx, place)
	var around models.Neighbours
	at := slices.IndexFunc(drawn, func(finding models.SampledFinding) bool { return finding.ID == id })
	if at > 0 {
		around.Previous = drawn[at-1].ID
	}
	if at+1 < len(drawn) {
		around.Next = drawn[at+1].ID
	}
	return around, err
}

// onward is where a decision leads: to the nearest finding that is left at the place, or else to its list.
func (p *Pages) onward(ctx context.Context, place views.ListPlace, cursor string) (string, error) {
	next, err := p.nextToDecide(ctx, place, cursor)
	if next == 0 {
		return place.URL(), err
	}
	return place.FindingURL(next), err
}

func (p *Pages) nextToDecide(ctx context.Context, place views.ListPlace, cursor string) (int64, error) {
	if place.Sample == 0 {
		around, err := p.store.Around(ctx, place.Query(), cursor)
		return cmp.Or(around.Next, around.Previous), err
	}
	// A sample's estimate holds only if it is decided from the top down.
	drawn, err := p.sampled(ctx, place)
	for _, finding := range drawn {
		if finding.Choice == "" {
			return finding.ID, nil
		}
	}
	return 0, err
}

func (p *Pages) sampled(ctx context.Context, place views.ListPlace) ([]models.SampledFinding, error) {
	samples, err := p.store.Samples(ctx, place.Project)
	for _, sample := range samples {
		if sample.ID == place.Sample {
			return sample.Findings, nil
		}
	}
	return nil, err
}

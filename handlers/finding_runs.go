package handlers

import (
	"context"
	"net/url"
	"strconv"

	"referee/models"
	"referee/views"
)

// readRuns adds the attempts that the query asks for, of the verdict or of another run, and the runs around a fix or a regression.
func (p *Pages) readRuns(ctx context.Context, detail *views.FindingDetail, query url.Values) (err error) {
	if detail.Regressed || !detail.FixedAt.IsZero() {
		if detail.Turn, err = p.store.Turn(ctx, detail.ID); err != nil {
			return err
		}
	}
	if id, err := strconv.ParseInt(query.Get("run"), 10, 64); err == nil {
		if detail.OtherRun, err = p.store.Run(ctx, detail.ID, id); err != nil {
			return err
		}
	}
	detail.Traces = views.TracesIn(detail.Traced().Run, query)
	for i, trace := range detail.Traces {
		if detail.Traces[i].Timeline, err = p.timeline(ctx, detail.ID, trace.Attempt); err != nil {
			return err
		}
	}
	return p.readCauses(ctx, detail)
}

// readCauses goes by the attempt that explains the verdict. That is usually among the traces, and so has been read.
func (p *Pages) readCauses(ctx context.Context, detail *views.FindingDetail) error {
	shown := detail.Shown()
	if shown < 0 {
		return nil
	}
	attempt := detail.Attempts[shown]
	for _, trace := range detail.Traces {
		if trace.Attempt.Evidence.Timeline == attempt.Evidence.Timeline {
			detail.Causes = trace.Timeline.Causes(attempt)
			return nil
		}
	}
	timeline, err := p.timeline(ctx, detail.ID, attempt)
	detail.Causes = timeline.Causes(attempt)
	return err
}

// timeline is zero where none is kept.
func (p *Pages) timeline(ctx context.Context, finding int64, attempt models.Attempt) (models.Timeline, error) {
	timeline, err := p.service.Timeline(ctx, finding, attempt)
	if models.KindOf(err) == models.ErrNotFound {
		return timeline, nil
	}
	return timeline, err
}

package triage

import (
	"context"
	"errors"
	"fmt"
	"time"

	"referee/models"
	"referee/referee/internal/lifecycle"
	"referee/referee/judge"
)

// quietDays is how long a preview may go with no report and no deploy before it is taken to be gone.
const quietDays = 14

// ExpirePreviews takes the findings of the previews that have gone quiet out of the lists.
func (s *Service) ExpirePreviews(ctx context.Context) error {
	all, err := s.Store.Projects(ctx)
	for _, project := range all {
		err = errors.Join(err, s.Findings.InTx(ctx, func(tx *lifecycle.Tx) error { return expirePreviewsOf(ctx, tx, project.Slug) }))
	}
	return err
}

func expirePreviewsOf(ctx context.Context, tx *lifecycle.Tx, slug string) error {
	if err := tx.LockGates(ctx, slug); err != nil {
		return err
	}
	quiet, err := tx.QuietSites(ctx, slug, tx.Now().Add(-quietDays*24*time.Hour))
	if err != nil {
		return err
	}
	r, err := currentRouter(ctx, tx.Store, slug)
	if err != nil {
		return err
	}
	for _, site := range quiet {
		// An environment with an address of its own is there to stay.
		if now, known := r.project.Project.SiteAt(site.BaseURL); known && !r.project.Project.Environments[now.Environment].IsPattern() {
			continue
		}
		if err := expireSite(ctx, tx, r, site); err != nil {
			return err
		}
	}
	return nil
}

func expireSite(ctx context.Context, tx *lifecycle.Tx, r router, site models.Site) error {
	ids, err := tx.At(site).UnsettledFindings(ctx, r.project.Slug)
	if err != nil {
		return err
	}
	for _, id := range ids {
		finding, err := tx.Lock(ctx, id)
		if err != nil {
			return err
		}
		if err := expire(ctx, tx, r, finding); err != nil {
			return err
		}
	}
	if _, err := tx.At(site).EndOutage(ctx, r.project.Slug); err != nil {
		return err
	}
	return tx.At(site).ForgetLogins(ctx, r.project.Slug)
}

// expire leaves the verdict that a ticket, a decision or a rejection rests on.
func expire(ctx context.Context, tx *lifecycle.Tx, r router, finding *lifecycle.Locked) error {
	if err := finding.AbandonRun(ctx); err != nil {
		return err
	}
	if err := withdrawClaims(ctx, tx, r, finding, fmt.Sprintf("Finding %d has expired", finding.ID)); err != nil {
		return err
	}
	if !lifecycle.Open(finding.Finding) || finding.Ticket != nil {
		return finding.Save(ctx, models.Event{})
	}
	c := r.caseFor(finding.Finding, finding.Check, false)
	c.Suppressed = models.ReasonExpired
	if finding.JudgedAt.IsZero() {
		finding.Run, finding.JudgedAt = models.Run{}, tx.Now()
	}
	finding.Verdict = judge.Verdict(c, finding.Run)
	detail := fmt.Sprintf("Expired: %s has had no report and no deploy for %d days.", finding.BaseURL, quietDays)
	return finding.Save(ctx, models.Event{Kind: models.EventExpired, Detail: detail})
}

package referee

import (
	"context"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/judge"
)

const (
	// capWindow rolls, so that no midnight lets twice the cap through and no time zone has to be chosen.
	capWindow = 24 * time.Hour
	// A rule is on probation with probationDismissals among its last probationWindow decisions.
	probationWindow     = 5
	probationDismissals = 2
)

// brakeOn returns the first brake that keeps a case from being filed automatically, or nothing.
func brakeOn(ctx context.Context, db *store.Store, slug string, c judge.Case) (models.Reason, error) {
	if !c.Project.AutoFile {
		return models.ReasonShadow, nil
	}
	filed, err := db.AutomaticTicketsSince(ctx, slug, db.Now().Add(-capWindow))
	if err != nil || filed >= c.Project.MaxPerDay {
		return models.ReasonDailyCap, err
	}
	if paused, err := onProbation(ctx, db, slug, c.Check.Rule, c.Record); err != nil || paused {
		return models.ReasonProbation, err
	}
	if len(c.Check.Bundle.Observe) == 0 {
		return "", nil
	}
	if approved, err := db.SelectorsApproved(ctx, slug, c.Check); err != nil || !approved {
		return models.ReasonUnproven, err
	}
	return "", nil
}

func onProbation(ctx context.Context, db *store.Store, slug string, rule models.Rule, record models.Record) (bool, error) {
	if record.Dismissed() < probationDismissals {
		return false, nil
	}
	dismissals, err := db.RecentDismissals(ctx, slug, rule, probationWindow)
	return dismissals >= probationDismissals, err
}

// brakedVerdict judges a run with the brakes as they are now. If the verdict is to file, no other finding of the
// project can be filed until the transaction ends, which keeps the daily cap exact however many workers there are.
func brakedVerdict(ctx context.Context, tx *store.Store, slug string, c judge.Case, attempts models.Run) (models.Verdict, error) {
	verdict := judge.Verdict(c, attempts)
	switch {
	case verdict.Route == models.RouteFile:
		if err := tx.LockFiling(ctx, slug); err != nil {
			return models.Verdict{}, err
		}
	case verdict.Reason != models.ReasonWaiting:
		return verdict, nil
	}
	var err error
	if c.Brake, err = brakeOn(ctx, tx, slug, c); err != nil || c.Brake == "" {
		return verdict, err
	}
	return judge.Verdict(c, attempts), nil
}

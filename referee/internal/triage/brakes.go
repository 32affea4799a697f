package triage

import (
	"context"
	"slices"
	"time"

	"referee/models"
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
func (r router) brakeOn(ctx context.Context, c judge.Case, hints []models.Hint) (models.Reason, error) {
	if !c.Project.AutoFile {
		return models.ReasonShadow, nil
	}
	filed, err := r.db.AutomaticTicketsSince(ctx, r.project.Slug, r.db.Now().Add(-capWindow))
	if err != nil {
		return "", err
	}
	if filed >= c.Project.MaxPerDay {
		return models.ReasonDailyCap, nil
	}
	probation, err := r.onProbation(ctx, c.Check.Rule, c.Record)
	if err != nil {
		return "", err
	}
	if probation {
		return models.ReasonProbation, nil
	}
	if len(c.Check.Bundle.Observe) == 0 {
		return "", nil
	}
	// The team has written a suite's locators itself. One that matches nothing may only be out of date.
	if c.Check.Rule.Suite() != "" && !slices.Contains(hints, models.HintNeverMatched) {
		return "", nil
	}
	approved, err := r.db.SelectorsApproved(ctx, r.project.Slug, c.Check)
	if err != nil {
		return "", err
	}
	if !approved {
		return models.ReasonUnproven, nil
	}
	return "", nil
}

func (r router) onProbation(ctx context.Context, rule models.Rule, record models.Record) (bool, error) {
	if record.Dismissed() < probationDismissals {
		return false, nil
	}
	dismissals, err := r.db.RecentDismissals(ctx, r.project.Slug, rule, probationWindow)
	return dismissals >= probationDismissals, err
}

// mayFile is false of a run that a change of rules, a deploy or the schedule set off: its finding was already waiting.
func mayFile(run models.FindingRun) bool {
	return run.Trigger != models.TriggerRuleChanged && !run.Trigger.IsRoutine()
}

package referee

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/gate"
	"referee/referee/judge"
)

const (
	// alertWindow is how long an alert takes in further findings of its rule and surface, with no new message.
	alertWindow = time.Hour
	remindAfter = 30 * time.Minute
)

// alertEarly tells people of a critical finding without waiting for the attempts that only raise its score.
// If it fails, the end of the run makes up for it.
func (s *Service) alertEarly(ctx context.Context, id int64, c judge.Case, sofar models.Run) {
	verdict, critical := judge.CriticalSoFar(c, sofar)
	if !critical {
		return
	}
	_, err := s.withFinding(ctx, id, func(tx *store.Store, finding *models.Finding) error {
		if unsure, err := gatesMayStop(ctx, tx, *finding, gate.Subject{Project: c.Project, Check: c.Check}, sofar); err != nil || unsure {
			return err
		}
		return raiseAlert(ctx, tx, finding, c.Check, verdict)
	})
	if err != nil && ctx.Err() == nil {
		s.log.WarnContext(ctx, "an alert has to wait for the end of its run", "finding", id, "error", err)
	}
}

// gatesMayStop reports whether the end of a run may yet reject its finding as a remembered one, or merge it into one
// that people have been told of.
func gatesMayStop(ctx context.Context, tx *store.Store, finding models.Finding, subject gate.Subject, sofar models.Run) (bool, error) {
	if !isNews(finding) {
		return false, nil
	}
	if recalled, err := recall(ctx, tx, finding.Project, subject, sofar); err != nil || recalled.rejects() {
		return true, err
	}
	twins, err := leadsOfBug(ctx, tx, finding.Project, subject, sofar)
	for _, twin := range twins {
		if told, err := tx.HasAlerted(ctx, twin.ID); err != nil || told {
			return true, err
		}
	}
	return false, err
}

// raiseAlert has people told of a locked finding, if the verdict is critical and they have not been told yet.
func raiseAlert(ctx context.Context, tx *store.Store, finding *models.Finding, check models.Check, verdict models.Verdict) error {
	if state := finding.Standing(); !verdict.Critical || verdict.Route == "" || state == models.StateDismissed || state == models.StateMerged {
		return nil
	}
	if !sawBug(verdict) {
		return nil
	}
	if alerted, err := tx.HasAlerted(ctx, finding.ID); err != nil || alerted {
		return err
	}
	alert := alertOf(finding.Project, check, verdict)
	id, raised, err := tx.RaiseAlert(ctx, alert, finding.ID, alertWindow, remindAfter)
	if err != nil {
		return err
	}
	event := models.Event{Kind: models.EventAlerted, Detail: "Critical: it joined an alert of the last hour on the same rule and surface."}
	if raised {
		alert.ID, event.Detail = id, "Critical: an alert was raised."
		if err := addDeliveries(ctx, tx, alert, models.PurposeAlert); err != nil {
			return err
		}
	}
	return tx.SaveFinding(ctx, finding, event)
}

// alertOf leads with what the referee saw itself. The finder's words come last, marked as such.
func alertOf(project string, check models.Check, verdict models.Verdict) models.Alert {
	path := models.PathOf(verdict.Attempts[verdict.Shown()].URL)
	alert := models.Alert{
		Project: project, Rule: verdict.Rule, Surface: verdict.Surface,
		Summary: fmt.Sprintf("“%.120s” fails on %.120s", strings.TrimSpace(cmp.Or(check.Rule.Title, check.Rule.ID)), path),
	}
	if verdict.Seen != "" {
		alert.Details = append(alert.Details, fmt.Sprintf("Seen: %.400s", verdict.Seen))
	}
	alert.Details = append(alert.Details,
		fmt.Sprintf("Reproduced in %d of %d replays, by the rule %s.", verdict.K, verdict.N, verdict.Rule),
		fmt.Sprintf("Reported by %.80s as “%.200s” (not verified).", check.Bundle.Source, verdict.Title))
	return alert
}

// Acknowledge records that a person has seen an alert, which ends its banner and spares its reminder.
// The first to do so stays on record.
func (s *Service) Acknowledge(ctx context.Context, project string, id int64, actor string) (models.Alert, error) {
	if err := s.store.AcknowledgeAlert(ctx, project, id, actor); err != nil {
		return models.Alert{}, err
	}
	return s.store.Alert(ctx, project, id)
}

func remind(ctx context.Context, tx *store.Store) error {
	alerts, err := tx.TakeDueReminders(ctx)
	if err != nil {
		return err
	}
	for _, alert := range alerts {
		if err := addDeliveries(ctx, tx, alert, models.PurposeReminder); err != nil {
			return err
		}
	}
	return nil
}

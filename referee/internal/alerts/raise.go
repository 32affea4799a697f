// Package alerts tells people of critical findings and of other events, by Slack, webhook and mail.
package alerts

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/internal/lifecycle"
)

const (
	// alertWindow is how long an alert takes in further findings of its rule and surface, with no new message.
	alertWindow = time.Hour
	remindAfter = 30 * time.Minute
)

// Raise has people told of a finding, if the verdict is critical and they have not been told since it was last fixed.
func Raise(ctx context.Context, tx *lifecycle.Tx, finding *lifecycle.Locked, check models.Check, verdict models.Verdict) error {
	if !verdict.Critical || verdict.Route == "" || !verdict.SawBug() {
		return nil
	}
	if !check.Site().IsDefault() {
		return nil
	}
	if state := finding.Standing(); state == models.StateDismissed || state == models.StateMerged {
		return nil
	}
	alerted, err := tx.HasAlerted(ctx, finding.ID)
	if err != nil {
		return err
	}
	if alerted {
		return nil
	}
	alert := alertOf(finding.Project, check, verdict)
	id, raised, err := tx.RaiseAlert(ctx, alert, finding.ID, alertWindow, remindAfter)
	if err != nil {
		return err
	}
	event := models.Event{Kind: models.EventAlerted, Detail: "Critical: it joined an alert of the last hour on the same rule and surface."}
	if raised {
		alert.ID, event.Detail = id, "Critical: an alert was raised."
		if err := addDeliveries(ctx, tx.Store, alert, models.PurposeAlert); err != nil {
			return err
		}
	}
	return finding.Save(ctx, event)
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
	if err := s.Store.AcknowledgeAlert(ctx, project, id, actor); err != nil {
		return models.Alert{}, err
	}
	return s.Store.Alert(ctx, project, id)
}

func addDeliveries(ctx context.Context, tx *store.Store, alert models.Alert, purpose models.Purpose) error {
	return tx.AddDeliveries(ctx, models.TopicCritical, models.Delivery{Project: alert.Project, AlertID: &alert.ID, Purpose: purpose})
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

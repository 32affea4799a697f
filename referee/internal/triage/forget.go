package triage

import (
	"context"
	"fmt"

	"referee/models"
	"referee/referee/internal/lifecycle"
)

// Forget ends an entry of a project's memory, and has the findings that it keeps rejected judged afresh.
func (s *Service) Forget(ctx context.Context, project string, id int64, actor string) error {
	return s.Findings.InTx(ctx, func(tx *lifecycle.Tx) error {
		if err := tx.LockGates(ctx, project); err != nil {
			return err
		}
		memory, err := tx.Memory(ctx, project, id)
		if err != nil {
			return err
		}
		rejected, err := tx.Forget(ctx, memory)
		if err != nil {
			return err
		}
		forgotten := fmt.Sprintf("The project forgot the dismissal of finding %d", memory.Finding)
		if memory.Reason == models.ReasonFlakySelector {
			forgotten = "The project forgot that the selector " + memory.Selector + " is flaky"
		}
		for _, id := range append(rejected, memory.Finding) {
			finding, err := tx.Lock(ctx, id)
			if err != nil {
				return err
			}
			event := models.Event{Kind: models.EventForgotten, Actor: actor, Detail: forgotten + "."}
			if lifecycle.RejectedAs(finding.Finding, memory.Reason) {
				event.Detail = forgotten + ", so this finding is judged afresh."
				if err := finding.CheckAgain(ctx, models.TriggerForgotten); err != nil {
					return err
				}
			}
			if err := finding.Save(ctx, event); err != nil {
				return err
			}
		}
		return nil
	})
}

package lifecycle

import (
	"context"
	"fmt"

	"referee/models"
)

// Join merges the finding into a primary one, and brings along those that had joined it. It saves both.
func (f *Locked) Join(ctx context.Context, primary *Locked, actor, because string) error {
	if err := f.tx.MoveMembers(ctx, f.ID, primary.ID); err != nil {
		return err
	}
	for _, member := range f.tx.locked {
		if member == f || member.DuplicateOf != nil && *member.DuplicateOf == f.ID {
			member.DuplicateOf = new(primary.ID)
		}
	}
	event := models.Event{Kind: models.EventMerged, Actor: actor, Detail: fmt.Sprintf("Merged into finding %d. %s", primary.ID, because)}
	if err := f.Save(ctx, event); err != nil {
		return err
	}
	event.Detail = fmt.Sprintf("Finding %d from %s was merged into this one. %s", f.ID, f.Check.Bundle.Source, because)
	return primary.Save(ctx, event)
}

// Leave takes the finding out of the one that it has joined, for good, and has it judged afresh. It saves both.
func (f *Locked) Leave(ctx context.Context, actor, because string) error {
	primary, err := f.tx.Lock(ctx, *f.DuplicateOf)
	if err != nil {
		return err
	}
	f.DuplicateOf, f.KeptApart = nil, true
	if err := f.CheckAgain(ctx, models.TriggerSplit); err != nil {
		return err
	}
	event := models.Event{Kind: models.EventSplit, Actor: actor, Detail: fmt.Sprintf("Split from finding %d. %s", primary.ID, because)}
	if err := f.Save(ctx, event); err != nil {
		return err
	}
	event.Detail = fmt.Sprintf("Finding %d was split from this one. %s", f.ID, because)
	return primary.Save(ctx, event)
}

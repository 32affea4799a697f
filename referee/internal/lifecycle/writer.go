// Package lifecycle is the only writer of a finding, and of its runs, its decision and its ticket. It knows what each
// change brings with it. Whether a change is called for is the business of its callers.
package lifecycle

import (
	"context"

	"referee/models"
	"referee/models/store"
)

// Writer opens the transactions in which findings are changed.
type Writer struct {
	Store *store.Store
	// Diagnose is false where no worker would make the diagnosis that a new ticket waits for.
	Diagnose bool
}

// Tx is a transaction. It has one copy of each finding that it has locked, so no change overwrites another.
type Tx struct {
	*store.Store
	diagnose bool
	locked   map[int64]*Locked
}

// Locked is a finding that a transaction has to itself. Whoever changes it ends with Save.
type Locked struct {
	models.Finding
	tx *Tx
}

// InTx commits all that work does, or none of it.
func (w Writer) InTx(ctx context.Context, work func(*Tx) error) error {
	return w.Store.InTx(ctx, func(tx *store.Store) error {
		return work(&Tx{Store: tx, diagnose: w.Diagnose, locked: map[int64]*Locked{}})
	})
}

// With does work on one finding, and returns the finding as work left it.
func (w Writer) With(ctx context.Context, id int64, work func(*Tx, *Locked) error) (models.Finding, error) {
	return w.with(ctx, id, false, work)
}

// WithGates is With for work that compares the finding with others, and may lock those too.
func (w Writer) WithGates(ctx context.Context, id int64, work func(*Tx, *Locked) error) (models.Finding, error) {
	return w.with(ctx, id, true, work)
}

func (w Writer) with(ctx context.Context, id int64, gates bool, work func(*Tx, *Locked) error) (models.Finding, error) {
	var finding *Locked
	err := w.InTx(ctx, func(tx *Tx) (err error) {
		if gates {
			project, err := tx.ProjectOfFinding(ctx, id)
			if err != nil {
				return err
			}
			if err := tx.LockGates(ctx, project); err != nil {
				return err
			}
		}
		if finding, err = tx.Lock(ctx, id); err != nil {
			return err
		}
		return work(tx, finding)
	})
	if err != nil {
		return models.Finding{}, err
	}
	return finding.Finding, nil
}

// Lock waits for a finding. Whoever locks several takes the project's gates first: see docs/states.md.
func (tx *Tx) Lock(ctx context.Context, id int64) (*Locked, error) {
	if finding, known := tx.locked[id]; known {
		return finding, nil
	}
	finding, err := tx.LockFinding(ctx, id)
	if err != nil {
		return nil, err
	}
	return tx.keep(finding), nil
}

// LockFree locks those of some findings that nobody else has. It never waits, and so needs no gates.
func (tx *Tx) LockFree(ctx context.Context, ids []int64) ([]*Locked, error) {
	findings, err := tx.LockFreeFindings(ctx, ids)
	if err != nil {
		return nil, err
	}
	locked := make([]*Locked, len(findings))
	for i, finding := range findings {
		locked[i] = tx.keep(finding)
	}
	return locked, nil
}

// Add stores a new finding.
func (tx *Tx) Add(ctx context.Context, finding models.Finding, event models.Event) (*Locked, error) {
	added := &Locked{Finding: finding, tx: tx}
	if err := added.Save(ctx, event); err != nil {
		return nil, err
	}
	tx.locked[added.ID] = added
	return added, nil
}

func (tx *Tx) keep(finding models.Finding) *Locked {
	tx.locked[finding.ID] = &Locked{Finding: finding, tx: tx}
	return tx.locked[finding.ID]
}

// Save stores the finding, derives its state, and adds the event to its history unless that is zero.
func (f *Locked) Save(ctx context.Context, event models.Event) error {
	before := f.State
	if err := f.tx.SaveFinding(ctx, &f.Finding, event); err != nil {
		return err
	}
	return f.announceMove(ctx, before, event)
}

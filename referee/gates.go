package referee

import (
	"context"
	"strings"

	"referee/models"
	"referee/models/store"
	"referee/referee/gate"
	"referee/referee/judge"
)

// withGates is withFinding for work that compares the finding with others, and may change those too.
func (s *Service) withGates(ctx context.Context, id int64, work func(tx *store.Store, finding *models.Finding) error) (models.Finding, error) {
	var finding models.Finding
	err := s.store.InTx(ctx, func(tx *store.Store) error {
		project, err := tx.ProjectOfFinding(ctx, id)
		if err != nil {
			return err
		}
		if err := tx.LockGates(ctx, project); err != nil {
			return err
		}
		if finding, err = tx.LockFinding(ctx, id); err != nil {
			return err
		}
		return work(tx, &finding)
	})
	if err != nil {
		return models.Finding{}, err
	}
	return finding, nil
}

// enter takes a sound report in: as a further source of a finding that it repeats, or as a new finding.
func enter(ctx context.Context, tx *store.Store, report Report, subject gate.Subject) (models.Finding, error) {
	if err := tx.LockFingerprints(ctx, report.Project, append(subject.Claims(), subject.Repeat())...); err != nil {
		return models.Finding{}, err
	}
	repeated, err := findRepeated(ctx, tx, report.Project, subject)
	switch {
	case err != nil:
		return models.Finding{}, err
	case repeated != 0:
		return addRepeat(ctx, tx, repeated, report, subject.Check.Bundle)
	}
	finding, err := admit(ctx, tx, report, subject.Check, nil)
	if err == nil {
		err = openContradictions(ctx, tx, &finding, subject)
	}
	if err == nil {
		err = tx.AddFingerprints(ctx, finding, models.LikeCheck, checkPrints(subject)...)
	}
	return finding, err
}

func checkPrints(subject gate.Subject) []models.Fingerprint {
	return append(subject.Claims(), subject.Question(), subject.Repeat(), subject.Way())
}

// passage is a finished run on its way through the gates that compare its finding with others.
type passage struct {
	tx      *store.Store
	subject gate.Subject
	finding *models.Finding
	// draft is the verdict that the attempts have by themselves.
	draft    models.Verdict
	recalled recollection
	// settings are those that the attempts were made with, and confirmed is what further replays say about a fix.
	settings  models.CheckSettings
	confirmed confirmation
	// disputes are the contradictions that were open before this run, as it leaves them.
	disputes []models.Contradiction
	// twins are the live findings of the same bug, oldest first.
	twins []int64
}

// approachGates finds what bears on a run's verdict, and locks the findings that it may change. That has to come
// before the lock on the rule's record, for which a decision on one of them may be waiting.
func approachGates(ctx context.Context, tx *store.Store, project models.Project, finding *models.Finding, run models.FindingRun, made try) (*passage, error) {
	p := &passage{tx: tx, subject: gate.Subject{Project: project, Check: made.check}, finding: finding, recalled: made.recalled}
	p.settings, p.confirmed = made.settings, made.confirmed
	p.draft = draftVerdict(p.subject, made.attempts)
	if finding.DuplicateOf != nil || (p.draft.Route == "" && !p.recalled.rejects()) {
		return p, nil
	}
	var err error
	if !p.recalled.rejects() && isNews(*finding) {
		if p.recalled, err = recall(ctx, tx, finding.Project, p.subject, made.attempts); err != nil {
			return nil, err
		}
	}
	if err := p.weighDisputes(ctx, run); err != nil {
		return nil, err
	}
	return p, p.findTwins(ctx)
}

func draftVerdict(subject gate.Subject, attempts models.Run) models.Verdict {
	return judge.Verdict(judge.Case{Project: subject.Project, Check: subject.Check}, attempts)
}

// stands reports whether the run bore its finding out, and no gate rejects it.
func (p *passage) stands() bool {
	return failedTheCheck(p.draft) && p.draft.Route != models.RouteRejected && !p.recalled.rejects()
}

// inform adds to a case what the gates have found.
func (p *passage) inform(c judge.Case) judge.Case {
	c.Contradicted = p.finding.Contradicted
	if p.recalled.rejects() {
		c.Suppressed = p.recalled.memory.Reason
	}
	return c
}

// conclude ends a run that has its verdict, and merges its finding with another of the same bug if there is one.
func (p *passage) conclude(ctx context.Context, run models.FindingRun) error {
	if p.finding.DuplicateOf != nil {
		return p.concludeMerged(ctx, run)
	}
	remarks, err := p.remember(ctx)
	if err != nil {
		return err
	}
	for _, remark := range remarks {
		run.Verdict.Rationale = strings.TrimSpace(run.Verdict.Rationale + " " + remark.Detail)
	}
	settlements, err := p.settleDisputes(ctx)
	if err != nil {
		return err
	}
	for _, event := range append(remarks, settlements...) {
		event.RunID = &run.ID
		if err := p.tx.SaveFinding(ctx, p.finding, event); err != nil {
			return err
		}
	}
	if err := p.concludeAmongTwins(ctx, run); err != nil {
		return err
	}
	if err := p.fingerprint(ctx); err != nil {
		return err
	}
	return p.askForFurtherPass(ctx)
}

// fingerprint keeps the fingerprints true to the finding, whose rule or evidence may have changed with the run.
func (p *passage) fingerprint(ctx context.Context) error {
	subject := gate.Subject{Project: p.subject.Project, Check: p.finding.Check}
	var bug []models.Fingerprint
	if failedTheCheck(p.finding.Verdict) {
		bug = subject.Bug(p.finding.Run)
	}
	// A decided finding keeps its verdict, and a later sighting may know more about its elements.
	if known := p.finding.Bug; known != nil && known.Attempt != nil {
		bug = append(bug, p.subject.Bug(models.Run{Attempts: []models.Attempt{*known.Attempt}})...)
	}
	if len(bug) > 0 {
		if err := p.tx.SetFingerprints(ctx, *p.finding, models.LikeBug, bug...); err != nil {
			return err
		}
	}
	return p.tx.SetFingerprints(ctx, *p.finding, models.LikeCheck, checkPrints(subject)...)
}
